package logic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String is the term in ccg2lambda's syntax, which Parse reads back.
func (t *Term) String() string { return print(t, nil) }

// excerpt is the start of a term that stands under binders of those names, for a message.
func excerpt(t *Term, scope []string) string { return fmt.Sprintf("%.60s", print(t, scope)) }

func print(t *Term, scope []string) string {
	p := printer{scope: slices.Clone(scope)}
	t.Walk(func(part *Term) {
		if part.Kind == Const && part.Name[0] != '_' && !slices.Contains(p.constants, part.Name) {
			p.constants = append(p.constants, part.Name)
		}
	})
	p.write(t)
	return p.String()
}

type printer struct {
	strings.Builder
	scope, constants []string
}

var infixes = [...]string{And: " & ", Or: " | ", Implies: " -> ", Iff: " <-> ", Equal: " = "}

func (p *printer) write(t *Term) {
	switch t.Kind {
	case Const:
		p.WriteString(t.Name)
	case Var:
		p.WriteString(p.scope[len(p.scope)-1-t.Index])
	case True:
		p.WriteString("True")
	case False:
		p.WriteString("False")
	case Not:
		p.WriteByte('-')
		p.write(t.Body())
	case Lambda, All, Exists:
		p.binder(t)
	case App:
		p.operand(t.Args[0])
		p.list(t.Args[1:], ",", p.write)
	case Equal:
		p.list(t.Args, infixes[Equal], p.operand)
	default:
		p.list(t.Args, infixes[t.Kind], p.write)
	}
}

// operand keeps a prefix from taking in the arguments or the = that follow.
func (p *printer) operand(t *Term) {
	if t.IsBinder() || t.Kind == Not {
		p.list([]*Term{t}, "", p.write)
	} else {
		p.write(t)
	}
}

func (p *printer) list(terms []*Term, between string, write func(*Term)) {
	p.WriteByte('(')
	for i, t := range terms {
		if i > 0 {
			p.WriteString(between)
		}
		write(t)
	}
	p.WriteByte(')')
}

func (p *printer) binder(t *Term) {
	outer, kind := len(p.scope), t.Kind
	p.WriteString([...]string{Lambda: `\`, All: "all ", Exists: "exists "}[kind])
	for ; t.Kind == kind; t = t.Body() {
		if len(p.scope) > outer {
			p.WriteByte(' ')
		}
		name := p.fresh(t.Name)
		p.WriteString(name)
		p.scope = append(p.scope, name)
	}
	p.WriteByte('.')
	p.write(t)
	p.scope = p.scope[:outer]
}

// fresh numbers a variable's name until it hides nothing. Its stem, which may give its type, stays.
func (p *printer) fresh(hint string) string {
	if hint[0] == '_' || stem(hint) == "" {
		hint = "x"
	}
	name := hint
	for n := 1; slices.Contains(p.scope, name) || slices.Contains(p.constants, name); n++ {
		name = stem(hint) + strconv.Itoa(n)
	}
	return name
}
