package format

import (
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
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
