package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/lacuna/lacuna/internal/facts"
)

// maxDocumentBytes bounds memory, as a JSON document is held whole.
const maxDocumentBytes = 16 << 20

// document has the fields of every layout.
type document struct {
	Title string `json:"title"`

	// Linked WikiText-2
	Tokens      tokenLists   `json:"tokens"`
	Annotations []annotation `json:"annotations"`

	// DocRED
	Sentences [][]string `json:"sents"`
	Vertices  [][]vertex `json:"vertexSet"`
	Labels    []label    `json:"labels"`
}

const layoutsAdvice = `give Linked WikiText-2 ("tokens" and "annotations"), DocRED ("sents" and "vertexSet"), or the text itself as a .txt file`

// readJSON reads documents that follow one another, or are in an array, one at a time.
func (r *Reader) readJSON(src *facts.Source, name string) *facts.Error {
	in := &jsonInput{src: src, line: 1}
	// Python writes half a surrogate pair without complaint. The source has checked the bytes themselves.
	decoder := jsontext.NewDecoder(in, jsontext.AllowInvalidUTF8(true))
	for {
		var err error
		if kind, depth := decoder.PeekKind(), decoder.StackDepth(); kind == '[' && depth == 0 || kind == ']' {
			_, err = decoder.ReadToken()
		} else {
			var d document
			if err = json.UnmarshalDecode(decoder, &d); err == nil {
				line := in.firstLine()
				if problem := r.addDocument(&d, quote{file: name, title: d.Title, line: line}); problem != nil {
					problem.Line = line
					return problem
				}
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return in.explain(err)
		}
		in.forget(decoder.InputOffset())
	}
}

func (r *Reader) addDocument(d *document, origin quote) *facts.Error {
	var err error
	switch {
	case d.Tokens != nil && d.Annotations != nil:
		err = r.addWikiText(origin, d)
	case d.Sentences != nil && d.Vertices != nil:
		err = r.addDocRED(origin, d)
	default:
		return &facts.Error{Problem: "the JSON is not in a known layout", Advice: layoutsAdvice}
	}
	if err == nil {
		return nil
	}
	if d.Title != "" { // a whole array is often one line
		err = fmt.Errorf("in %.80q, %w", d.Title, err)
	}
	return &facts.Error{Problem: err.Error(), Advice: "correct the annotation, or delete it"}
}

// jsonInput feeds a decoder, and keeps the text of the current document to find lines in.
type jsonInput struct {
	src    *facts.Source
	kept   []byte
	offset int64 // of kept
	line   int
}

func (in *jsonInput) Read(p []byte) (int, error) {
	if len(in.kept) > maxDocumentBytes {
		return 0, &facts.Error{Line: in.firstLine(), Problem: "the document is longer than 16 MiB", Advice: "split it into several"}
	}
	text, err := in.src.Peek()
	if err != nil {
		return 0, err
	}
	if text == "" {
		return 0, io.EOF
	}
	size := copy(p, text)
	in.src.Skip(size)
	in.kept = append(in.kept, p[:size]...)
	return size, nil
}

// lineAt is the line after size bytes of what is kept.
func (in *jsonInput) lineAt(size int) int {
	return in.line + facts.CountLineEnds(string(in.kept[:max(0, min(size, len(in.kept)))]))
}

// firstLine is where the current document starts.
func (in *jsonInput) firstLine() int {
	return in.lineAt(len(in.kept) - len(bytes.TrimLeft(in.kept, " \t\r\n,")))
}

func (in *jsonInput) forget(offset int64) {
	size := int(offset - in.offset)
	in.line, in.kept, in.offset = in.lineAt(size), in.kept[size:], offset
}

func (in *jsonInput) explain(err error) *facts.Error {
	if problem, ok := errors.AsType[*facts.Error](err); ok {
		return problem
	}
	const advice = "check that the file is whole, and written by a JSON library"
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &facts.Error{Line: in.firstLine(), Problem: "the JSON is cut short", Advice: advice}
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		problem := &facts.Error{Line: in.lineAt(int(e.ByteOffset - in.offset)), Problem: "the JSON is broken: " + e.Err.Error(), Advice: advice}
		if first := in.firstLine(); first < problem.Line {
			problem.Problem += fmt.Sprintf(", in the document that starts on line %d", first)
		}
		return problem
	}
	problem := &facts.Error{Line: in.firstLine(), Problem: "the JSON is not in a known layout", Advice: layoutsAdvice}
	if e, ok := errors.AsType[*json.SemanticError](err); ok && e.JSONPointer != "" {
		problem.Line = in.lineAt(int(e.ByteOffset - in.offset))
		problem.Problem += fmt.Sprintf(": %.80q has the wrong type", e.JSONPointer)
	}
	return problem
}
