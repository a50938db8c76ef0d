package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg"
)

// brackets has the Penn Treebank's names for signs, and the two that depccg adds.
var brackets = [...][2]string{
	{"-LRB-", "("}, {"-RRB-", ")"}, {"-LCB-", "{"}, {"-RCB-", "}"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LAB-", "<"}, {"-RAB-", ">"},
}

// noValue stands for a tag or a lemma that is not known.
const noValue = "XX"

func isPlaceholder(text string) bool {
	return text == noValue || text == "_" || text == "*"
}

func isNoTag(tag string, untagged bool) bool { return untagged || isPlaceholder(tag) || tag == "None" }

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
		if isNoTag(t.Tag, untagged) {
			t.Tag = ""
		}
		if t.Lemma == "POS" || t.Lemma == noValue || isPlaceholder(t.Lemma) && t.Lemma != t.Word {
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

// writtenTokens is the reverse of readTokens, for a format that cannot hold the reserved characters.
func writtenTokens(tree *ccg.Tree, reserved func(rune) bool) []ccg.Token {
	leaves := tree.Leaves()
	untagged := allPossessive(leaves)
	tokens := make([]ccg.Token, len(leaves))
	for i, leaf := range leaves {
		t := leaf.Token
		tokens[i] = ccg.Token{
			Word:  escapeWord(t.Word, reserved),
			Lemma: cmp.Or(escape(t.Lemma, reserved, isBracketName(t.Lemma) || isPlaceholder(t.Lemma) && t.Lemma != t.Word), noValue),
			Tag:   cmp.Or(escape(t.Tag, reserved, isNoTag(t.Tag, untagged)), noValue),
		}
	}
	return tokens
}

func isBracketName(text string) bool {
	return slices.ContainsFunc(brackets[:], func(b [2]string) bool { return strings.EqualFold(text, b[0]) })
}

func escapeWord(word string, reserved func(rune) bool) string {
	return escape(word, reserved, isBracketName(word))
}

// escape also disguises the first character of a text that would be mistaken for something else.
func escape(text string, reserved func(rune) bool, mistakable bool) string {
	var escaped strings.Builder
	for i, r := range text {
		if reserved(r) || mistakable && i == 0 || strings.HasPrefix(text[i:], `\u`) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// isUnwritable reports a character that XML forbids, or that a terminal would obey.
func isUnwritable(r rune) bool { return unicode.IsControl(r) || r == 0xfffe || r == 0xffff }
