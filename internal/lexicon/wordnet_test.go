package lexicon

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
	"github.com/lacuna/lacuna/internal/wordnet"
)

func TestOnWordNet(t *testing.T) {
	_, err := os.Stat(filepath.Join(wordnet.Folder(), "data.noun"))
	testenv.Need(t, err, "install wordnet-base, or set WNSEARCHDIR")
	w, err := wordnet.Read(wordnet.Folder())
	if err != nil {
		t.Fatal(err)
	}
	set, err := NewDataSet(Recipe{WordNet: w})
	if err != nil {
		t.Fatal(err)
	}
	l := builtIn(t)
	t.Run("the built-in index is the one that this code makes", func(t *testing.T) {
		if !bytes.Equal(set.index.records, l.index.records) || !slices.Equal(set.index.ends, l.index.ends) {
			t.Error("they differ; make english.lacuna again with lacuna lexicon build --dim 80")
		}
	})
	t.Run("the built-in embedding recalls its facts", func(t *testing.T) {
		found, tried := 0, 0
		for i := 0; i < len(set.Facts); i, tried = i+13, tried+1 {
			f := set.Facts[i]
			if l.Embedding().Relate(Word{Lemma: set.Lemmas.Name(f.Head)}, Word{Lemma: set.Lemmas.Name(f.Tail)})[f.Relation].Probability >= Threshold {
				found++
			}
		}
		if found < tried*95/100 {
			t.Errorf("%d of %d", found, tried)
		}
	})
	t.Run("intervals agree with following pointers", func(t *testing.T) { checkClimbing(t, w, l.index) })
}

func slowAbove(w *wordnet.WordNet, synset int32, above map[int32]bool) {
	for _, parent := range parentsOf(w, &w.Synsets[synset]) {
		if !above[parent] {
			above[parent] = true
			slowAbove(w, parent, above)
		}
	}
}

// checkClimbing pairs a word with one that a few random pointers lead to.
func checkClimbing(t *testing.T, w *wordnet.WordNet, x *index) {
	rng, related := rand.New(rand.NewPCG(1, 1)), 0
	lemmaOf := func(s *wordnet.Synset) string { return s.Members[rng.IntN(len(s.Members))].Lemma }
	literal := func(word Word) []wordnet.Sense {
		senses := w.Senses[word.Class][word.Lemma]
		return slices.DeleteFunc(slices.Clone(senses), func(s wordnet.Sense) bool { return isFigurative(w, senses, s) })
	}
	for range 50_000 {
		s := &w.Synsets[rng.IntN(len(w.Synsets))]
		a := Word{lemmaOf(s), s.Class}
		for range rng.IntN(6) {
			if parents := parentsOf(w, s); len(parents) > 0 && rng.IntN(4) > 0 {
				s = &w.Synsets[parents[rng.IntN(len(parents))]]
			} else if len(s.Pointers) > 0 {
				s = &w.Synsets[s.Pointers[rng.IntN(len(s.Pointers))].Target]
			}
		}
		b, own, above := Word{lemmaOf(s), s.Class}, map[int32]bool{}, map[int32]bool{}
		for _, sense := range literal(a) {
			own[sense.Synset] = true
			slowAbove(w, sense.Synset, above)
		}
		among := func(synsets map[int32]bool) bool {
			return slices.ContainsFunc(literal(b), func(s wordnet.Sense) bool { return synsets[s.Synset] })
		}
		ofA, _ := x.find(a.Lemma)
		ofB, _ := x.find(b.Lemma)
		same, under := x.climb(meaningsOf(ofA.senses, a.Class), meaningsOf(ofB.senses, b.Class))
		if same != unrelated != among(own) || under != unrelated != among(above) && !among(own) { // a cycle puts a synset above itself
			t.Fatalf("%v and %v: same %v, under %v", a, b, same, under)
		}
		if among(above) {
			related++
		}
	}
	if related < 10_000 {
		t.Errorf("only %d pairs were related", related)
	}
}
