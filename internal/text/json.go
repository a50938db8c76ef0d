package text

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/lacuna/lacuna/internal/facts"
)

// document has the fields of both layouts of Linked WikiText-2.
type document struct {
	Title       string          `json:"title"`
	Tokens      json.RawMessage `json:"tokens"`
	Annotations []annotation    `json:"annotations"`
}

func (r *Reader) readJSON(in *input) error {
	decoder := json.NewDecoder(in)
	for line := 1; ; line++ {
		var d document
		var flat []string
		var nested [][]string
		err := decoder.Decode(&d)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && json.Unmarshal(d.Tokens, &flat) != nil {
			flat, err = nil, json.Unmarshal(d.Tokens, &nested)
		}
		if err == nil {
			err = r.addWikiText(quote{file: in.name, title: d.Title, line: line}, append(nested, flat), d.Annotations)
		}
		if err != nil {
			return &facts.Error{Line: line, Problem: err.Error()}
		}
	}
}
