package format

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
)

func isAUTO(text string) bool { return strings.HasPrefix(text, "ID=") || startsNode(text) }

func startsNode(text string) bool {
	return strings.HasPrefix(text, "(<") || strings.HasPrefix(text, "{<")
}

type auto struct{ scanner }

// failedWords, in a header, comes before the words of a sentence that has no tree.
const failedWords = ", words="

func readAUTO(text string) ([]Sentence, *facts.Error) {
	a := auto{newScanner(text)}
	var sentences []Sentence
	for a.skipBlanks(); a.rest != ""; a.skipBlanks() {
		if a.take("#") || a.take("%") {
			a.until("\r\n")
			continue
		}
		var id, header string
		if a.take("ID=") {
			id, header = unescape(a.until(space+",")), a.until("\r\n")
			if a.skipBlanks(); !startsNode(a.rest) {
				sentences = append(sentences, failedSentence(id, header))
				continue
			}
		}
		// Several trees may follow one header.
		for more := true; more; more = startsNode(a.rest) {
			if tree := a.tree(1); a.err == nil {
				sentences = addParse(sentences, id, tree, scoreIn(header))
			}
			a.skipBlanks()
		}
	}
	return sentences, a.err
}

func failedSentence(id, header string) Sentence {
	s := Sentence{ID: id}
	_, words, _ := strings.Cut(header, failedWords)
	for word := range strings.FieldsSeq(words) {
		s.Words = append(s.Words, readWord(word))
	}
	return s
}

// scoreIn knows depccg's two spellings, "log probability=" and "Prob=".
func scoreIn(header string) string {
	_, after, _ := strings.Cut(strings.ToLower(header), "prob")
	_, score, _ := strings.Cut(after, "=")
	return strings.TrimSpace(score)
}

func (a *auto) tree(depth int) *ccg.Tree {
	a.skipBlanks()
	closing := ")"
	if strings.HasPrefix(a.rest, "{") {
		closing = "}"
	}
	var tree *ccg.Tree
	var err *facts.Error
	switch {
	case depth > deepestTree:
		err = tooDeep(0)
	case a.take("(<L"), a.take("{<L"):
		tree, err = a.readLeaf(closing)
	case a.take("(<T"), a.take("{<T"):
		tree, err = a.readNode(closing, depth)
	default:
		a.expected(`a node, which starts with "(<T" or "(<L"`)
	}
	if err != nil && a.err == nil {
		err.Line = a.line()
		a.stop(err)
	}
	return tree
}

// readLeaf reads "category tag tag word category", or the extended "category word lemma tag entity chunk category".
func (a *auto) readLeaf(closing string) (*ccg.Tree, *facts.Error) {
	const standard, extended = 5, 7
	fields := make([]string, 0, extended)
	for closed := false; !closed; {
		a.rest = strings.TrimLeft(a.rest, " \t")
		start := a.rest
		field := a.until(space)
		if field == "" || len(fields) == extended {
			return nil, malformed(0, "a leaf does not end with %q after %d or %d fields", ">"+closing, standard, extended)
		}
		// An earlier field may be a word that looks like the end.
		if fields = append(fields, field); len(fields) == standard || len(fields) == extended {
			if field, _, closed = strings.Cut(field, ">"+closing); closed {
				a.rest = start[len(field)+2:]
			}
		}
	}
	if len(fields) == standard {
		return a.leaf(fields[0], ccg.Token{Word: fields[3], Tag: fields[1]}, 0)
	}
	return a.leaf(fields[0], ccg.Token{Word: fields[1], Lemma: fields[2], Tag: fields[3]}, 0)
}

// readNode reads "category head children", where the extended form has a rule after the category, and the children.
func (a *auto) readNode(closing string, depth int) (*ccg.Tree, *facts.Error) {
	var category, count string
	for n := 0; !strings.HasSuffix(count, ">"); n++ {
		a.rest = strings.TrimLeft(a.rest, " \t")
		start := a.rest
		if count = a.until(space); count == "" || n == 4 {
			return nil, malformed(0, `a node does not end with its number of children and ">"`)
		}
		switch end := strings.IndexByte(count, '>'); {
		case n == 0:
			category, count = count, ""
		case n == 1: // the head, or a rule such as ">"
			count = ""
		case end >= 0:
			count, a.rest = count[:end+1], start[end+1:]
		}
	}
	var children []*ccg.Tree
	for a.skipBlanks(); startsNode(a.rest) && len(children) < 2; a.skipBlanks() {
		children = append(children, a.tree(depth+1))
	}
	if !a.take(closing) {
		a.expected(strconv.Quote(closing))
		return nil, nil
	}
	if count != strconv.Itoa(len(children))+">" {
		return nil, malformed(0, "a node should have %.10s children, and has %d", strings.TrimSuffix(count, ">"), len(children))
	}
	return a.node(category, children, 0)
}

// WriteAUTO writes extended AUTO, which has lemmas and rules but no formulas. Each parse has a header of its own.
func WriteAUTO(w io.Writer, sentences []Sentence) error {
	out := bufio.NewWriter(w)
	for i, s := range sentences {
		id := escape(idOf(sentences, i), func(r rune) bool { return r == ',' || reservedInAUTO(r) }, false)
		if len(s.Parses) == 0 {
			words := make([]string, len(s.Words))
			for i, word := range s.Words {
				words[i] = escapeWord(word, reservedInAUTO)
			}
			_, _ = fmt.Fprintf(out, "ID=%s%s%s\n\n", id, failedWords, strings.Join(words, " "))
		}
		for _, parse := range s.Parses {
			line := fmt.Appendf(nil, "ID=%s, log probability=%v\n", id, parse.Score)
			line, _ = appendAUTO(line, parse.Tree, writtenTokens(parse.Tree, reservedInAUTO))
			_, _ = out.Write(append(line, '\n'))
		}
	}
	return out.Flush() // which reports any earlier error
}

func reservedInAUTO(r rune) bool { return unicode.IsSpace(r) || isUnwritable(r) }

// appendAUTO uses up a token for each leaf, and returns the rest.
func appendAUTO(line []byte, t *ccg.Tree, tokens []ccg.Token) ([]byte, []ccg.Token) {
	if t.Rule == ccg.Leaf {
		token := tokens[0]
		return fmt.Appendf(line, "(<L %s %s %s %s O O %[1]s>)", t.Category, nameBracket(token.Word), nameBracket(token.Lemma), token.Tag), tokens[1:]
	}
	line = fmt.Appendf(line, "(<T %s %s %d %d>", t.Category, ruleName(t), headOf(t), len(children(t)))
	for _, child := range children(t) {
		line, tokens = appendAUTO(append(line, ' '), child, tokens)
	}
	return append(line, " )"...), tokens
}

// nameBracket is for other programs' readers, which count brackets.
func nameBracket(word string) string {
	for _, b := range brackets {
		if word == b[1] {
			return b[0]
		}
	}
	return word
}

// headOf is 0 if the left child is the head and 1 if the right is: the functor, unless that only modifies the other.
func headOf(t *ccg.Tree) int {
	modifies := func(c *ccg.Category) bool { return c.Result.String() == c.Argument.String() }
	switch t.Rule {
	case ccg.ForwardApply, ccg.ForwardCompose, ccg.ForwardCrossCompose:
		if modifies(t.Left.Category) {
			return 1
		}
	case ccg.BackwardApply, ccg.BackwardCompose, ccg.BackwardCrossCompose:
		if !modifies(t.Right.Category) {
			return 1
		}
	case ccg.Conjoin, ccg.LeftPunctuation:
		return 1
	}
	return 0
}
