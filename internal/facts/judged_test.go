package facts

import (
	"slices"
	"strings"
	"testing"
)

func TestJudgedLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		opt  Options
	}{
		"fourth column":     {text: "a\tr\tb\t1\nb\tr\tc\t0\n"},
		"spaces":            {text: "a r b yes\nb r c NO\n"},
		"floats":            {text: "# checked\na;r;b;1.0\n\nb;r;c;0.0\n"},
		"empty sides":       {text: ",a,r,b,1,\n,b,r,c,0,\n"},
		"label":             {text: "head,relation,tail,label\na,r,b,True\nb,r,c,FALSE\n"},
		"named, not fourth": {text: "Is True?,tail,relation,head,score\n1,b,r,a,0\n0,c,r,b,1\n"},
		"surest name":       {text: "head,relation,tail,label,truth\na,r,b,x,1\nb,r,c,y,0\n"},
		"fourth of five":    {text: "head,relation,tail,ok,note\na,r,b,1,x\nb,r,c,0,\n"},
		"pandas":            {text: ",head,relation,tail,ok\n0,a,r,b,True\n1,b,r,c,False\n"},
		"R":                 {text: "\"head\" \"relation\" \"tail\" \"ok\"\n\"1\" \"a\" \"r\" \"b\" TRUE\n\"2\" \"b\" \"r\" \"c\" FALSE\n"},
		"own words":         {"Drug,Effect,Disease,Seen\na,r,b,1\nb,r,c,0\n", Options{Header: HasHeader}},
		"the one left":      {"1\tr\ta\tb\n0\tr\tb\tc\n", Options{Columns: []string{"3", "2", "4"}}},
	} {
		list, truths, err := ReadJudged(strings.NewReader(c.text), "facts.txt", c.opt)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := triplesOf(&Contents{List: *list}); !slices.Equal(got, triples{{"a", "r", "b"}, {"b", "r", "c"}}) || !slices.Equal(truths, []bool{true, false}) {
			t.Errorf("%s: got %q, %v", name, got, truths)
		}
	}
}

func TestJudgedMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"a,r,b\nb,r,c\n":                         "facts.txt:1: no column among",
		"head,relation,tail\na,r,b\n":            "facts.txt:1: no column among",
		"a,r,b,1\nb,r,c\n":                       "facts.txt:2: the row has 3 cells",
		"a,r,b,1\nb,r,c,\n":                      `facts.txt:2: column 4 has ""`,
		"a,r,b,1\nb,r,c,maybe\n":                 `facts.txt:2: column 4 has "maybe"`,
		"a,r,b,1,x\nb,r,c,0,y\n":                 "facts.txt:1: there are 5 columns",
		"Drug,Effect,Disease,Seen\na,r,b,1\n":    "use --header",
		"a,r,b,1\n\na,r,b,yes\nb,r,c,0\na,r,b,0": `facts.txt:5: the fact ("a", "r", "b") is false here and true on line 1`,
		"# nothing\n":                            "there are no facts",
	} {
		if _, _, err := ReadJudged(strings.NewReader(text), "facts.txt", Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
