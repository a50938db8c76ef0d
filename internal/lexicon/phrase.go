package lexicon

import (
	"math"
	"strings"

	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/kernel"
)

// A phrase is composed into two vectors: its head's, and the mean of its modifiers'. A small network, the composer,
// reads their products with a word's vector and says whether the word is a synonym, hypernym or hyponym of the whole.

const (
	mostWords = 5

	features = 32
	units    = 32
	outputs  = int(Hyponym) + 1

	caution = 1.5 // taken off the log-odds, as a false axiom costs more than a missed one: 0.6 becomes the threshold
)

// phrase is a lemma taken apart.
type phrase struct {
	class     Class
	head      entry
	modifiers [mostWords]int // rows
	count     int            // of the modifiers
	described bool           // an adjective is among them
	linked    bool           // it has a preposition or a particle
}

// role is what a word does in a phrase.
type role uint8

const (
	content role = iota
	article
	linker
	spoiler // the phrase need not be a kind of its head
)

func roleOf(word string) role {
	switch word {
	case "a", "an", "the", "some":
		return article
	case "of", "in", "into", "on", "onto", "to", "with", "for", "from", "at", "by", "as", "about", "around", "over", "through",
		"up", "down", "out", "off", "away", "back":
		return linker
	case "no", "not", "non", "never", "without", "or", "and", "but", "nor", "almost", "nearly", "fake", "false", "toy", "mock",
		"imitation", "artificial", "counterfeit", "stuffed", "former", "ex", "alleged", "supposed", "imaginary", "pretend":
		return spoiler
	}
	return content
}

// findWord also finds a regular plural.
func (x *index) findWord(word string) entry {
	e, found := x.find(word)
	for _, suffix := range [...]string{"s", "es"} {
		if stem, cut := strings.CutSuffix(word, suffix); cut && !found {
			e, found = x.find(stem)
		}
	}
	return e
}

// usualClass is that of the commonest sense.
func (e *entry) usualClass() (class Class) {
	top := -1
	for i := 0; i < len(e.senses); i += senseSize {
		if s := senseAt(e.senses, i); s.level() > top {
			top, class = s.level(), s.class()
		}
	}
	return class
}

// analyse takes a verb's first word as its head, and otherwise the last before any preposition. It fails unless
// every word that matters has a vector.
func (x *index) analyse(w Word) (p phrase, ok bool) {
	words := strings.Count(w.Lemma, "_") + 1
	if words < 2 || words > mostWords {
		return p, false
	}
	p.class, p.head.row = w.Class, noRow
	for word := range strings.SplitSeq(w.Lemma, "_") {
		role := roleOf(word)
		if p.linked = p.linked || role == linker; role == article || role == linker {
			continue
		}
		e := x.findWord(word)
		if role == spoiler || e.row == noRow || p.linked && p.head.row == noRow {
			return p, false
		}
		usual := e.usualClass()
		if p.class == AnyClass {
			if p.class = Noun; usual == Verb {
				p.class = Verb
			}
		}
		p.described = p.described || usual == Adjective
		if p.head.row == noRow || p.class != Verb && !p.linked {
			p.head, e = e, p.head
		}
		if e.row != noRow {
			p.modifiers[p.count], p.count = e.row, p.count+1
		}
	}
	return p, p.count > 0 // a verb with a particle alone is too often an idiom
}

// describe sets the composer's features. It fails for a word of another class, or with no link to the head.
func (v *vectors) describe(w *workspace, p *phrase, word *entry) bool {
	row := word.row
	if len(word.senses) > 0 && len(meaningsOf(word.senses, p.class).senses) == 0 {
		return false
	}
	v.widen(w.a, p.head.row)
	v.widen(w.b, row)
	byHead := v.logOdds(w, w.a, w.b)
	if row != p.head.row && max(byHead[Synonym], byHead[Hypernym], byHead[Hyponym]) < -1 {
		return false
	}
	isModifier := false
	clear(w.modifier)
	for _, modifier := range p.modifiers[:p.count] {
		v.widen(w.product, modifier)
		kernel.AddScaled(w.modifier, w.product, 1/float32(p.count))
		isModifier = isModifier || modifier == row
	}
	f := w.features[:0]
	for _, scores := range [...][Relations]float32{byHead, v.logOdds(w, w.modifier, w.b)} {
		for _, score := range scores {
			f = append(f, score/8)
		}
	}
	f = append(f, embed.Cosine(w.a, w.b), embed.Cosine(w.modifier, w.b), float32(p.count)/2)
	for _, x := range [...][]float32{w.a, w.b, w.modifier} {
		f = append(f, float32(math.Sqrt(float64(kernel.Dot.Score(x, x))))/8)
	}
	f = word.appendAmbiguity(p.head.appendAmbiguity(f, p.class), p.class)
	for _, truth := range [...]bool{row == p.head.row, isModifier, p.described, p.linked, p.class == Noun, p.class == Verb, p.class == Adjective, p.class == Adverb} {
		if f = append(f, 0); truth {
			f[len(f)-1] = 1
		}
	}
	return true
}

// appendAmbiguity adds four features: how common a word is in a class and in all, and how many senses it has there,
// by count and by weight. A phrase keeps only one sense of its head.
func (e *entry) appendAmbiguity(f []float32, class Class) []float32 {
	m, count, weight := meaningsOf(e.senses, class), float32(0), float32(0)
	for i := 0; i < len(m.senses); i += senseSize {
		if s := senseAt(m.senses, i); !s.inherited() {
			count, weight = count+1, weight+1/float32(int(1)<<((m.top-s.level())/levelsPerNat))
		}
	}
	return append(f, float32(m.top)/128, float32(meaningsOf(e.senses, AnyClass).top)/128, 1/(1+count), 1/(1+weight))
}

// composer is the network's weights: for each of two layers, a row for each output and then the biases.
type composer []float32

func (c composer) logOdds(w *workspace) (scores [Relations]float32) {
	const second = (features + 1) * units
	for i := range w.units {
		w.units[i] = max(0, c[features*units+i]+kernel.Dot.Score(w.features[:], c[i*features:]))
	}
	for r := range scores {
		if scores[r] = faintest; r < outputs {
			scores[r] = c[second+units*outputs+r] - caution + kernel.Dot.Score(w.units[:], c[second+r*units:])
		}
	}
	return scores
}

func (l *Lexicon) scorePhrase(w *workspace, whole Word, word *entry) (scores [Relations]float32, ok bool) {
	p, ok := l.index.analyse(whole)
	if !ok || len(l.vectors.composer) == 0 || !l.vectors.describe(w, &p, word) {
		return scores, false
	}
	return l.vectors.composer.logOdds(w), true
}
