package semantics

import (
	"errors"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/logic"
)

// Reading is what one derivation says.
type Reading struct {
	Formula      *logic.Term
	Descriptions []Description
	Tags         map[string]string // the part of speech of each word's constant
	Root         *Node
	Fragmented   bool // parts that no rule joins are taken side by side, so a negation may reach less far than it should
}

// Node is a node of a derivation with its meaning.
type Node struct {
	Tree        *ccg.Tree
	Meaning     *logic.Term // nil if all its words are skipped
	Left, Right *Node

	category *ccg.Category // of the meaning: not the tree's, where a skipped word has left its sibling alone
	first    int           // the first word that is not skipped
}

type composer struct {
	*Templates
	words               []word
	descriptions        []Description
	next                int
	fragmented, varying bool
	err                 error
}

// Compose gives the formula of a derivation.
func (t *Templates) Compose(tree *ccg.Tree) (Reading, error) {
	c := composer{Templates: t}
	for _, leaf := range tree.Leaves() {
		c.words = append(c.words, wordOf(leaf, c.words))
	}
	for i := range c.words {
		c.words[i].skipped = t.find(ofSkip, c.words, i) != nil
	}
	root := c.node(tree)
	if root.Meaning == nil {
		return Reading{}, errors.New("it has no word with a meaning")
	}
	end := c.find(ofSentence, c.words, root.first)
	if end == nil {
		end = c.lacks("sentence")
	}
	formula := c.keep(logic.Formula(c.unmark(c.apply(end, c.as(root, sentence)))))
	if c.err != nil {
		return Reading{}, c.err
	}
	reading := Reading{logic.Simplify(formula), c.descriptions, make(map[string]string, len(c.words)), root, c.fragmented}
	for _, w := range c.words {
		reading.Tags[logic.Word(w.lemma)] = w.tag
	}
	return reading, nil
}

func (c *composer) node(tree *ccg.Tree) *Node {
	n := &Node{Tree: tree, category: tree.Category, first: c.next}
	if tree.Rule == ccg.Leaf {
		if c.next++; !c.words[n.first].skipped && !isMark(tree) {
			n.Meaning = c.word(n.first, tree.Category)
		}
		return n
	}
	start := c.next
	n.Left = c.node(tree.Left)
	if tree.Right != nil {
		n.Right = c.node(tree.Right)
	}
	switch left, right := n.Left, n.Right; {
	case right == nil:
		if n.first = left.first; left.Meaning != nil {
			n.Meaning = c.unary(tree, left)
		}
	case tree.Rule == ccg.Conjoin && right.Meaning != nil:
		n.category = function(tree.Right.Category, tree.Right.Category)
		n.Meaning = c.apply(c.join(c.conjunction(start), tree.Right.Category), c.own(right))
	case left.Meaning == nil:
		n.Meaning, n.category, n.first = right.Meaning, right.category, right.first
	case right.Meaning == nil:
		n.Meaning, n.category, n.first = left.Meaning, left.category, left.first
	default:
		n.first = left.first
		c.binary(n)
	}
	return n
}

// isMark reports a conjunction or a punctuation mark, which acts through its rule.
func isMark(leaf *ccg.Tree) bool {
	return leaf.Category.Slash == 0 && !slices.Contains([]string{"S", "NP", "N", "PP", "PR"}, leaf.Category.Atom)
}

// conjunction is the word that decides a coordination: in "A, B or C" the comma means "or".
func (c *composer) conjunction(at int) int {
	later := slices.IndexFunc(c.words[at:c.next], func(w word) bool { return w.category.Atom == "conj" && !w.skipped })
	return at + max(later, 0)
}

func (c *composer) as(n *Node, category *ccg.Category) *logic.Term {
	return c.apply(c.change(n.first, n.category, category), n.Meaning)
}

// own is a node's meaning in the category that its tree has.
func (c *composer) own(n *Node) *logic.Term {
	if sameType(n.category, n.Tree.Category) {
		return n.Meaning
	}
	return c.as(n, n.Tree.Category)
}

func (c *composer) unary(tree *ccg.Tree, child *Node) *logic.Term {
	if tree.Rule != ccg.Raise {
		return c.as(child, tree.Category)
	}
	raised := c.own(child)
	return c.lambda(1, func(v []*logic.Term) *logic.Term { return logic.Call(v[0], raised) })
}

func (c *composer) binary(n *Node) {
	functor, argument := n.Left, n.Right
	switch n.Tree.Rule {
	case ccg.BackwardApply, ccg.BackwardCompose, ccg.BackwardCrossCompose:
		functor, argument = argument, functor
	case ccg.LeftPunctuation:
		n.Meaning, n.category = n.Right.Meaning, n.Right.category
		return
	case ccg.RightPunctuation:
		n.Meaning, n.category = n.Left.Meaning, n.Left.category
		return
	case ccg.Fragments:
		c.fragmented, n.category = true, sentence
		n.Meaning = c.apply(c.join(n.first, sentence), c.as(n.Right, sentence), c.as(n.Left, sentence))
		return
	}
	waiting := arity(argument.Tree.Category) - arity(functor.Tree.Category.Argument)
	n.Meaning = c.after(max(waiting, 0), c.own(functor), c.own(argument))
}

func arity(c *ccg.Category) (count int) {
	for ; c != nil && c.Slash != 0; c = c.Result {
		count++
	}
	return count
}
