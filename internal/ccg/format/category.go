package format

import (
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
)

// categories remembers the categories of a file, which has few that differ.
type categories map[string]*ccg.Category

func (known categories) parse(text string) (*ccg.Category, error) {
	if c := known[text]; c != nil {
		return c, nil
	}
	// ccg2lambda's converter puts "=true" before every comma, even one that is a category.
	plain, conjunct := strings.CutSuffix(strings.ReplaceAll(text, "=true", ""), "[conj]")
	c, err := ccg.ParseCategory(plain)
	if err != nil {
		return nil, err
	}
	respell(c)
	if conjunct { // CCGbank's X[conj] still lacks its left conjunct
		c = &ccg.Category{Slash: '\\', Result: c, Argument: c}
	}
	known[text] = c
	return c, nil
}

func (known categories) node(category string, children []*ccg.Tree, line int) (*ccg.Tree, *facts.Error) {
	c, err := known.parse(category)
	switch {
	case err != nil:
		return nil, malformed(line, "%v", err)
	case len(children) == 1:
		return join(c, children[0], nil), nil
	case len(children) == 2:
		return join(c, children[0], children[1]), nil
	}
	return nil, malformed(line, "a node has %d children, not 1 or 2", len(children))
}

func (known categories) leaf(category string, token ccg.Token, line int) (*ccg.Tree, *facts.Error) {
	c, err := known.parse(category)
	switch {
	case err != nil:
		return nil, malformed(line, "%v", err)
	case token.Word == "":
		return nil, malformed(line, "a leaf has no word")
	}
	return &ccg.Tree{Category: c, Token: token}, nil
}

// respell gives the atoms of a new category the names that CCGbank has for them.
func respell(c *ccg.Category) {
	if c.Slash != 0 {
		respell(c.Result)
		respell(c.Argument)
	}
	if c.Feature == "x" || c.Feature == "_" { // variables
		c.Feature = ""
	}
	switch c.Atom {
	case "PERIOD":
		c.Atom = "."
	case "COMMA":
		c.Atom = ","
	case "COLON":
		c.Atom = ":"
	case "SEMI":
		c.Atom = ";"
	case "CONJ":
		c.Atom = "conj"
	}
}
