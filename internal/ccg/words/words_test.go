package words

import (
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
	"github.com/lacuna/lacuna/internal/wordnet"
)

func TestSplit(t *testing.T) {
	for sentence, want := range map[string]string{
		"she didn’t, and he won't.":            "She did not , and he will not",
		"I'm sure they cannot; we dont":        "I am sure they can not ; we do not",
		"it's Ann's dog, the dogs' friend":     "It 's Ann 's dog , the dogs ' friend",
		"You shouldn't've":                     "You should not have",
		"Dr. J. Lee paid $1,200.50 at 5:30!":   "Dr. J. Lee paid $ 1,200.50 at 5:30",
		"a t-shirt (size 3) -- or so...":       "A t-shirt ( size 3 ) -- or so",
		"“is it 'five o'clock' in the U.S.?”":  `" Is it ' five o'clock ' in the U.S. ? "`,
		"\ufeffcafe\u0301\u00a0open\u00adin\r": "Café openin",
		"THE DOG ISN'T HERE":                   "The dog is not here",
		"and/or 1/2":                           "And / or 1/2",
		" . ":                                  "",
	} {
		if got := strings.Join(Split(sentence), " "); got != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

func TestDictionary(t *testing.T) {
	net, err := wordnet.Read(wordnet.Folder())
	testenv.Need(t, err, "install wordnet-base")
	d := NewDictionary(net)
	for example := range strings.FieldsSeq(`men/NNS/man children/NNS/child people/NNS/people leaves/NNS/leaf clothes/NNS/clothes
		glasses/NNS/glass boxes/NNS/box buses/NNS/bus movies/NNS/movie puppies/NNS/puppy firemen/NNS/fireman species/NNS/species
		is/VBZ/be are/VBP/be am/VBP/be has/VBZ/have does/VBZ/do goes/VBZ/go lying/VBG/lie saw/VBD/see saw/VB/saw saw/NN/saw put/VBD/put
		hoping/VBG/hope hopping/VBG/hop singing/VBG/sing staring/VBG/stare taping/VBG/tape adding/VBG/add dyed/VBN/dye tied/VBN/tie
		skiing/VBG/ski fed/VBN/feed building/NN/building building/VBG/build better/JJR/good better/RBR/well biggest/JJS/big
		later/JJR/late more/JJR/more n't/RB/not An/DT/a Paris/NNP/paris Swedes/NNPS/swede
		wugs/NNS/wug snerches/NNS/snerch blimming/VBG/blim florped/VBD/florp glarfies/VBZ/glarfy zorbized/VBN/zorbize re-ran/VBD/re-run`) {
		parts := strings.Split(example, "/")
		if got := d.Lemma(parts[0], parts[1]); got != parts[2] {
			t.Errorf("%s: got %s", example, got)
		}
	}
	if e := d.Entry("dog"); e.Frequency(wordnet.Noun) <= e.Frequency(wordnet.Verb) || e.Frequency(wordnet.Adverb) != 0 || e.NounFile() != 5 {
		t.Errorf("dog is %v", e)
	}
	if d.Entry("paris").Name() != 2 || d.Entry("pick_up").Frequency(wordnet.Verb) == 0 || d.Entry("wug") != (Entry{}) {
		t.Error("a name, a phrasal verb or an invented word is wrong")
	}
}
