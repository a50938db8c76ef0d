package coq

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lacuna/lacuna/internal/logic"
)

type constant struct {
	name string
	typ  logic.Type
}

// names gives out identifiers of ASCII letters, digits and underscores. A constant's starts with an underscore and a
// hypothesis's has one inside, so no word can be taken for a keyword, a lemma, a variable or a step.
type names struct {
	constants map[constant]string
	taken     map[string]int
	declared  []constant
}

func (n *names) fresh(wanted string) string {
	base := strings.Map(func(c rune) rune {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9':
			return c
		case 0x300 <= c && c < 0x370:
			return -1 // an accent
		}
		return '_'
	}, norm.NFD.String(wanted))
	if strings.Trim(base, "_") == "" {
		base = "_word"
	}
	const longest = 100
	base = base[:min(len(base), longest)]
	name := base
	// Some file systems ignore case.
	for n.taken[strings.ToLower(name)] > 0 {
		n.taken[strings.ToLower(base)]++
		name = base + "_" + strconv.Itoa(n.taken[strings.ToLower(base)])
	}
	if n.taken == nil {
		n.taken = map[string]int{}
	}
	n.taken[strings.ToLower(name)] = 1
	return name
}

// Files gives out names of files that are also names of Coq modules.
type Files struct{ names }

// For is a new name for the certificate of a problem.
func (f *Files) For(id string) string { return f.fresh("problem_"+id) + ".v" }

func (n *names) constant(t *logic.Term) string {
	key := constant{t.Name, t.Type}
	if n.constants[key] == "" {
		n.call(t, n.fresh("_"+logic.WordOf(t.Name)))
		n.declared = append(n.declared, key)
	}
	return n.constants[key]
}

func (n *names) call(t *logic.Term, name string) {
	if n.constants == nil {
		n.constants = map[constant]string{}
	}
	n.constants[constant{t.Name, t.Type}] = name
}

func (n *names) declarations(keyword string) string {
	var text strings.Builder
	for _, c := range n.declared {
		fmt.Fprintf(&text, "%s %s : %s.\n", keyword, n.constants[c], c.typ)
	}
	return text.String()
}

// The levels of Coq's notations. An operand at a higher level than its place allows is put in parentheses.
const (
	simpleLevel = 0
	callLevel   = 10
	notLevel    = 75
	binderLevel = 200
)

var infixes = map[logic.Kind]struct {
	sign  string
	level int
}{logic.Equal: {" = ", 70}, logic.And: {` /\ `, 80}, logic.Or: {` \/ `, 85}, logic.Iff: {" <-> ", 95}, logic.Implies: {" -> ", 99}}

// term is t in Coq's syntax, fit for a place of the given level under binders of the given names.
func (n *names) term(t *logic.Term, place int, scope []string) string {
	var text string
	level := simpleLevel
	switch t.Kind {
	case logic.Const:
		text = n.constant(t)
	case logic.Var:
		text = scope[len(scope)-1-t.Index]
	case logic.True, logic.False:
		text = t.String()
	case logic.App:
		text, level = n.terms(t.Args, " ", simpleLevel, scope), callLevel
	case logic.Not:
		text, level = "~ "+n.term(t.Body(), callLevel, scope), notLevel
	case logic.Lambda, logic.All, logic.Exists:
		name := letterOf(t.Type) + strconv.Itoa(len(scope)+1)
		form := [...]string{logic.Lambda: "fun %s : %s => %s", logic.All: "forall %s : %s, %s", logic.Exists: "exists %s : %s, %s"}[t.Kind]
		text, level = fmt.Sprintf(form, name, t.Type, n.term(t.Body(), binderLevel, append(scope, name))), binderLevel
	default:
		infix := infixes[t.Kind]
		text, level = n.terms(t.Args, infix.sign, min(infix.level-1, 85), scope), infix.level
	}
	if level > place {
		return "(" + text + ")"
	}
	return text
}

func (n *names) terms(terms []*logic.Term, between string, place int, scope []string) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = n.term(t, place, scope)
	}
	return strings.Join(texts, between)
}

func letterOf(typ logic.Type) string {
	switch typ {
	case logic.Entity:
		return "x"
	case logic.Event:
		return "e"
	}
	return "P"
}
