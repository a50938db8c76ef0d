package format

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lacuna/lacuna/internal/ccg"
)

// show writes all of a tree on a line.
func show(t *ccg.Tree) string {
	if t.Rule == ccg.Leaf {
		return fmt.Sprintf("%s:%s|%s|%s", t.Category, t.Token.Word, t.Token.Lemma, t.Token.Tag)
	}
	text := ruleName(t) + "(" + t.Category.String()
	for _, child := range children(t) {
		text += " " + show(child)
	}
	return text + ")"
}

func mustRead(t testing.TB, text string) []Sentence {
	t.Helper()
	sentences, err := Read(strings.NewReader(text), "in")
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

const otters = `rp(S[dcl] ba(S[dcl] lex(NP N:Otters|otter|NNS) S[dcl]\NP:dive|dive|VBP) .:.|.|.)`

var ottersIn = map[string]string{
	"Jigg": `<?xml version="1.0" encoding="UTF-16"?>
<root><document><sentences><sentence>
<tokens><token id="a" surf="Otters" base="Otter" pos="NNS"/><token id="b" surf="dive" base="dive" pos="VBP"/><token id="c" surf="." base="." pos="."/></tokens>
<ccg root="0"><span id="0" child="1 5" category="S[dcl=true]"/><span id="1" child="2 4" category="S[dcl=true]"/><span id="2" child="3" category="NP[nb=true]"/>
<span id="3" terminal="a" category="N"/><span id="4" terminal="b" category="S[dcl=true]\NP"/><span id="5" terminal="c" category="."/></ccg>
</sentence></sentences></document></root>`,
	"C&C": `<candc>
<ccg><rule type="rp" cat="S[dcl]"><rule type="ba" cat="S[dcl]"><rule type="lex" cat="NP"><lf word="Otters" lemma="otter" pos="NNS" cat="N"/></rule>
<lf word="dive" lemma="dive" pos="VBP" cat="S[dcl]\NP"/></rule><lf word="." lemma="." pos="." cat="."/></rule></ccg></candc>`,
	"extended AUTO": `# a remark
ID=1
(<T S[dcl] rp 0 2> (<T S[dcl] < 1 2> (<T NP lex 0 1> (<L N Otters otter NNS O O N>)) (<L S[dcl]\NP dive dive VBP O O S[dcl]\NP>) ) (<L . . . . O O .>) )`,
	"AUTO with braces": `{<T S[dcl] rp 0 2> {<T S[dcl] ba 1 2> {<T NP lex 0 1> {<L N Otters otter NNS O O N>} } {<L S[dcl]\NP dive dive VBP O O S[dcl]\NP>} } {<L . . . . O O .>} }`,
	"C&C's Prolog": `:- op(601, xfx, (/)).
id('a, b', [1]).
ccg(1,
 rp(s:dcl, ba(s:dcl, lx(np:nb, n, t(n,'Otters',otter,'NNS','O','O')), t(s:dcl\ np, dive, dive, 'VBP', 'O', 'O')), t(period, '.', '.', '.', 'O', 'O'))).`,
	"the PMB's Prolog": `% a remark
/* and another */
ccg(1, rp(s:dcl, ba(s:dcl, lx(np, n, t(n, 'Otters', [lemma:'otter', verbnet:['A','B'], pos:'NNS'])),
 t(s:dcl\np, 'dive', [from:7, pos:'VBP', lemma:'dive'])), t(., '.', [lemma:'.', pos:'.']))).`,
	"JSON": `[{"id": "1", "parses": [{"tree": {"category": "S[dcl]", "children": [{"category": "S[dcl]", "children": [
{"category": "NP", "children": [{"category": "N", "word": "Otters", "lemma": "otter", "tag": "NNS"}]},
{"category": "S[dcl]\\NP", "word": "dive", "lemma": "dive", "tag": "VBP"}]}, {"category": ".", "word": ".", "lemma": ".", "tag": "."}]}}]}]`,
}

func TestEveryFormatGivesTheSameTreeHoweverItIsSaved(t *testing.T) {
	for name, text := range ottersIn {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), wide, packed.String()} {
			got := mustRead(t, saved)
			if len(got) != 1 || got[0].ID != "1" || strings.Join(got[0].Words, " ") != "Otters dive ." || show(got[0].Parses[0].Tree) != otters {
				t.Errorf("%s: got %v", name, got)
			}
		}
	}
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		`ccg(1, t(np, 'New~Ulm')).`:                                      `NP:New Ulm||`,
		`ccg(1, depccg, t(n, '~5', 0-2)).`:                               `N:~5||`,
		`ccg(1, t(n, 'it''s \'a\\b\"', x, 'NN')).`:                       `N:it's 'a\b"|x|NN`,
		`ccg(1, lp(',', t(,, ','), t(comma, ','))).`:                     `rp(, ,:,|| ,:,||)`,
		`ccg(1, conj(n\n, n, t(conj, or), t(n, tea))).`:                  `conj(N\N conj:or|| N:tea||)`,
		`(<L LRB -LRB- -LRB- -LRB- LRB>)`:                                `LRB:(||-LRB-`,
		`(<L N -RCB- -rcb- XX O O N>)`:                                   `N:}|}|`,
		`(<L N Tea _ _ O O N>)`:                                          `N:Tea||`,
		`(<L N >) XX NN O O N>)`:                                         `N:>)||NN`,
		`(<T N 0 2> (<L N/N POS POS a N/N>) (<L N POS POS 's N>) )`:      `fa(N N/N:a|| N:'s||)`,
		`(<T N 0 2> (<L N/N DT DT a N_1/N_1>) (<L N POS POS 's N>) )`:    `fa(N N/N:a||DT N:'s||POS)`,
		`(<T N[conj] 1 2> (<L , , , , ,>) (<L N NN NN a N>) )`:           `conj(N\N ,:,||, N:a||NN)`,
		`(<T S[b][conj] 1 2> (<L conj _ _ or conj>) (<L S[b] _ _ a S>))`: `conj(S[b]\S[b] conj:or|| S[b]:a||)`,
	} {
		if got := show(mustRead(t, text)[0].Parses[0].Tree); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSeveralParsesAndFailures(t *testing.T) {
	const tea, milk = "(<L N NN NN tea N>)\n", "(<L N NN NN milk N>)\n"
	const lf = `<lf cat="N" word="tea"/>`
	for text, want := range map[string]string{
		"ID=1, log probability=-0.5\n" + tea + "ID=1, Prob=-2\n" + tea + "ID=1\n" + milk:             "1[tea]-0.5,-2, 1[milk]0, ",
		"ID=a.1 PARSER=GOLD\n\nID=2, log probability=-inf\n(<L NP POS POS FAILED NP>)\nID=3\n" + tea: "a.1[] 2[] 3[tea]0, ",
		tea + tea: "1[tea]0, 2[tea]0, ",
		`<candc><ccg sentence="4">` + lf + `</ccg><ccg sentence="4">` + lf + `</ccg></candc>`: "4[tea]0,0, ",
		`<candc><ccg/><ccg>` + lf + lf + `</ccg></candc>`:                                     "1[] 2[tea tea] ",
		`<root><sentence><tokens><token surf="tea"/></tokens><ccg/></sentence></root>`:        "1[tea] ",
		"": "",
	} {
		got := ""
		for _, s := range mustRead(t, text) {
			got += fmt.Sprint(s.ID, s.Words)
			for _, parse := range s.Parses {
				got += fmt.Sprint(parse.Score, ",")
			}
			got += " "
		}
		if got = strings.ReplaceAll(got, " [", "["); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestFormulasGoToTheParsesThatTheyName(t *testing.T) {
	parse := func(id string) string {
		return `<ccg id="` + id + `" root="r"><span id="r" terminal="t" category="=true,"/></ccg>`
	}
	got := mustRead(t, `<root><sentence><tokens><token id="t" surf=","/></tokens>`+parse("a")+parse("b")+parse("c")+
		`<semantics status="failed"/><semantics status="success" ccg_id="c" root="r"><span id="q" sem="part"/><span id="r" sem="p &amp; q"/></semantics></sentence></root>`)[0]
	if want := []string{"", "", "p & q"}; !reflect.DeepEqual(got.Formulas, want) || got.Parses[0].Tree.Category.Atom != "," {
		t.Errorf("got %q and %s", got.Formulas, show(got.Parses[0].Tree))
	}
}

func TestErrors(t *testing.T) {
	const jigg = "<root><sentence><tokens><token id='t' surf='a'/></tokens>\n<ccg root='r'>\n%s</ccg></sentence></root>"
	const deep = 1 << 15
	var chain strings.Builder
	for i := range deepestTree + 1 {
		fmt.Fprintf(&chain, "<span id='%d' child='%d' category='N'/>", i, i+1)
	}
	for text, want := range map[string]string{
		"Otters dive.":                                                "in: this is not the output of a CCG parser",
		"ccg(a,b)":                                                    "in: this is not the output of a CCG parser",
		"ID=1\n\xff":                                                  "in:2: the text is not UTF-8",
		"ccg(1,\n t(n, 'a)).\n":                                       "in:2: a quote is not closed",
		"ccg(1,\n t(n//n, a)).":                                       "in:2: expected a category",
		"ccg(1,\n t(n, '')).":                                         "in:2: a leaf has no word",
		"ccg(1,\n fa(n, t(n, a),\n":                                   "in:2: the file ends before a node",
		"ccg(1, t(n, a)).\n?":                                         "in:2: expected a term",
		"ID=1\n(<T N 0 2> (<L N _ _ a N>) )":                          "in:2: a node should have 2 children, and has 1",
		"ID=1\n(<T N 0 1> (<L N _ _ a N>)\nID=2":                      `in:3: expected ")"`,
		"ID=1\n(<L N a N>)":                                           "in:2: a leaf does not end",
		"ID=1\n(<L (N _ _ a N>)":                                      `in:2: "(N" is not a category`,
		"ID=1\nOtters":                                                "in:2: expected a node",
		"<candc>\n<ccg>\n<lf cat='N'/></ccg></candc>":                 "in:3: a leaf has no word",
		"<candc>\r<ccg>\r<rule cat='N'/></ccg></candc>":               "in:3: a node has 0 children",
		"<candc>\n<ccg>":                                              "in:2: the XML is broken",
		"<root><row/></root>":                                         "in: the XML has no <document>",
		"[\n{\"parses\": []},\n{\"parses\": [{\"tree\": {}}]}]":       `in:3: "" is not a category`,
		"[\n{\"parses\": []},\n{\"parses\": [":                        "in:3: the JSON is broken",
		fmt.Sprintf(jigg, "<span id='r' child='r' category='N'/>"):    `in:3: the span "r" is missing, or is used twice`,
		fmt.Sprintf(jigg, "<span id='r' terminal='u' category='N'/>"): `in:3: the token "u" is missing`,

		fmt.Sprintf(jigg, "<span id='r' child='0' category='N'/>"+chain.String()): "in:3: the tree is more than 2000 levels deep",
		"ccg(1, " + strings.Repeat("lx(n, ", deep):                                "in:1: the tree is more than 2000 levels deep",
		strings.Repeat("(<T N 0 1> ", deep):                                       "in:1: the tree is more than 2000 levels deep",
		"<candc><ccg>" + strings.Repeat("<rule>", deep):                           "in:1: the XML is more than",
		`[{"parses": [{"tree": ` + strings.Repeat(`{"children": [`, deep):         "in:1: the JSON is broken",
	} {
		if _, err := Read(strings.NewReader(text), "in"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q\n got %v\nwant %s", text, err, want)
		}
	}
}

var writers = map[string]func(io.Writer, []Sentence) error{"AUTO": WriteAUTO, "Jigg": WriteJigg, "JSON": WriteJSON}

// checkRoundTrip writes sentences in every format, and reads them back.
func checkRoundTrip(t interface{ Fatalf(string, ...any) }, sentences []Sentence) {
	for name, write := range writers {
		var text bytes.Buffer
		if err := write(&text, sentences); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, err := Read(bytes.NewReader(text.Bytes()), name)
		if err != nil || len(got) != len(sentences) {
			t.Fatalf("%s: %d sentences of %d, %v\n%.2000s", name, len(got), len(sentences), err, &text)
		}
		for i, want := range sentences {
			if name == "AUTO" {
				want.Formulas = nil
			}
			if !reflect.DeepEqual(got[i], want) {
				t.Fatalf("%s:\n got %#v\nwant %#v\n%.2000s", name, got[i], want, &text)
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	awkward := []string{
		"(", "}", ">)", "(<L", "-LRB-", "-rrb-", "XX", "POS", "None", "_", "*", "FAILED", "a b", "~", "a~b", `\u0041`, `\`, `\u`, "&amp;", `"'`, "\n", "\x00", "\uffff", "é", ", words=",
	}
	word := rapid.OneOf(rapid.SampledFrom(awkward), rapid.StringN(1, 5, -1))
	optional := rapid.OneOf(rapid.Just(""), word)
	known := categories{}
	category := rapid.Map(rapid.SampledFrom([]string{"N", "NP", "S[dcl]", `S[dcl]\NP`, "NP/N", `N\N`, "N/N", `S/(S\NP)`, "conj", ",", "."}), func(text string) *ccg.Category {
		c, _ := known.parse(text)
		return c
	})
	var draw func(t *rapid.T, words []string) *ccg.Tree
	draw = func(t *rapid.T, words []string) *ccg.Tree {
		c := category.Draw(t, "category")
		switch {
		case rapid.IntRange(0, 5).Draw(t, "unary") == 5:
			return join(c, draw(t, words), nil)
		case len(words) == 1:
			return &ccg.Tree{Category: c, Token: ccg.Token{Word: words[0], Lemma: strings.ToLower(optional.Draw(t, "lemma")), Tag: optional.Draw(t, "tag")}}
		}
		cut := rapid.IntRange(1, len(words)-1).Draw(t, "cut")
		return join(c, draw(t, words[:cut]), draw(t, words[cut:]))
	}
	rapid.Check(t, func(t *rapid.T) {
		sentences := make([]Sentence, rapid.IntRange(0, 3).Draw(t, "sentences"))
		for i := range sentences {
			s := Sentence{ID: fmt.Sprint(i, optional.Draw(t, "id")), Words: rapid.SliceOfN(word, 1, 5).Draw(t, "words")}
			formulas := rapid.Bool().Draw(t, "formulas")
			for range rapid.IntRange(0, 3).Draw(t, "parses") {
				s.Parses = append(s.Parses, ccg.Parse{Tree: draw(t, s.Words), Score: rapid.Float32Range(-50, 0).Draw(t, "score")})
				if formulas {
					s.Formulas = append(s.Formulas, rapid.SampledFrom([]string{"", `\x.(_a(x) & -_b(x) <-> "é")`}).Draw(t, "formula"))
				}
			}
			sentences[i] = s
		}
		checkRoundTrip(t, sentences)
	})
}

func TestParsesOfOneSentenceMayDifferInTokens(t *testing.T) {
	sentences := mustRead(t, "ccg(1, t(n, 'ice~cream')). ccg(1, fa(n, t(n/n, ice), t(n, cream))).")
	if len(sentences) != 1 || len(sentences[0].Parses) != 2 {
		t.Fatalf("got %v", sentences)
	}
	checkRoundTrip(t, sentences)
}

func TestWrittenAUTO(t *testing.T) {
	const want = `ID=1, log probability=0
(<T S[dcl] rp 0 2> (<T S[dcl] ba 1 2> (<T NP lex 0 1> (<L N Otters otter NNS O O N>) ) (<L S[dcl]\NP dive dive VBP O O S[dcl]\NP>) ) (<L . . . . O O .>) )
`
	var got strings.Builder
	if err := WriteAUTO(&got, mustRead(t, ottersIn["Jigg"])); err != nil || got.String() != want {
		t.Errorf("got %s, %v", &got, err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range ottersIn {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sentences, err := Read(strings.NewReader(text), "in")
		if err != nil {
			return
		}
		for name, write := range writers {
			var out bytes.Buffer
			if err := write(&out, sentences); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}
