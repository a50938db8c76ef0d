package problems

import (
	"strings"

	"github.com/lacuna/lacuna/internal/ccg/format/xmltree"
	"github.com/lacuna/lacuna/internal/facts"
)

// largestXML is in MiB.
const largestXML = 256

func readFraCaS(source *facts.Source) (problems []Problem, _ *facts.Error) {
	text, err := source.Rest(largestXML)
	if err != nil {
		return nil, err
	}
	section := ""
	err = xmltree.Walk(text, func(e *xmltree.Element) (err *facts.Error) {
		switch {
		case e.Name == "comment" && e.Attr("class") == "section":
			section = strings.ToLower(strings.TrimLeft(e.Text(), "0123456789. "))
		case e.Name == "problem":
			p := Problem{ID: e.Attr("id"), Line: e.Line, Group: section}
			for premise := range e.All("p") {
				p.Premises = append(p.Premises, Sentence{Text: facts.Clean(premise.Text())})
			}
			for hypothesis := range e.All("h") {
				p.Hypothesis.Text = facts.Clean(hypothesis.Text())
			}
			p.Gold, err = readLabel(e.Attr("fracas_answer"))
			problems = append(problems, p)
		}
		return err
	}, "comment", "problem")
	if err == nil && problems == nil {
		err = &facts.Error{Problem: "the XML has no <problem>", Advice: "give the XML of FraCaS, of Jigg or of C&C"}
	}
	return problems, err
}
