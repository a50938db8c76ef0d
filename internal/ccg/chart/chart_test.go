package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
)

var shorthand = strings.NewReplacer("ADV", `((S\NP)\(S\NP))`, "VP", `(S[dcl]\NP)`, "ING", `(S[ng]\NP)`, "INF", `(S[b]\NP)`)

// sentence makes words whose categories, with alternatives after "|", and links cost what cost gives.
func sentence(categories string, cost func() float32) (words []Word) {
	for field := range strings.FieldsSeq(shorthand.Replace(categories)) {
		var w Word
		var sum float32
		for text := range strings.SplitSeq(field, "|") {
			w.Choices = append(w.Choices, Choice{ccg.MustCategory(text), sum})
			sum += cost()
		}
		for range words {
			w.Links = append(w.Links, cost())
		}
		words = append(words, w)
	}
	return words
}

func free() float32 { return 0 }

func TestOneDerivationForEachMeaning(t *testing.T) {
	var s Search
	for _, c := range []struct {
		like, categories string
		want             int
	}{
		{"the big old dog will chase a cat", `NP/N N/N N/N N VP/INF INF/NP NP/N N`, 1},
		{"it is not eating it here now", `NP VP/ING ADV ING/NP NP ADV ADV`, 1},
		{"do not go", `INF/INF ADV INF`, 1},
		{"red cars in it rust", `N/N N (N\N)/NP NP VP`, 1},
		{"cats and dogs play", `N conj N VP`, 1},
		{"old cats and dogs play", `N/N N conj N VP`, 2},
		{"the cat that he will put on it left", `NP/N N (N\N)/(S[dcl]/NP) NP VP/INF (INF/PP)/NP PP/NP NP VP`, 1},
		{"he buys and she sells it", `NP VP/NP conj NP VP/NP NP`, 1},
		{"he gave her this and them that", `NP (VP/NP)/NP NP NP conj NP NP`, 1},
		{"a dog washed and fed fell", `NP/N N S[pss]\NP conj S[pss]\NP VP`, 1},
		{"someone running fell", `NP ING VP`, 1},
		{"it is sitting and tired", `NP VP/ING ING conj S[adj]\NP`, 1},
		{`" he ( really ) left "`, `LRB NP LRB (S\NP)/(S\NP) RRB VP RRB`, 1},
		{"he saw a cat with it", `NP VP/NP NP/N N ADV/NP|(N\N)/NP NP`, 2},
	} {
		parses := s.Parse(sentence(c.categories, free), 10)
		if len(parses) != c.want || parses[0].Tree.Rule == ccg.Fragments {
			t.Errorf("%s: %d derivations, the first by rule %d; want %d", c.like, len(parses), parses[0].Tree.Rule, c.want)
		}
	}
}

func TestFragments(t *testing.T) {
	parses := new(Search).Parse(sentence(`PR NP/N N VP conj`, free), 3)
	if tree := parses[0].Tree; len(parses) != 1 || tree.Rule != ccg.Fragments || tree.Category.String() != "S[dcl]" ||
		len(tree.Leaves()) != 5 || len(tree.Right.Left.Leaves()) != 3 {
		t.Errorf("got %+v", parses)
	}
}

// everyDerivation is the search's slow twin: no chart and no beam.
func everyDerivation(words []Word, start, end int) (all []outcome) {
	if end == start+1 {
		for _, c := range words[start].Choices {
			all = append(all, outcome{sign{c.Category, word}, ccg.Leaf, c.Cost})
		}
	}
	for middle := start + 1; middle < end; middle++ {
		rights := everyDerivation(words, middle, end)
		for _, left := range everyDerivation(words, start, middle) {
			for _, right := range rights {
				for _, o := range binary(left.sign, right.sign) {
					o.cost += left.cost + right.cost + words[middle].Links[start]
					all = append(all, o)
				}
			}
		}
	}
	for i := 0; i < len(all); i++ {
		for _, o := range unary(all[i].sign) {
			o.cost += all[i].cost
			all = append(all, o)
		}
	}
	return all
}

func TestBestAgainstEveryDerivation(t *testing.T) {
	const n = 6
	rng := rand.New(rand.NewPCG(1, 2))
	var s Search
	s.forgetIfFull()
	for range 10 {
		words := sentence(`N|NP VP/NP|(VP/PP)/NP N|N/PP ADV/NP|(N\N)/NP|PP/NP N|NP conj N|VP`, rng.Float32)
		var want []float32
		for _, o := range everyDerivation(words, 0, len(words)) {
			if rootCost(o.sign) < incomplete {
				want = append(want, o.cost+rootCost(o.sign))
			}
		}
		slices.Sort(want)
		s.length = len(words)
		s.fill(words, beam{100, 100, 100, 100})
		got := s.best(n)
		if !slices.EqualFunc(got, want[:n], func(p ccg.Parse, cost float32) bool { return math.Abs(float64(p.Score+cost)) < 1e-4 }) {
			t.Fatalf("got %v, want the costs %v", got, want[:n])
		}
	}
}
