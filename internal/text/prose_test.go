package text

import (
	"fmt"
	"strings"
	"testing"
)

// sentencesOf shows how a text was split, by the marker words x1, x2... that each sentence has.
func sentencesOf(t *testing.T, text string) string {
	t.Helper()
	c := mustRead(t, knowing("x1", "x2", "x3", "x4", "x5", "Yahoo!_Japan", "Wham!", "Apple_Inc.", "Sault_Ste._Marie"), "a.txt", text)
	var shown string
	for i, m := range c.Mentions {
		if i > 0 && m.Sentence != c.Mentions[i-1].Sentence {
			shown += "/"
		}
		if number, ok := strings.CutPrefix(c.Entities.Name(m.Entity), "x"); ok {
			shown += number
		}
	}
	return shown
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"X1 is here. X2 too! X3? X4… X5":                                                      "1/2/3/4/5",
		"X1 met Dr. Who, Mr. Li and J. R. Ewing in X2.":                                       "12",
		"X1 is 3.5 km, i.e. approx. two miles, from X2.":                                      "12",
		"X1 joined the U.S. Army in X2. X3 did not.":                                          "12/3",
		"X1 is in the U.S. The rest is in X2.":                                                "1/2",
		"X1 is No. 5 on St. Mark's list at example.org for X2":                                "12",
		`X1 said "Go." X2 left. (So did X3.) X4 stayed.`:                                      "1/2/3/4",
		`X1 asked "Why?" and left X2.`:                                                        "12",
		`X1 is here . " X2 is not . " X3 is 2 @.@ 5 X4 .`:                                     "1/2/34",
		"x1 is big. x2 is not. x3 is.":                                                        "1/2/3",
		"X1 owns Yahoo! Japan in Sault Ste. Marie with X2.":                                   "12",
		"X1 saw Wham! Live in X2.":                                                            "12",
		"X1 runs Apple Inc. It is in X2.":                                                     "1/2",
		"x1です。x2ですか？x3は「そうだ。」とx4に言った！x5":                                                      "1/2/34/5",
		"X1 is a town that lies some way north of\nX2 and has always envied\nX3 its harbour.": "123",
		"X1 is a town that lies to the\nnorth of X2":                                          "12",
		"X1 likes X2\nX3 likes X4\n":                                                          "12/34",
		"x1 likes x2\nx3 likes x4\n":                                                          "12/34",
		"X1 is old.\nX2 is in the U.S.\nX3 is new.\nX4 has no stop\nX5 has.":                  "1/2/3/4/5",
		"About X1\nX2 is a town that lies some way north of the river.":                       "1/2",
		"X1 has:\n- x2 and\n  x3\n2. x4\n\nx5":                                                "1/23/4/5",
	} {
		if got := sentencesOf(t, text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

const markdownSample = `---
title: Oslo and Rome
---
# Oslo ##
**Oslo** is _far_ from [Rome](https://example.org/Bern_(city) "Bern"),
as ![Bern](b.png) <b class="Bern">maps</b> show[^1]. Z&uuml;rich &amp; ` + "`Bern`" + `!

` + "```go" + `
Oslo = Bern
` + "```" + `

    Rome = Bern

<!--
Oslo or Bern
-->
## More
- [x] [[Bern]] ~~or~~ [[Italy|Rome]]
- Rome, see https://example.org/Oslo
> [Bern][b] \* Oslo

| Oslo | north of | Bern |
|------|----------|------|
| Rome | south of | Oslo |

[b]: Rome/Oslo
`

func TestMarkdown(t *testing.T) {
	c := mustRead(t, knowing("Oslo", "Rome", "Bern", "Zürich", "Italy"), "a.md", markdownSample)
	wantSame(t, "triples", tripleRows(c), []string{
		"Oslo|is far from|Rome", "Zürich|&|Bern", "Bern|or|Rome", "Bern|*|Oslo", "Oslo|north of|Bern", "Rome|south of|Oslo",
	})
	wantSame(t, "quotes", quotes(c)[:3], []string{
		"a.md:5: " + markdownSample[strings.Index(markdownSample, "**"):strings.Index(markdownSample, " Z&")],
		"a.md:6: Z&uuml;rich &amp; `Bern`!",
		"a.md:18: [[Bern]] ~~or~~ [[Italy|Rome]]",
	})
}

func TestPlaces(t *testing.T) {
	c := mustRead(t, knowing("x1"), "a.md", "X1 is\nwrapped x1. X1.\nX1.\n\n\nX1.\n# X1\n- x1")
	wantSame(t, "mentions", c.Mentions, []Mention{
		{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 1, 2}, {0, 0, 3, 3}, {0, 1, 4, 4}, {0, 1, 5, 5},
	})
}

// The text fills more batches than are ever under way, and has paragraphs too long to wait in one.
func TestBatchesKeepTheirOrder(t *testing.T) {
	var text strings.Builder
	var want []string
	line := 1
	for i := range 12_000 {
		sentence := fmt.Sprintf("X1 is %s%d from X2.", strings.Repeat("o", 200), i)
		want = append(want, fmt.Sprintf("a.txt:%d: %s", line, sentence))
		lineEnds := 2
		if i%6000 < 1500 {
			lineEnds = 1
		}
		text.WriteString(sentence + strings.Repeat("\n", lineEnds))
		line += lineEnds
	}
	wantSame(t, "quotes", quotes(mustRead(t, knowing("x1", "x2"), "a.txt", text.String())), want)
}

func TestSentencesOfAParagraph(t *testing.T) {
	wantSame(t, "sentences", Sentences("Dr. Li paid 3.5 euros\nfor it.  \"Why?\" Nobody knows"), []string{"Dr. Li paid 3.5 euros for it.", `"Why?"`, "Nobody knows"})
}
