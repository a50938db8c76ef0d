package lexicon

import "math"

const embeddingSource = "embedding"

// faintest is the log-odds below which the embedding gives no link: about one in a hundred.
const faintest = -4.6

type embedder struct{ *Lexicon }

func (e embedder) Relate(a, b Word) (links Links) {
	ofA, ofB := e.index.findPair(a.Lemma, b.Lemma)
	e.guess(&links, a, b, &ofA, &ofB)
	return links
}

// isRare reports a lemma of WordNet that has no vector. It is never composed: a hot dog is no dog.
func (e *entry) isRare() bool { return e.row == noRow && len(e.senses) > 0 }

// guess offers the embedding's links.
func (l *Lexicon) guess(links *Links, a, b Word, ofA, ofB *entry) {
	if ofA.row == noRow && ofB.row == noRow || ofA.isRare() || ofB.isRare() {
		return
	}
	v, w := l.vectors, l.vectors.borrow()
	defer v.scratch.Put(w)
	var scores [Relations]float32
	scored, turned := true, ofB.row == noRow
	switch {
	case turned:
		scores, scored = l.scorePhrase(w, b, ofA)
	case ofA.row == noRow:
		scores, scored = l.scorePhrase(w, a, ofB)
	default:
		fetch(v.row(ofA.row), v.row(ofB.row))
		v.widen(w.a, ofA.row)
		v.widen(w.b, ofB.row)
		scores = v.logOdds(w, w.a, w.b)
	}
	for r, score := range scores {
		r := Relation(r)
		if turned {
			r = r.Converse()
		}
		// A lemma has one vector for all its classes, but only a derivation leads from one class to another.
		if scored && score > faintest && (r == Derived || agree(a.Class, b.Class)) {
			links.Offer(r, float32(1/(1+math.Exp(-float64(score)))), embeddingSource)
		}
	}
}

type composition struct{ *Lexicon }

func (c composition) Relate(a, b Word) (links Links) {
	ofB, _ := c.index.find(b.Lemma)
	c.guess(&links, a, b, &entry{row: noRow}, &ofB)
	return links
}

type combined struct{ *Lexicon }

// Relate leaves to search any pair that it can relate in some sense or class, so that the embedding cannot bring
// back a link that search has reason to doubt.
func (c combined) Relate(a, b Word) (links Links) {
	ofA, ofB := c.index.findPair(a.Lemma, b.Lemma)
	if c.index.search(&links, &ofA, &ofB, AnyClass, AnyClass); links == (Links{}) {
		c.guess(&links, a, b, &ofA, &ofB)
	} else if a.Class != AnyClass || b.Class != AnyClass {
		links = Links{}
		c.index.search(&links, &ofA, &ofB, a.Class, b.Class)
	}
	return links
}
