package semantics

import (
	"slices"

	"github.com/lacuna/lacuna/internal/logic"
)

// Use is the way a sentence uses a description. A template marks it as Named(D, x) and so on, which says just D(x).
type Use uint8

// The uses.
const (
	Named      Use = iota // one individual fits it
	Pronominal            // as Named, where there is only one premise
	Definite              // some individual fits it, and other sentences that describe it mean the same one
	Salient               // a sentence that denies this one is about the same individual
	Indefinite            // another sentence may take it up
	Domain                // some individual fits it
	Plural                // what fits it is a group
)

var marks = []string{Named: "Named", Pronominal: "Pronominal", Definite: "Definite", Salient: "Salient", Indefinite: "Indefinite", Domain: "Domain", Plural: "Plural"}

// Description is a property by which a sentence picks out what it speaks of.
type Description struct {
	Use      Use
	Property *logic.Term // a lambda with no types
}

// Plain is a meaning as it is shown: with no marks, and no True that says nothing.
func Plain(meaning *logic.Term) *logic.Term {
	return logic.Simplify(new(composer).unmark(meaning))
}

// unmark is the formula without its marks. Descriptions that depend on a variable are not kept.
func (c *composer) unmark(t *logic.Term) *logic.Term {
	t = t.Map(c.unmark)
	mark, args := t.Spine()
	use := slices.Index(marks, mark.Name)
	if use < 0 || len(args) != 2 || args[0].Kind != logic.Lambda {
		return t
	}
	d := Description{Use(use), logic.Simplify(args[0])}
	if d.Property.Closed() && !slices.ContainsFunc(c.descriptions, d.same) {
		c.descriptions = append(c.descriptions, d)
	}
	return c.apply(args[0], args[1])
}

func (d Description) same(other Description) bool {
	return d.Use == other.Use && logic.Same(d.Property, other.Property)
}
