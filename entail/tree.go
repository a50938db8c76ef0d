package entail

import (
	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/semantics"
)

// Node is a constituent of a derivation.
type Node struct {
	Category string  `json:"category"`
	Meaning  string  `json:"meaning"` // empty if its words add nothing, or the reading has no formula
	Word     string  `json:"word,omitempty"`
	Lemma    string  `json:"lemma,omitempty"`
	Tag      string  `json:"tag,omitempty"`
	Children []*Node `json:"children,omitempty"` // one or two; a leaf has a word instead
}

// Tree is the derivation with the meaning of each constituent. It is nil for a formula that was given.
func (r Reading) Tree() *Node {
	if r.meaning.Root != nil {
		return nodeOf(r.meaning.Root.Tree, r.meaning.Root)
	} else if r.tree != nil {
		return nodeOf(r.tree, nil)
	}
	return nil
}

func nodeOf(tree *ccg.Tree, composed *semantics.Node) *Node {
	n := &Node{Category: tree.Category.String(), Word: tree.Token.Word, Lemma: tree.Token.Lemma, Tag: tree.Token.Tag}
	if composed == nil {
		for _, part := range []*ccg.Tree{tree.Left, tree.Right} {
			if part != nil {
				n.Children = append(n.Children, nodeOf(part, nil))
			}
		}
		return n
	}
	if composed.Meaning != nil {
		n.Meaning = semantics.Plain(composed.Meaning).String()
	}
	for _, part := range []*semantics.Node{composed.Left, composed.Right} {
		if part != nil {
			n.Children = append(n.Children, nodeOf(part.Tree, part))
		}
	}
	return n
}
