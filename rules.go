package lacuna

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
)

// Rules is the text of some rules, in the language of docs/rules.md. It is checked against the names of the
// facts that it is used with, and a mistake is then a [RuleError].
type Rules struct{ text, name string }

// RuleError is what is wrong with a rule, and where.
type RuleError = rules.Error

// ParseRules takes rules from a string. The name is for messages.
func ParseRules(text, name string) *Rules { return &Rules{text, name} }

// ReadRules reads a file of rules. The path "-" is standard input.
func ReadRules(path string) (*Rules, error) {
	return readPath(path, "rules", func(r io.Reader, name string) (*Rules, error) {
		text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		return &Rules{string(text), name}, err
	})
}

// bind parses the rules against some facts. The names that come back also have the relations that only rules conclude.
func (r *Rules) bind(names vocabulary, facts *graph.Graph) ([]rules.Rule, vocabulary, error) {
	own := names.relations
	names.relations = own.Clone()
	sizes := facts.RelationSizes(own.Len())
	list, err := rules.Parse(r.text, r.name, names.forRules(), func(relation int32) bool { return int(relation) < len(sizes) && sizes[relation] > 0 })
	return list, names, err
}

func (v vocabulary) forRules() rules.Names {
	return rules.Names{Entities: v.entities, Relations: v.relations}
}

// Claim is a fact said to be true, or false.
type Claim struct {
	Fact
	False     bool
	Uncertain bool // it is itself predicted, or derived by a weighted rule
}

func (c Claim) String() string {
	text := c.Fact.String()
	if c.False {
		text = "not " + text
	}
	if c.Uncertain {
		text = "maybe " + text
	}
	return text
}

// Claims is some claims that hold together.
type Claims []Claim

func (c Claims) String() string { return listed(c) }

func (v vocabulary) spellClaims(world rules.World, claims []rules.Claim) (spelled Claims) {
	for _, c := range claims {
		spelled = append(spelled, Claim{v.spell(c.Fact), c.False, !world.Knows(c)})
	}
	return spelled
}

// knownAtoms is the facts of a grounding that are known.
func (v vocabulary) knownAtoms(known *graph.Graph, rule rules.Rule, b rules.Binding) (claims Claims) {
	for _, atom := range rule.Atoms() {
		if f := atom.Ground(b); known.Has(f.Edge()) {
			claims = append(claims, Claim{Fact: v.spell(f)})
		}
	}
	return claims
}

func (v vocabulary) explain(rule rules.Rule, world rules.World, d rules.Derivation) Reason {
	return Reason{Rule: rule.Text(v.forRules()), Weight: rule.Weight, Premises: v.spellClaims(world, d.Premises)}
}

// listed joins things as "a and b".
func listed[T fmt.Stringer](things []T) string { return joined(things, " and ") }

func joined[T fmt.Stringer](things []T, between string) string {
	words := make([]string, len(things))
	for i, thing := range things {
		words[i] = thing.String()
	}
	return strings.Join(words, between)
}
