package format

import (
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
)

type jiggFile struct {
	XMLName   xml.Name          `xml:"root"`
	Sentences []writtenSentence `xml:"document>sentences>sentence"`
}

type writtenSentence struct {
	ID        string          `xml:"id,attr"`
	Tokens    []jiggToken     `xml:"tokens>token"`
	Parses    []jiggParse     `xml:"ccg"`
	Semantics []jiggSemantics `xml:"semantics"`
}

type jiggToken struct {
	ID    string `xml:"id,attr"`
	Start int    `xml:"start,attr"`
	Word  string `xml:"surf,attr"`
	Lemma string `xml:"base,attr,omitempty"`
	Tag   string `xml:"pos,attr,omitempty"`
}

type jiggParse struct {
	ID    string     `xml:"id,attr"`
	Root  string     `xml:"root,attr"`
	Score float32    `xml:"score,attr"`
	Spans []jiggSpan `xml:"span"`
}

type jiggSpan struct {
	ID       string `xml:"id,attr"`
	Begin    int    `xml:"begin,attr"`
	End      int    `xml:"end,attr"`
	Category string `xml:"category,attr"`
	Rule     string `xml:"rule,attr,omitempty"`
	Children string `xml:"child,attr,omitempty"`
	Terminal string `xml:"terminal,attr,omitempty"`
}

type jiggSemantics struct {
	Status  string       `xml:"status,attr"`
	Parse   string       `xml:"ccg_id,attr,omitempty"`
	Root    string       `xml:"root,attr,omitempty"`
	Formula *jiggFormula `xml:"span"`
}

type jiggFormula struct {
	ID      string `xml:"id,attr"`
	Formula string `xml:"sem,attr"`
}

// WriteJigg writes Jigg XML as ccg2lambda reads it: one document, with a <semantics> for each formula.
func WriteJigg(w io.Writer, sentences []Sentence) error {
	var file jiggFile
	for i, s := range sentences {
		j := jiggWriter{prefix: "s" + strconv.Itoa(i), tokenIDs: map[jiggToken]string{},
			ID: escape(idOf(sentences, i), isUnwritable, false)}
		j.write(s)
		file.Sentences = append(file.Sentences, j.writtenSentence)
	}
	text, err := xml.MarshalIndent(file, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// jiggWriter numbers the tokens and the spans of a sentence.
type jiggWriter struct {
	writtenSentence
	prefix   string
	tokenIDs map[jiggToken]string
	spans    int
}

func (j *jiggWriter) write(s Sentence) {
	if len(s.Parses) == 0 {
		for i, word := range s.Words {
			j.tokenID(jiggToken{Start: i, Word: escapeWord(word, isUnwritable)})
		}
	}
	for i, parse := range s.Parses {
		p := jiggParse{ID: fmt.Sprintf("%s_ccg%d", j.prefix, i), Score: parse.Score}
		p.Root = j.addSpan(&p, parse.Tree, writtenTokens(parse.Tree, isUnwritable), 0).ID
		j.Parses = append(j.Parses, p)
	}
	for i, formula := range s.Formulas {
		semantics := jiggSemantics{Status: "failed"}
		if i < len(j.Parses) {
			semantics.Parse, semantics.Root = j.Parses[i].ID, j.Parses[i].Root
		}
		if formula != "" {
			semantics.Status, semantics.Formula = "success", &jiggFormula{semantics.Root, formula}
		}
		j.Semantics = append(j.Semantics, semantics)
	}
}

// tokenID lists a token once, though most are in every parse.
func (j *jiggWriter) tokenID(token jiggToken) string {
	id, listed := j.tokenIDs[token]
	if !listed {
		id = fmt.Sprintf("%s_%d", j.prefix, len(j.Tokens))
		j.tokenIDs[token], token.ID = id, id
		j.Tokens = append(j.Tokens, token)
	}
	return id
}

// addSpan lists a node that starts at the token begin, and then the nodes under it.
func (j *jiggWriter) addSpan(p *jiggParse, t *ccg.Tree, tokens []ccg.Token, begin int) jiggSpan {
	span := jiggSpan{
		ID: fmt.Sprintf("%s_sp%d", j.prefix, j.spans), Begin: begin, End: begin,
		Category: strings.ReplaceAll(t.Category.String(), "]", "=true]"), Rule: ruleName(t),
	}
	j.spans++
	at := len(p.Spans)
	p.Spans = append(p.Spans, span)
	if t.Rule == ccg.Leaf {
		token := tokens[begin]
		if token.Lemma == noValue && token.Word != "*" {
			token.Lemma = "*" // for which ccg2lambda takes the word
		}
		span.End, span.Terminal = begin+1, j.tokenID(jiggToken{Start: begin, Word: token.Word, Lemma: token.Lemma, Tag: token.Tag})
	}
	for _, child := range children(t) {
		below := j.addSpan(p, child, tokens, span.End)
		span.End, span.Children = below.End, strings.TrimSpace(span.Children+" "+below.ID)
	}
	p.Spans[at] = span
	return span
}
