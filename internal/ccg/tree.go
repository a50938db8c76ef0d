package ccg

// Token is a word of a sentence. Several words that are one token are joined by spaces.
type Token struct {
	Word  string
	Lemma string // in lower case
	Tag   string // the Penn Treebank's part of speech
}

// Rule says how a node is made of its children.
type Rule uint8

// The rules. A composition may be of second degree, as in X/Y (Y/Z)/W.
const (
	Leaf                 Rule = iota
	ForwardApply              // X/Y Y => X
	BackwardApply             // Y X\Y => X
	ForwardCompose            // X/Y Y/Z => X/Z
	BackwardCompose           // Y\Z X\Y => X\Z
	ForwardCrossCompose       // X/Y Y\Z => X\Z
	BackwardCrossCompose      // Y/Z X\Y => X/Z
	Conjoin                   // conj X => X\X, where a comma may be the conj
	LeftPunctuation           // , X => X
	RightPunctuation          // X . => X
	Raise                     // X => T/(T\X) or T\(T/X)
	Change                    // any other rule of one child, such as N => NP or S[ng]\NP => N\N
	Fragments                 // two parts that no rule joins; the category is that of the main one
)

// Tree is a derivation.
type Tree struct {
	Category    *Category
	Rule        Rule
	Left, Right *Tree // a rule of one child has only Left
	Token       Token // of a leaf
}

// Leaves lists the leaves from left to right.
func (t *Tree) Leaves() []*Tree { return t.appendLeaves(nil) }

func (t *Tree) appendLeaves(leaves []*Tree) []*Tree {
	switch {
	case t == nil:
		return leaves
	case t.Rule == Leaf:
		return append(leaves, t)
	}
	return t.Right.appendLeaves(t.Left.appendLeaves(leaves))
}

// Parse is one derivation of a sentence, with the logarithm of its probability.
type Parse struct {
	Tree  *Tree
	Score float32
}
