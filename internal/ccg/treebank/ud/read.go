// Package ud turns English Universal Dependencies trees into CCG derivations in the Parallel Meaning Bank's style.
package ud

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Sentence is a dependency tree. Converting it uses it up.
type Sentence struct {
	words []*word
	root  *word
}

// Read reads the text of a CoNLL-U file.
func Read(text, name string) ([]*Sentence, error) {
	var sentences []*Sentence
	var rows [][]string
	number := 0
	for line := range strings.Lines(text + "\n\n") {
		number++
		line = strings.TrimRight(line, "\r\n")
		switch cells := strings.Split(line, "\t"); {
		case line == "" && len(rows) > 0:
			sentence := newSentence(rows)
			if sentence == nil {
				return nil, fmt.Errorf("%s:%d: the heads of the sentence above do not form a tree", name, number)
			}
			sentences, rows = append(sentences, sentence), nil
		case line == "" || line[0] == '#':
		case len(cells) != 10:
			return nil, fmt.Errorf("%s:%d: found %d columns, but CoNLL-U has 10", name, number, len(cells))
		case !strings.ContainsAny(cells[0], "-."): // neither a range of words nor an elided one
			rows = append(rows, cells)
		}
	}
	return sentences, nil
}

func newSentence(rows [][]string) *Sentence {
	words := make([]*word, len(rows)+1) // word 0 is the nil above the root
	for i, row := range rows {
		w := &word{Word: row[1], Lemma: strings.ToLower(row[2]), Tag: row[4], position: i, class: row[3], features: row[5]}
		w.relation, w.subtype, _ = strings.Cut(row[7], ":")
		w.spaceAfter = !strings.Contains(row[9], "SpaceAfter=No")
		if w.Lemma == "_" {
			w.Lemma = strings.ToLower(w.Word)
		}
		words[i+1] = w
	}
	for i, row := range rows {
		head, err := strconv.Atoi(row[6])
		if err != nil || head < 0 || head > len(rows) {
			return nil
		}
		words[i+1].head = words[head]
		for edge := range strings.SplitSeq(row[8], "|") {
			if verb, err := strconv.Atoi(strings.TrimSuffix(edge, ":obj")); err == nil && verb > i+1 && verb <= len(rows) {
				words[i+1].objectOf = words[verb]
			}
		}
	}
	s := &Sentence{words: words[1:]}
	if !s.isTree() {
		return nil
	}
	s.joinHyphens()
	s.link()
	return s
}

func (s *Sentence) isTree() bool {
	roots := 0
	for _, w := range s.words {
		if w.head == nil {
			roots++
		}
		if w.depth(len(s.words)) == len(s.words) {
			return false
		}
	}
	return roots == 1
}

func (w *word) depth(limit int) int {
	depth := 0
	for ; w.head != nil && depth < limit; w = w.head {
		depth++
	}
	return depth
}

// joinHyphens makes one token of "four", "-" and "legged", which takes the place of the highest of them.
func (s *Sentence) joinHyphens() {
	for i := 1; i+1 < len(s.words); i++ {
		parts := s.words[i-1 : i+2]
		before, after := parts[0], parts[2]
		if parts[1].Word != "-" || before.spaceAfter || parts[1].spaceAfter || before.class == "PUNCT" || after.class == "PUNCT" {
			continue
		}
		top := slices.MinFunc([]*word{after, before, parts[1]}, func(a, b *word) int { return a.depth(len(s.words)) - b.depth(len(s.words)) })
		top.Word, top.Lemma = before.Word+"-"+after.Word, strings.ToLower(before.Word)+"-"+after.Lemma
		top.spaceAfter = after.spaceAfter
		if top.is("amod") {
			top.class, top.Tag, top.Lemma = "ADJ", "JJ", strings.ToLower(top.Word)
		}
		for _, w := range s.words {
			if w != top && slices.Contains(parts, w.head) {
				w.head = top
			}
		}
		s.words = slices.Replace(s.words, i-1, i+2, top)
		i--
	}
}

func (s *Sentence) link() {
	for i, w := range s.words {
		w.position = i
		switch {
		case w.head == nil:
			s.root = w
		case !w.is("punct"):
			w.head.kids = append(w.head.kids, w)
		}
	}
}
