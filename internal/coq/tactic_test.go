package coq

import (
	"errors"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/lexicon"
)

// threeLinks knows hike and walk, hike and move, and hot and cold in that order only.
type threeLinks struct{}

func (threeLinks) Relate(a, b lexicon.Word) (links lexicon.Links) {
	switch a.Lemma + " " + b.Lemma {
	case "hike walk":
		links.Offer(lexicon.Hypernym, 0.9, "my\tfile")
	case "hike move":
		links.Offer(lexicon.Synonym, 0.5, "embedding")
	case "hot cold":
		links.Offer(lexicon.Antonym, 1, "wordnet")
	}
	return links
}

func TestServeTactic(t *testing.T) {
	const hiking = `"predicates":[{"name":"_hike","known":true},{"name":"move","wanted":true},{"name":"_Walk","wanted":true}]}`
	exchanges := [][2]string{
		{`{"id":1,` + hiking, "1|axiom|0|2|false|hypernym, 0.90, my file\n1|axiom|0|1|false|synonym, 0.50, embedding\n1|end"},
		{`{"id":2,"threshold":"0.6",` + hiking, "2|axiom|0|2|false|hypernym, 0.90, my file\n2|end"},
		{`{"id":3,"knowledge":"none",` + hiking, "3|end"},
		{`{"id":4,"knowledge":"lost",` + hiking, "4|error|no such file (it comes from Set Lacuna Knowledge)"},
		{`{"id":5,"threshold":"NaN"}`, `5|error|the threshold is "NaN"; use a number from 0 to 1, as in Set Lacuna Threshold "0.6"`},
		{`{"id":6,"predicates":[{"name":"_hike","wanted":true},{"name":"_walk","known":true}]}`, "6|end"},
		{`{"id":7,"predicates":[{"name":"_hike","known":true},{"name":"_walk","type":1,"wanted":true}]}`, "7|end"},
		{`{"id":8,"predicates":[{"name":"_cold","known":true},{"name":"_hot","known":true}]}`, "8|axiom|1|0|true|antonym, 1.00, wordnet\n8|end"},
		{`{"id":9,"predicates":[{}` + strings.Repeat(",{}", mostPredicates) + "]}", "9|error|the goal has 1001 predicates, and the limit is 1000; clear some hypotheses"},
	}
	var in, want, got strings.Builder
	for _, exchange := range exchanges {
		in.WriteString(exchange[0] + "\n")
		want.WriteString(strings.ReplaceAll(exchange[1], "|", "\t") + "\n")
	}
	opened := 0
	err := ServeTactic(strings.NewReader(in.String()), &got, func(name string) (lexicon.Knowledge, error) {
		switch name {
		case "both":
			opened++
			return threeLinks{}, nil
		case "none":
			return nil, nil
		}
		return nil, errors.New("no such\nfile")
	})
	if err != nil || got.String() != want.String() || opened != 1 {
		t.Errorf("opened %d times, error %v, and got\n%swant\n%s", opened, err, &got, &want)
	}
}

func TestServeTacticRefusesOtherInput(t *testing.T) {
	for input, want := range map[string]string{"hike walk\n": "not a request", strings.Repeat(" ", longestRequest+1): "at most"} {
		if err := ServeTactic(strings.NewReader(input), &strings.Builder{}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
