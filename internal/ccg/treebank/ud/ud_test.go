package ud

import (
	"fmt"
	"strings"
	"testing"
)

// table writes CoNLL-U from words written as form/tag/head/relation, with an optional /lemma.
func table(sentence string) string {
	classes := map[string]string{"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV", "PR": "PRON", "WP": "PRON", "WD": "PRON", "IN": "ADP", "CD": "NUM"}
	var text strings.Builder
	words := strings.Fields(sentence)
	for i, word := range words {
		cells := append(strings.Split(word, "/"), "_")
		space := "_"
		if cells[0] == "-" || i+1 < len(words) && words[i+1][0] == '-' {
			space = "SpaceAfter=No"
		}
		class := classes[(cells[1] + "_")[:2]] + "_"
		fmt.Fprintf(&text, "%d\t%s\t%s\t%s\t%s\t_\t%s\t%s\t_\t%s\r\n", i+1, cells[0], cells[4], strings.TrimSuffix(class, "_"), cells[1], cells[2], cells[3], space)
	}
	return text.String()
}

func convert(t *testing.T, sentence string) (categories string, whole bool) {
	t.Helper()
	sentences, err := Read(table(sentence), "test")
	if err != nil {
		t.Fatal(err)
	}
	_, list, tree := sentences[0].Convert(func(verb, _ string) bool { return verb == "talk" })
	short := strings.NewReplacer(`((S\NP)\(S\NP))`, "V", `(S\NP)\(S\NP)`, "V", "[", "", "]", "")
	return short.Replace(strings.Trim(fmt.Sprint(list), "[]")), tree != nil
}

func TestConstructions(t *testing.T) {
	for _, c := range [][3]string{
		{"passive", "Figs/NNS/5/nsubj:pass are/VBP/5/aux not/RB/5/advmod being/VBG/5/aux:pass sold/VBN/0/root by/IN/7/case us/PRP/5/obl:agent ././5/punct",
			`N (Sdcl\NP)/(Sng\NP) V (Sng\NP)/(Spss\NP) Spss\NP V/NP NP .`},
		{"possessive and of", "Ann/NNP/4/nmod:poss 's/POS/1/case old/JJ/4/amod map/NN/0/root of/IN/6/case Peru/NNP/4/nmod",
			`N (NP/(N/PP))\NP N/N (N/PP)/PP PP/NP N`},
		{"hyphen", "a/DT/5/det six/CD/4/nummod -/HYPH/4/punct sided/VBN/5/amod die/NN/0/root", `NP/N N/N N`},
		{"existential", "There/EX/2/expl is/VBZ/0/root no/DT/4/det owl/NN/2/nsubj hooting/VBG/4/acl",
			`NPthr (Sdcl\NPthr)/NP NP/N N Sng\NP`},
		{"object relative", "figs/NNS/0/root that/WDT/5/obj we/PRP/5/nsubj have/VBP/5/aux sold/VBN/1/acl:relcl",
			`N (N\N)/(Sdcl/NP) NP (Sdcl\NP)/(Spt\NP) (Spt\NP)/NP`},
		{"stranded preposition", "Who/WP/4/obl did/VBD/4/aux you/PRP/4/nsubj talk/VB/0/root to/IN/1/case",
			`Swq/(Sq/NP) (Sq/(Sb\NP))/NP NP (Sb\NP)/PP PP/NP`},
		{"shared object", "We/PRP/2/nsubj wash/VBP/0/root and/CC/4/cc dry/VBP/2/conj figs/NNS/2/obj", `NP (Sdcl\NP)/NP conj (Sdcl\NP)/NP N`},
		{"particle", "We/PRP/2/nsubj gave/VBD/0/root it/PRP/2/obj away/RB/2/advmod", `NP ((Sdcl\NP)/PR)/NP NP PR`},
		{"comparative", "Owls/NNS/4/nsubj are/VBP/4/cop more/RBR/4/advmod patient/JJ/0/root than/IN/6/case us/PRP/4/obl",
			`N (Sdcl\NP)/(Sadj\NP) ((Sadj\NP)/PP)/(Sadj\NP) Sadj\NP PP/NP NP`},
		{"bounded numeral", "at/IN/2/case least/JJS/3/nmod six/CD/4/nummod owls/NNS/0/root", `((N/N)/(N/N))/(Sadj\NP) Sadj\NP N/N N`},
		{"conditional", "If/IN/3/mark it/PRP/3/nsubj snows/VBZ/6/advcl ,/,/6/punct we/PRP/6/nsubj try/VBP/0/root to/TO/8/mark ski/VB/6/xcomp",
			`(S/S)/Sdcl NP Sdcl\NP , NP (Sdcl\NP)/(Sto\NP) (Sto\NP)/(Sb\NP) Sb\NP`},
	} {
		if got, whole := convert(t, c[1]); got != c[2] || !whole {
			t.Errorf("%s: got %s (whole: %t), want %s", c[0], got, whole, c[2])
		}
	}
}

func TestAFailureKeepsTheSureCategories(t *testing.T) {
	got, whole := convert(t, "Figs/NNS/3/obj we/PRP/3/nsubj like/VBP/0/root today/NN/3/obl")
	if want := "<nil> NP <nil> V"; got != want || whole {
		t.Errorf("got %s (whole: %t), want %s", got, whole, want)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range [][2]string{
		{"# text\n1\tword\n", "bad:2: found 2 columns"},
		{table("a/DT/2/det b/NN/1/nmod"), "do not form a tree"},
		{table("a/DT/0/root b/NN/7/nmod"), "do not form a tree"},
	} {
		if _, err := Read(c[0], "bad"); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %q", c[0], err, c[1])
		}
	}
}
