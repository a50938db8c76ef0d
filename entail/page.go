package entail

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/rows"
	"github.com/lacuna/lacuna/internal/semantics"
	"github.com/lacuna/lacuna/internal/store"
)

//go:embed page.html
var pageSource string

// A browser is slow with more trees than this many problems have, so the rest get only their answers and formulas.
const mostDrawn = 200

// Page is a self-contained HTML page of derivations and proofs.
type Page struct{ sections []section }

type section struct {
	Title, Answer, Gold, Note string
	Sentences                 []sentence
	Axioms                    []Axiom
	Proof                     []Line
	Certificate               string
}

type sentence struct {
	Title, Text, Formula, Note string
	Root                       *semantics.Node
}

// Add adds a problem.
func (p *Page) Add(r Result) {
	s := section{Title: "Problem " + r.ID, Answer: r.Answer, Gold: r.Gold, Note: r.Note, Axioms: r.Axioms}
	for i, premise := range r.Premises {
		s.Sentences = append(s.Sentences, p.sentence(fmt.Sprint("Premise ", i+1), premise))
	}
	for _, part := range r.Hypothesis {
		s.Sentences = append(s.Sentences, p.sentence("Hypothesis", part))
	}
	if len(p.sections) < mostDrawn {
		s.Proof, s.Certificate = r.Proof(), r.Certificate()
	}
	p.sections = append(p.sections, s)
}

// AddParses adds a sentence.
func (p *Page) AddParses(parsed Parsed) {
	s := section{Title: "Sentence " + parsed.ID}
	if parsed.Err != nil {
		s.Note = parsed.Err.Error()
	}
	for i, r := range parsed.Readings {
		s.Sentences = append(s.Sentences, p.sentence(fmt.Sprint("Parse ", i+1), r))
	}
	p.sections = append(p.sections, s)
}

func (p *Page) sentence(title string, r Reading) sentence {
	s := sentence{Title: title, Text: r.Text, Formula: r.Formula(), Note: r.Note()}
	if len(p.sections) < mostDrawn {
		s.Root = r.meaning.Root
	}
	return s
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"text":    rows.Printable,
		"formula": func(t *logic.Term) string { return rows.Printable(semantics.Plain(t).String()) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Sections": p.sections, "Open": len(p.sections) <= 5, "Cut": len(p.sections) > mostDrawn, "Most": mostDrawn})
}

// Save replaces a file with the page.
func (p *Page) Save(path string) error { return store.WriteAtomically(path, p.Write) }
