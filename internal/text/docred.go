package text

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lacuna/lacuna/internal/facts"
)

// vertex is a mention in DocRED.
type vertex struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Sentence int    `json:"sent_id"`
	Span     []int  `json:"pos"`
}

// label is a fact in DocRED, between places in the list of entities.
type label struct {
	Head     int    `json:"h"`
	Tail     int    `json:"t"`
	Relation string `json:"r"`
}

func (r *Reader) addDocRED(origin quote, d *document) error {
	offsets := make([]int, len(d.Sentences)+1)
	for i, words := range d.Sentences {
		offsets[i+1] = offsets[i] + len(words)
	}
	var mentions []annotated
	entities := make([]string, len(d.Vertices))
	for i, vertices := range d.Vertices {
		for j, v := range vertices {
			if v.Sentence < 0 || v.Sentence >= len(d.Sentences) {
				return fmt.Errorf("%.80q is in sentence %d, counting from 0, but there are %d", v.Name, v.Sentence, len(d.Sentences))
			}
			words := d.Sentences[v.Sentence]
			if !isSpan(v.Span, len(words)) {
				return badSpan(v.Name, v.Span, len(words))
			}
			if v.Name == "" {
				vertices[j].Name = strings.Join(words[v.Span[0]:v.Span[1]], " ")
			}
		}
		if entities[i] = r.nameEntity(vertices); entities[i] != "" {
			for _, v := range vertices {
				mentions = append(mentions, annotated{entities[i], offsets[v.Sentence] + v.Span[0], offsets[v.Sentence] + v.Span[1]})
			}
		}
	}
	for _, l := range d.Labels {
		if min(l.Head, l.Tail) < 0 || max(l.Head, l.Tail) >= len(entities) {
			return fmt.Errorf("a label joins entities %d and %d, counting from 0, but there are %d", l.Head, l.Tail, len(entities))
		}
		r.addFact(entities[l.Head], l.Relation, entities[l.Tail])
	}
	r.addAnnotated(origin, d.Sentences, mentions)
	return nil
}

// nameEntity finds an entity's name from its mentions, as DocRED has no ids. Dates and numbers get none.
func (r *Reader) nameEntity(vertices []vertex) string {
	if len(vertices) == 0 || vertices[0].Type == "TIME" || vertices[0].Type == "NUM" {
		return ""
	}
	longestFirst := slices.SortedStableFunc(slices.Values(vertices), func(a, b vertex) int {
		return cmp.Compare(utf8.RuneCountInString(b.Name), utf8.RuneCountInString(a.Name))
	})
	l := r.linker()
	for _, v := range longestFirst {
		name := underscored(v.Name)
		if _, ok := l.known.ID(name); ok {
			return name
		}
		for _, spelling := range [2]string{v.Name, name} {
			r.scratch.split(spelling)
			if entity := l.named(&r.finder, &r.scratch); entity >= 0 {
				return l.name(entity)
			}
		}
	}
	return underscored(longestFirst[0].Name)
}

func underscored(mention string) string {
	words := strings.Fields(facts.Clean(mention))
	if len(words) > 1 && strings.EqualFold(words[0], "the") {
		words = words[1:]
	}
	return strings.Join(words, "_")
}
