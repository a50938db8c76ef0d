package lexicon

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/wordnet"
)

// Triple says that B is the Relation of A.
type Triple struct {
	A        Word
	Relation Relation
	B        Word
}

// Source is triples from outside WordNet.
type Source struct {
	Name        string
	Probability float32 // of each
	AddsLemmas  bool    // all its lemmas get vectors, whatever the list
	Triples     []Triple
}

// draft is an index in a form that can be added to.
type draft struct {
	forest  *forest
	senses  map[string][]sense // has every lemma
	ties    map[Triple]tie     // of which only the source and strength are set
	sources []string
}

func newDraft(w *wordnet.WordNet, sources []Source) (*draft, error) {
	if len(w.Synsets) > mostNodes || len(sources) > math.MaxUint8 {
		return nil, fmt.Errorf("a lexicon holds at most %d synsets and %d files of triples", mostNodes, math.MaxUint8)
	}
	d := &draft{newForest(w), map[string][]sense{}, map[Triple]tie{}, []string{wordnetSource}}
	for _, class := range wordnet.Classes {
		for lemma, senses := range w.Senses[class] {
			for rank, s := range senses {
				if !isFigurative(w, senses, s) {
					d.senses[lemma] = append(d.senses[lemma], d.sensesOf(s.Synset, class, levelOf(s, rank))...)
				}
			}
		}
	}
	d.tiePointers(w)
	d.tieFormations(w)
	d.tieDefinitions(w)
	d.tieRegisters(w)
	d.tieDeeds(w)
	for _, source := range sources {
		d.sources = append(d.sources, source.Name)
		for _, t := range source.Triples {
			d.tie(t, source.Probability)
		}
	}
	return d, nil
}

// isFigurative reports a person who is called by an animal's name, and seldom. Counts alone would not do: WordNet's
// first tiger is a fierce person.
func isFigurative(w *wordnet.WordNet, senses []wordnet.Sense, s wordnet.Sense) bool {
	const animals, people = 5, 18 // lexicographer's files
	animal := slices.IndexFunc(senses, func(s wordnet.Sense) bool { return w.Synsets[s.Synset].File == animals })
	if w.Synsets[s.Synset].File != people || s.Count >= 3 || animal < 0 || animal > 1 {
		return false
	}
	// A literal sense has kinds of its own, as "male" does, or a verb, as "climber" does.
	signs := 0
	for _, p := range w.Synsets[s.Synset].Pointers {
		if p.Symbol == wordnet.Hyponym || p.Symbol == wordnet.Derived && w.Synsets[p.Target].Class == Verb && animal > 0 {
			signs++
		}
	}
	return signs == 0 || animal == 0 && signs < 5
}

// sensesOf is a synset's own sense and those that it inherits.
func (d *draft) sensesOf(synset int32, class Class, level int) []sense {
	rest := sense(class)<<8 | sense(level)
	senses := []sense{sense(d.forest.nodes[synset])<<12 | rest}
	for _, node := range d.forest.inherited(synset) {
		senses = append(senses, sense(node)<<12|inheritedBit|rest)
	}
	return senses
}

func (d *draft) has(lemma string) bool {
	_, found := d.senses[lemma]
	return found
}

// levelOf smooths a tag count by the order of the senses, which is all there is to go by for most lemmas.
func levelOf(s wordnet.Sense, rank int) int {
	const lowest = 1.0 / 64
	weight := float64(s.Count) + max(1/float64(rank+1), lowest)
	return min(int(math.Round(levelsPerNat*math.Log(weight/lowest))), math.MaxUint8)
}

func rarityOf(w *wordnet.WordNet, word Word, synset int32) int {
	top, own, senses := 0, -math.MaxUint8, w.Senses[word.Class][word.Lemma]
	for rank, s := range senses {
		if top = max(top, levelOf(s, rank)); s.Synset == synset && !isFigurative(w, senses, s) {
			own = levelOf(s, rank)
		}
	}
	return top - own
}

func (d *draft) tiePointers(w *wordnet.WordNet) {
	relations := map[string]Relation{wordnet.Antonym: Antonym, wordnet.Derived: Derived, wordnet.Pertainym: Derived}
	for synset, s := range w.Synsets {
		for _, p := range s.Pointers {
			if relation, ok := relations[p.Symbol]; ok && p.From != wordnet.Whole {
				target := &w.Synsets[p.Target]
				a, b := Word{s.Members[p.From].Lemma, s.Class}, Word{target.Members[p.To].Lemma, target.Class}
				d.tie(Triple{a, relation, b}, likelihood(equalWeight*(rarityOf(w, a, int32(synset))+rarityOf(w, b, p.Target))))
			}
		}
	}
}

// tie adds a triple from the latest source.
func (d *draft) tie(t Triple, probability float32) {
	for _, lemma := range []string{t.A.Lemma, t.B.Lemma} {
		if !d.has(lemma) {
			d.senses[lemma] = nil
		}
	}
	strength := uint8(math.Ceil(float64(probability) * math.MaxUint8))
	for _, t := range []Triple{t, {t.B, t.Relation.Converse(), t.A}} {
		if strength > d.ties[t].strength {
			d.ties[t] = tie{source: uint8(len(d.sources) - 1), strength: strength}
		}
	}
}

// pack makes the index. The embedding has a row for each of the given lemmas, in order.
func (d *draft) pack(embedded []string) *index {
	const lemmasPerBucket = 2
	rows := make(map[string]int, len(embedded))
	for i, lemma := range embedded {
		rows[lemma] = i + 1
	}
	triples := map[string][]Triple{}
	for t := range d.ties {
		triples[t.A.Lemma] = append(triples[t.A.Lemma], t)
	}
	buckets := make([][]string, len(d.senses)/lemmasPerBucket+1)
	for _, lemma := range slices.Sorted(maps.Keys(d.senses)) {
		bucket := bucketOf(lemma, len(buckets))
		buckets[bucket] = append(buckets[bucket], lemma)
	}
	x, places := &index{buckets: []int32{0}, ends: d.forest.ends, sources: d.sources}, make(map[string]uint32, len(d.senses))
	for _, lemmas := range buckets {
		for _, lemma := range lemmas {
			places[lemma] = uint32(len(x.records))
			x.records = appendRecord(x.records, lemma, rows[lemma], d.senses[lemma], d.tiesBack(triples[lemma], places))
		}
		x.buckets = append(x.buckets, int32(len(x.records)))
	}
	return x
}

// tiesBack keeps the triples that lead to a lemma which has its place already.
func (d *draft) tiesBack(triples []Triple, places map[string]uint32) (ties []tie) {
	for _, t := range triples {
		if place, earlier := places[t.B.Lemma]; earlier {
			ties = append(ties, tie{place, t.Relation, t.A.Class, t.B.Class, d.ties[t].source, d.ties[t].strength})
		}
	}
	slices.SortFunc(ties, func(a, b tie) int {
		return cmp.Or(cmp.Compare(a.target, b.target), slices.Compare(a.appendTo(nil), b.appendTo(nil)))
	})
	return ties
}

func appendRecord(dst []byte, lemma string, row int, senses []sense, ties []tie) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(lemma))), lemma...)
	for _, n := range []int{row, len(senses), len(ties)} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	dst = appendSenses(dst, senses)
	for _, t := range ties {
		dst = t.appendTo(dst)
	}
	return dst
}

func appendSenses(dst []byte, senses []sense) []byte {
	slices.Sort(senses)
	for _, s := range senses {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(s))
	}
	return dst
}
