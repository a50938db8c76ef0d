package facts

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"
)

// jsonRecords is JSON lines, or one array of the same rows. A row is an object or an array.
type jsonRecords struct {
	*records
	text    strings.Reader
	decoder jsontext.Decoder
	members []member // of the last row
}

// member is a value of a row. In an array, its name is its number from 1.
type member struct {
	name, text string
	kind       jsontext.Kind
}

const jsonAdvice = `give one object a line, such as {"head": "a", "relation": "r", "tail": "b"}`

func (t *records) readJSON(src *Source) *Error {
	j := &jsonRecords{records: t}
	text, err := src.skipAny(jsonSpace)
	inside := strings.TrimLeft(strings.TrimPrefix(text, "["), jsonSpace)
	enclosed := strings.HasPrefix(text, "[") && strings.IndexAny(inside, "{[]") == 0
	between := jsonSpace + "\ufeff" // which joining files leaves behind
	if enclosed {
		src.Skip(1)
		between += ","
	}
	for err == nil {
		switch text, err = src.skipAny(between); {
		case err != nil, text == "" && !enclosed:
			return err
		case text == "":
			return &Error{Line: src.line, Problem: "the array is not closed", Advice: "check that the file is whole"}
		case enclosed && text[0] == ']':
			src.Skip(1)
			between, enclosed = jsonSpace, false
		default:
			var size int
			if size, err = j.add(text, src.line); err != nil {
				err.Line = src.line
			}
			src.Skip(size)
		}
	}
	return err
}

const jsonSpace = " \t\r\n"

// skipAny moves past some characters, and peeks.
func (s *Source) skipAny(characters string) (string, *Error) {
	for {
		text, err := s.Peek()
		size := len(text) - len(strings.TrimLeft(text, characters))
		if size == 0 {
			return text, err
		}
		s.Skip(size)
	}
}

// add takes the row at the start of text.
func (j *jsonRecords) add(text string, line int) (size int, _ *Error) {
	if text[0] != '{' && text[0] != '[' {
		return 0, &Error{Problem: excerpt(FirstLine(text)) + " is not a row of JSON", Advice: jsonAdvice}
	}
	if err := j.split(text); errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, &Error{Problem: "the row is not closed, within 1 MiB", Advice: jsonAdvice}
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return 0, &Error{Problem: "this is not JSON: " + syntax.Err.Error(), Advice: jsonAdvice}
	} else if err != nil {
		return 0, unreadable(err)
	}
	size = int(j.decoder.InputOffset())
	if j.fields == nil {
		if isHeader, err := j.findFields(text[0] == '['); isHeader || err != nil {
			return size, err
		}
	}
	if text[0] == '[' && len(j.members) != len(j.fields) {
		return 0, &Error{Problem: "the row has " + countCells(len(j.members)) + ", not " + strconv.Itoa(len(j.fields)), Advice: jsonAdvice}
	}
	var cells [4]string
	for i, column := range j.wanted {
		if text[0] == '{' {
			name := j.fields[column]
			column = slices.IndexFunc(j.members, func(m member) bool { return m.name == name })
		}
		switch {
		case column < 0:
			return 0, j.badCell(i, "missing", "give every row the keys of the first")
		case j.members[column].kind == 'n':
			return 0, j.badCell(i, "null", fillAdvice)
		case j.members[column].kind == '{' || j.members[column].kind == '[':
			return 0, j.badCell(i, "an object or a list", "give one string or number, and a row for each fact")
		}
		cells[i] = j.members[column].text
	}
	return size, j.addRecord(cells[:len(j.wanted)], line)
}

// findFields looks at the first row. An array may be a header.
func (j *jsonRecords) findFields(isArray bool) (header bool, _ *Error) {
	var names, values []string
	for _, m := range j.members {
		names, values = append(names, m.name), append(values, m.text)
	}
	if slices.Contains(names, "@context") || slices.Contains(names, "@id") || slices.Contains(names, "@graph") {
		return false, &Error{Problem: "this is JSON-LD", Advice: "convert it to Turtle or N-Triples"}
	}
	if isArray && (j.opt.Header == HasHeader || j.opt.Header == DetectHeader && isHeader(values, chosenColumns(j.opt.Columns).names())) {
		return true, j.setFields(values)
	}
	return false, j.setFields(names)
}

// split keeps numbers as they are written, since 7 and 7.0 may be two names.
func (j *jsonRecords) split(text string) error {
	j.text.Reset(text)
	d := &j.decoder
	d.Reset(&j.text)
	j.members = j.members[:0]
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' && d.PeekKind() != ']' {
		name := member{text: strconv.Itoa(len(j.members) + 1)}
		if text[0] == '{' {
			if name, err = j.next(text); err != nil {
				return err
			}
		}
		var m member
		m, err = j.next(text)
		j.members = append(j.members, member{name.text, m.text, m.kind})
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// next reads a value, and gives a part of text where it can.
func (j *jsonRecords) next(text string) (m member, _ error) {
	value, err := j.decoder.ReadValue()
	if err != nil {
		return m, err
	}
	end := int(j.decoder.InputOffset())
	if m.kind, m.text = value.Kind(), text[end-len(value):end]; m.kind != '"' {
		return m, nil
	}
	if m.text = m.text[1 : len(m.text)-1]; strings.Contains(m.text, `\`) {
		value, err = jsontext.AppendUnquote(nil, value)
		m.text = string(value)
	}
	return m, err
}
