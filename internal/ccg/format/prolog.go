package format

import (
	"io"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/facts"
)

// ReadProlog reads the trees of the terms ccg(N, tree) that C&C, the Parallel Meaning Bank, CCGweb and LangPro write.
// The name is for messages.
func ReadProlog(r io.Reader, name string) ([]*ccg.Tree, error) {
	sentences, err := readWith(r, name, alone(readProlog))
	var trees []*ccg.Tree
	for _, sentence := range sentences {
		for _, parse := range sentence.Parses {
			trees = append(trees, parse.Tree)
		}
	}
	return trees, err
}

// isProlog is not misled by a formula such as ccg(a,b).
func isProlog(text string) bool {
	p := prolog{newScanner(text)}
	if p.next(":-") {
		return true
	}
	if !p.next("ccg(") {
		return false
	}
	p.id()
	return p.err == nil
}

type prolog struct{ scanner }

func readProlog(text string) ([]Sentence, *facts.Error) {
	p := prolog{newScanner(text)}
	var sentences []Sentence
	for p.skipSpace(); p.rest != ""; p.skipSpace() {
		switch {
		case p.take("ccg("):
			id := p.id()
			tree := p.tree(1)
			p.need(")")
			p.need(".")
			if p.err == nil {
				sentences = addParse(sentences, id, tree, "")
			}
		case p.take(":-"):
			p.until("\r\n")
		case p.atTerm(): // such as C&C's id(Name, Numbers)
			p.value()
			p.need(".")
		default:
			p.expected("a term ccg(N, tree)")
		}
	}
	return sentences, p.err
}

// id reads the arguments before a tree: its number, and perhaps the parser's name.
func (p *prolog) id() string {
	id := p.value()
	for p.need(","); p.err == nil && !p.atTerm(); p.need(",") {
		p.value()
	}
	return id
}

// skipSpace also skips comments.
func (p *prolog) skipSpace() {
	for {
		switch p.skipBlanks(); {
		case p.take("%"):
			p.until("\r\n")
		case p.take("/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		default:
			return
		}
	}
}

func (p *prolog) next(sign string) bool {
	p.skipSpace()
	return p.take(sign)
}

func (p *prolog) need(sign string) {
	if !p.next(sign) {
		p.expected(`"` + sign + `"`)
	}
}

// atTerm reports that a name and an opening bracket come next.
func (p *prolog) atTerm() bool {
	p.skipSpace()
	after := strings.TrimLeftFunc(p.rest, func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' })
	return len(after) < len(p.rest) && strings.HasPrefix(after, "(")
}

func (p *prolog) tree(depth int) *ccg.Tree {
	if !p.atTerm() {
		p.expected("a node such as fa(...) or t(...)")
		return nil
	}
	if depth > deepestTree {
		p.stop(tooDeep(p.line()))
		return nil
	}
	name := p.until("(")
	p.take("(")
	c := p.category()
	p.need(",")
	if name == "t" {
		leaf := &ccg.Tree{Category: c, Token: p.token()}
		if leaf.Token.Word == "" {
			p.stop(malformed(p.line(), "a leaf has no word"))
		}
		return leaf
	}
	for p.err == nil && !p.atTerm() { // the child's category, or the degree of a composition
		p.category()
		p.need(",")
	}
	left := p.tree(depth + 1)
	var right *ccg.Tree
	if p.next(",") {
		right = p.tree(depth + 1)
	}
	if p.need(")"); p.err != nil {
		return nil
	}
	return join(c, left, right)
}

// category reads up to the first comma that is not itself an atom of the category.
func (p *prolog) category() *ccg.Category {
	p.skipSpace()
	end := 0
	for atAtom := true; end < len(p.rest) && (atAtom || p.rest[end] != ','); end++ {
		if c := p.rest[end]; c != ' ' {
			atAtom = strings.IndexByte(`(/\'`, c) >= 0 && (c != '\'' || atAtom)
		}
	}
	c, err := p.parse(strings.ReplaceAll(strings.TrimRight(p.rest[:end], space), "'", ""))
	if err != nil || end == len(p.rest) {
		p.expected("a category and a comma")
		return nil
	}
	p.rest = p.rest[end:]
	return c
}

// token reads the rest of a leaf: a word, and then a list of attributes, a span, or a lemma, a tag and more.
func (p *prolog) token() ccg.Token {
	t := ccg.Token{Word: p.value()}
	var more []string
	for p.next(",") {
		if !p.next("[") {
			more = append(more, p.value())
			continue
		}
		for ok := true; ok; ok = p.next(",") {
			switch {
			case p.next("lemma:"):
				t.Lemma = p.value()
			case p.next("pos:"):
				t.Tag = p.value()
			default:
				p.value()
			}
		}
		p.need("]")
	}
	p.need(")")
	if len(more) >= 2 {
		t.Lemma, t.Tag = more[0], more[1]
	}
	t.Word, t.Lemma = splitTildes(t.Word), splitTildes(t.Lemma)
	return t
}

// splitTildes keeps a tilde that joins nothing, as in ~5.
func splitTildes(word string) string {
	if strings.HasPrefix(word, "~") || strings.HasSuffix(word, "~") {
		return word
	}
	return strings.ReplaceAll(word, "~", " ")
}

// value reads an argument. It gives an atom without its quotes, and anything else as it is written.
func (p *prolog) value() string {
	if p.next("'") {
		return p.quoted()
	}
	start := p.rest
	for open := 0; ; {
		p.until("'()[],")
		if p.rest == "" || open == 0 && strings.IndexByte(")],", p.rest[0]) >= 0 {
			break
		}
		sign := p.rest[0]
		switch p.rest = p.rest[1:]; sign {
		case '\'':
			p.quoted()
		case '(', '[':
			open++
		case ')', ']':
			if open--; open == 0 {
				return start[:len(start)-len(p.rest)]
			}
		}
	}
	return strings.TrimRight(start[:len(start)-len(p.rest)], space)
}

// quoted reads on from an opening quote.
func (p *prolog) quoted() string {
	var atom strings.Builder
	for {
		part := p.until("'\\\r\n")
		switch {
		case p.take("''"), p.take(`\'`):
			part += "'"
		case p.take(`\"`):
			part += `"`
		case p.take(`\\`), p.take(`\`):
			part += `\`
		case p.take("'"):
			if atom.Len() == 0 {
				return part
			}
			return atom.String() + part
		default:
			p.stop(malformed(p.line(), "a quote is not closed on its line"))
			return ""
		}
		atom.WriteString(part)
	}
}
