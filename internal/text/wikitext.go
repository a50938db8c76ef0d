package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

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

// tokenLists is a list of sentences in the early layout, and one list with markers in the current one.
type tokenLists [][]string

func (l *tokenLists) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*[][]string)(l)) // null, or an error
	}
	_, err := decoder.ReadToken()
	*l = tokenLists{nil}
	for err == nil && decoder.PeekKind() != ']' {
		if decoder.PeekKind() == '"' {
			var word jsontext.Token
			word, err = decoder.ReadToken()
			(*l)[len(*l)-1] = append((*l)[len(*l)-1], word.String())
		} else {
			*l = append(*l, nil)
			err = json.UnmarshalDecode(decoder, &(*l)[len(*l)-1])
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func (r *Reader) addWikiText(origin quote, d *document) error {
	count := 0
	for _, list := range d.Tokens {
		count += len(list)
	}
	mentions := make([]annotated, len(d.Annotations))
	for i, a := range d.Annotations {
		id := facts.Clean(a.ID)
		if id == "" {
			return errors.New(`an annotation has no "id"`)
		}
		if !isSpan(a.Span, count) {
			return badSpan(id, a.Span, count)
		}
		if len(a.Relations) != len(a.Parents) {
			return fmt.Errorf(`"relation" and "parent_id" of %.80q differ in length`, id)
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
	for _, list := range d.Tokens {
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
