// Package xmltree reads XML a record at a time, as elements that know their lines.
package xmltree

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// The limits of a file's depth, and of the elements in one record.
const (
	deepest      = 2100
	mostElements = 1 << 20
)

// Element is an XML element, without its namespace.
type Element struct {
	Name     string
	Line     int
	Children []*Element
	text     []byte
	attrs    []xml.Attr
}

// Attr is the value of an attribute, or empty.
func (e *Element) Attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// Text is the element's own text, with each run of spaces made one.
func (e *Element) Text() string { return strings.Join(strings.Fields(string(e.text)), " ") }

// All yields the children that have a name.
func (e *Element) All(name string) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for _, child := range e.Children {
			if child.Name == name && !yield(child) {
				return
			}
		}
	}
}

// IsXML reports that a text starts as XML does.
func IsXML(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

// Root is the name of the first element, or empty if there is none.
func Root(text string) string {
	for decoder := newDecoder(text); IsXML(text); {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
	return ""
}

// newDecoder ignores the encoding that a file declares, as its text is UTF-8 by now. It never opens a DTD.
func newDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder
}

// Walk visits each element named in records with all that it holds, and each element outside those with only its
// attributes. An error from visit that has no line gets the element's.
func Walk(text string, visit func(*Element) *facts.Error, records ...string) *facts.Error {
	decoder := newDecoder(text)
	var open []*Element // of the record being read
	for line, offset, depth, elements := 1, 0, 0, 0; ; {
		// The decoder's own count knows no CR line ends. A token never ends between CR and LF.
		line += facts.CountLineEnds(text[offset:decoder.InputOffset()])
		offset = int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return notXML(err, line+facts.CountLineEnds(strings.TrimRight(text[offset:decoder.InputOffset()], "\r\n")))
		}
		var ready *Element
		switch token := token.(type) {
		case xml.StartElement:
			e := &Element{Name: token.Name.Local, Line: line, attrs: token.Attr}
			if depth, elements = depth+1, elements+1; depth > deepest || elements > mostElements {
				problem := fmt.Sprintf("the XML is more than %d levels deep, or has more than %d elements in one record", deepest, mostElements)
				return &facts.Error{Line: line, Problem: problem, Advice: "split the sentence"}
			}
			if n := len(open); n > 0 {
				open[n-1].Children = append(open[n-1].Children, e)
			}
			if len(open) > 0 || slices.Contains(records, e.Name) {
				open = append(open, e)
			} else {
				ready = e
			}
		case xml.CharData:
			if n := len(open); n > 0 {
				open[n-1].text = append(open[n-1].text, token...)
			}
		case xml.EndElement:
			if depth--; len(open) == 1 {
				ready = open[0]
			}
			open = open[:max(len(open)-1, 0)]
		}
		if ready == nil {
			continue
		}
		elements = 0
		if err := visit(ready); err != nil {
			if err.Line == 0 {
				err.Line = ready.Line
			}
			return err
		}
	}
}

func notXML(err error, line int) *facts.Error {
	problem := err.Error()
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		problem = syntax.Msg
	}
	return &facts.Error{
		Line:    line,
		Problem: fmt.Sprintf("the XML is broken: %.120s", problem),
		Advice:  "check that the file is whole, and write & as &amp; and < as &lt;",
	}
}
