package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// The tokens that Linked WikiText-2 puts before a document and after each sentence.
const (
	startMarker = "@@START@@"
	endMarker   = "@@END@@"
)

// annotation is a mention in Linked WikiText-2, with the facts that tie it to earlier ones.
type annotation struct {
	ID        string   `json:"id"`
	Span      []int    `json:"span"`
	Relations []string `json:"relation"`
	Parents   []string `json:"parent_id"`
}

// addWikiText takes tokens in lists, each of which ends a sentence, as does a marker. Spans count through them all.
func (r *Reader) addWikiText(origin quote, lists [][]string, annotations []annotation) error {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	mentions := make([]annotated, len(annotations))
	for i, a := range annotations {
		id := facts.Clean(a.ID)
		if id == "" {
			return errors.New(`an annotation has no "id"`)
		}
		if !isSpan(a.Span, count) {
			return fmt.Errorf("the span %v of %q is not a [start, end) within the document's %d tokens", a.Span, id, count)
		}
		if len(a.Relations) != len(a.Parents) {
			return fmt.Errorf(`"relation" and "parent_id" of %q differ in length`, id)
		}
		mentions[i] = annotated{id, a.Span[0], a.Span[1]}
		for j, relation := range a.Relations {
			if inverse, ok := strings.CutPrefix(relation, "R:"); ok {
				r.addFact(id, inverse, a.Parents[j])
			} else if !strings.HasPrefix(relation, "@@") {
				r.addFact(a.Parents[j], relation, id)
			}
		}
	}
	var sentences [][]string
	for _, list := range lists {
		for len(list) > 0 {
			size := slices.Index(list, endMarker) + 1
			if size == 0 {
				size = len(list)
			}
			sentences, list = append(sentences, list[:size]), list[size:]
		}
	}
	r.addAnnotated(origin, sentences, mentions)
	return nil
}
