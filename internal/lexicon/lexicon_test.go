package lexicon

import (
	"math"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
)

func builtIn(t testing.TB) *Lexicon {
	l, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// check takes lines of "a relation b", with "!" before the relation if it must be under the threshold.
func check(t *testing.T, k Knowledge, lines string) {
	t.Helper()
	for line := range strings.SplitSeq(lines, ",") {
		words := strings.Fields(line)
		name, denied := strings.CutPrefix(words[1], "!")
		r, _ := RelationNamed(name)
		a, b := Word{Lemma: words[0]}, Word{Lemma: words[2]}
		link, back := k.Relate(a, b)[r], k.Relate(b, a)[r.Converse()]
		if link.Probability >= Threshold == denied || math.Abs(float64(link.Probability-back.Probability)) > 1e-4 {
			t.Errorf("%s: %v, and the other way round %v", line, link, back)
		}
	}
}

func TestUsualSensesCountAndRareOnesDoNot(t *testing.T) {
	l := builtIn(t)
	for name, k := range map[string]Knowledge{"search": l.Search(), "embedding": l.Embedding(), "both": l.Both()} {
		t.Run(name, func(t *testing.T) {
			check(t, k, `hike hypernym walk, dog hypernym animal, man hypernym person, guitar hypernym instrument, slice hypernym cut,
				kid synonym child, hot antonym cold, tiny hypernym small, sandy derived sand, wooded derived wood,
				kitten hypernym cat, skateboard hypernym board,
				walk !hypernym hike, walk !synonym hike, dog !hypernym person, dog !synonym cat, dog !antonym guitar, wicked !derived wick`)
		})
	}
	check(t, l.PlainSearch(), "dog hypernym sausage, dog !hypernym cat")
	check(t, l.Search(), `dog !hypernym sausage, tiger !hypernym person, puppy !hypernym person, male hypernym person,
		man antonym woman, man synonym guy, man !synonym cat, fun hypernym enjoy`)
}

func TestPhrases(t *testing.T) {
	check(t, builtIn(t).Both(), `young_man hypernym person, pick_up hypernym lift, puppy hypernym young_dog, chop hypernym cut_into_piece,
		brown_dog hypernym animal, brown_dog !synonym dog, brown_dog !hyponym puppy, young_dog !hypernym puppy,
		hot_dog !hypernym animal, toy_gun !hypernym weapon, no_dog !hypernym animal, xqzt_dog !hypernym animal,
		_ !synonym dog, of_the !synonym dog, brown_dog !synonym black_cat`)
}

func TestClassesAreRespected(t *testing.T) {
	l := builtIn(t)
	for _, k := range []Knowledge{l.Search(), l.Both()} {
		verbs, nouns := k.Relate(Word{"dog", Verb}, Word{"follow", Verb}), k.Relate(Word{"dog", Noun}, Word{"follow", AnyClass})
		if verbs[Hypernym].Probability < Threshold || nouns != (Links{}) {
			t.Errorf("to dog gives %v, and a dog %v", verbs, nouns)
		}
	}
	if links := l.Embedding().Relate(Word{"hike", Noun}, Word{"walk", Verb}); links[Hypernym].Probability > 0 {
		t.Errorf("a verb is the hypernym of a noun: %v", links)
	}
}

func TestAPairScoresAsInTheModel(t *testing.T) {
	l, pool := builtIn(t), kernel.NewPool(1)
	defer pool.Close()
	model := l.Model()
	scores, w := kernel.NewMatrix(1, model.Candidates()), l.vectors.borrow()
	l.vectors.widen(w.a, 1234)
	for r := range Relations {
		model.Score(pool, scores, []graph.Query{{Entity: 1234, Link: graph.Forward(int32(r))}})
		for row := 0; row < scores.Cols; row += 97 {
			l.vectors.widen(w.b, row)
			if got, want := l.vectors.logOdds(w, w.a, w.b)[r], scores.Row(0)[row]+l.vectors.offset; math.Abs(float64(got-want)) > 1e-3 {
				t.Fatalf("relation %d to row %d scores %v, want %v", r, row, got, want)
			}
		}
	}
}

var somePairs = [][2]string{{"hike", "walk"}, {"cut", "take"}, {"man", "guitar"}, {"brown_dog", "animal"}, {"xqzt", "dog"}}

func TestRelatingAllocatesNothing(t *testing.T) {
	both := builtIn(t).Both()
	for _, p := range somePairs {
		// The mean is rounded down, which allows for the race detector's emptying of pools.
		if n := testing.AllocsPerRun(1000, func() { both.Relate(Word{Lemma: p[0]}, Word{Lemma: p[1]}) }); n > 0 {
			t.Errorf("%v allocates %v times", p, n)
		}
	}
}

func BenchmarkRelate(b *testing.B) {
	both := builtIn(b).Both()
	for _, p := range somePairs {
		b.Run(p[0]+"-"+p[1], func(b *testing.B) {
			for b.Loop() {
				both.Relate(Word{Lemma: p[0]}, Word{Lemma: p[1]})
			}
		})
	}
}
