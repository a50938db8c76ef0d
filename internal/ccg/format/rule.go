package format

import "github.com/lacuna/lacuna/internal/ccg"

// join makes the node of category c over its children, of which right may be nil. The rule follows from the
// categories alone, since parsers name rules differently or not at all.
func join(c *ccg.Category, left, right *ccg.Tree) *ccg.Tree {
	node := func(rule ccg.Rule, left, right *ccg.Tree) *ccg.Tree {
		return &ccg.Tree{Category: c, Rule: rule, Left: left, Right: right}
	}
	if right == nil {
		if raises(c, left.Category) {
			return node(ccg.Raise, left, nil)
		}
		return node(ccg.Change, left, nil)
	}
	l, r := left.Category, right.Category
	// Parsers and treebanks are careless of features, so those only settle which rule fits best.
	for _, same := range []likeness{(*ccg.Category).Matches, sameShape} {
		if rule := same.rule(c, l, r); rule != ccg.Fragments {
			return node(rule, left, right)
		}
	}
	switch {
	case l.Atom == "conj" && c.Slash == '\\' && sameShape(c.Result, c.Argument): // unlike conjuncts
		return node(ccg.Conjoin, left, join(c.Argument, right, nil))
	case isPunctuation(l) && !isPunctuation(c):
		return node(ccg.LeftPunctuation, left, join(c, right, nil))
	case isPunctuation(r) && !isPunctuation(c):
		return node(ccg.RightPunctuation, join(c, left, nil), right)
	case sameShape(c, l) || sameShape(c, r):
		return node(ccg.Fragments, left, right)
	}
	// Fragments have the category of one of the two, which then has to change.
	return join(c, join(l, left, right), nil)
}

// likeness says whether two categories count as the same.
type likeness func(a, b *ccg.Category) bool

func sameShape(a, b *ccg.Category) bool {
	if a.Slash != 0 {
		return a.Slash == b.Slash && sameShape(a.Result, b.Result) && sameShape(a.Argument, b.Argument)
	}
	return a.Atom == b.Atom
}

// rule finds the rule that makes c of l and r as they are, or gives Fragments.
func (same likeness) rule(c, l, r *ccg.Category) ccg.Rule {
	forward, backward := same.composedSlash(c, l, '/', r), same.composedSlash(c, r, '\\', l)
	switch {
	case l.Slash == '/' && same(l.Argument, r) && same(l.Result, c):
		return ccg.ForwardApply
	case r.Slash == '\\' && same(r.Argument, l) && same(r.Result, c):
		return ccg.BackwardApply
	case forward == '/':
		return ccg.ForwardCompose
	case backward == '\\':
		return ccg.BackwardCompose
	case backward == '/':
		return ccg.BackwardCrossCompose
	case forward == '\\':
		return ccg.ForwardCrossCompose
	case isPunctuation(r) && same(c, l):
		return ccg.RightPunctuation
	case (isPunctuation(l) || l.Atom == "conj") && same(c, r): // CCGbank drops the conj of "conj N => N"
		return ccg.LeftPunctuation
	case c.Slash != '\\' || !same(c.Result, r) || !same(c.Argument, r):
	case l.Atom == "conj" || isPunctuation(l) && !modifiesAny(c, r):
		return ccg.Conjoin
	}
	return ccg.Fragments
}

// modifiesAny tells the adverbial ", S[ng]\NP => (S\NP)\(S\NP)" from a conjunct, which keeps its clause's feature.
func modifiesAny(c, clause *ccg.Category) bool {
	for c = c.Result; c.Slash != 0; {
		c, clause = c.Result, clause.Result
	}
	return c.Atom == "S" && c.Feature == "" && clause.Feature != ""
}

// composedSlash takes a functor X/Y or X\Y, as slash says. If other is Y|Z and c is X|Z, each perhaps with the same
// further argument, it gives the slash before Z, and otherwise 0.
func (same likeness) composedSlash(c, functor *ccg.Category, slash byte, other *ccg.Category) byte {
	for range 2 {
		if functor.Slash != slash || c.Slash == 0 || c.Slash != other.Slash || !same(c.Argument, other.Argument) {
			break
		}
		if same(functor.Argument, other.Result) && same(functor.Result, c.Result) {
			return c.Slash
		}
		c, other = c.Result, other.Result
	}
	return 0
}

// raises reports that c is T/(T\X) or T\(T/X).
func raises(c, x *ccg.Category) bool {
	return c.Slash != 0 && c.Argument.Slash != 0 && c.Slash != c.Argument.Slash &&
		sameShape(c.Result, c.Argument.Result) && sameShape(c.Argument.Argument, x)
}

func isPunctuation(c *ccg.Category) bool {
	switch c.Atom {
	case ".", ",", ":", ";", "LRB", "RRB", "LQU", "RQU":
		return true
	}
	return false
}

// ruleName is C&C's name for a node's rule, which is what ccg2lambda's templates match.
func ruleName(t *ccg.Tree) string {
	name := [...]string{
		ccg.ForwardApply: "fa", ccg.BackwardApply: "ba", ccg.ForwardCompose: "fc", ccg.BackwardCompose: "bc",
		ccg.ForwardCrossCompose: "fx", ccg.BackwardCrossCompose: "bx", ccg.Conjoin: "conj", ccg.LeftPunctuation: "lp",
		ccg.RightPunctuation: "rp", ccg.Raise: "tr", ccg.Change: "lex", ccg.Fragments: "frag",
	}[t.Rule]
	functor, other := t.Left, t.Right
	switch t.Rule {
	case ccg.BackwardCompose, ccg.BackwardCrossCompose:
		functor, other = other, functor
		fallthrough
	case ccg.ForwardCompose, ccg.ForwardCrossCompose:
		if !sameShape(functor.Category.Argument, other.Category.Result) {
			return "g" + name // of second degree
		}
	}
	return name
}

func children(t *ccg.Tree) []*ccg.Tree {
	switch {
	case t.Rule == ccg.Leaf:
		return nil
	case t.Right == nil:
		return []*ccg.Tree{t.Left}
	}
	return []*ccg.Tree{t.Left, t.Right}
}
