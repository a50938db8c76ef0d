package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
)

// brackets has the Penn Treebank's names for signs, and the two that depccg adds.
var brackets = [...][2]string{
	{"-LRB-", "("}, {"-RRB-", ")"}, {"-LCB-", "{"}, {"-RCB-", "}"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LAB-", "<"}, {"-RAB-", ">"},
}

// noValue stands for a tag or a lemma that is not known.
const noValue = "XX"

func isPlaceholder(text string) bool {
	return text == noValue || text == "_" || text == "*" || text == "None"
}

// allPossessive tells the placeholder POS from the tag of a possessive, which no whole sentence has.
func allPossessive(leaves []*ccg.Tree) bool {
	return !slices.ContainsFunc(leaves, func(leaf *ccg.Tree) bool { return leaf.Token.Tag != "POS" })
}

// readTokens turns the tokens of a tree from what a file has into what they mean.
func readTokens(tree *ccg.Tree) {
	leaves := tree.Leaves()
	untagged := allPossessive(leaves)
	for _, leaf := range leaves {
		t := &leaf.Token
		if untagged || isPlaceholder(t.Tag) {
			t.Tag = ""
		}
		if t.Lemma == "POS" || isPlaceholder(t.Lemma) && t.Lemma != t.Word {
			t.Lemma = ""
		}
		t.Word, t.Lemma, t.Tag = readWord(t.Word), strings.ToLower(readWord(t.Lemma)), unescape(t.Tag)
	}
}

func readWord(text string) string {
	for _, b := range brackets {
		if strings.EqualFold(text, b[0]) {
			return b[1]
		}
	}
	return unescape(text)
}

// unescape reads \u0020 and the like, by which we write the characters that a format cannot hold.
func unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\u`)
		if !found && plain.Len() == 0 {
			return text
		}
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		if code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16); err == nil && len(after) >= 4 {
			plain.WriteRune(rune(code))
			text = after[4:]
		} else {
			plain.WriteString(`\u`)
			text = after
		}
	}
}
