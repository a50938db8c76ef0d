package problems

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/lacuna/lacuna/internal/facts"
)

const jsonAdvice = `give an object for each problem, with "premise" and "hypothesis", or "sentence1" and "sentence2"`

func isJSON(start string) bool {
	return strings.HasPrefix(strings.TrimLeft(start, " \t\r\n["), "{")
}

// readJSON reads objects that follow one another, or are in an array, one at a time.
func readJSON(source *facts.Source) (problems []Problem, _ *facts.Error) {
	var decoder jsontext.Decoder
	for openArrays := 0; ; {
		text, err := source.Peek()
		between := text[:len(text)-len(strings.TrimLeft(text, " \t\r\n\ufeff,[]"))]
		switch {
		case err != nil:
			return nil, err
		case text == "" && openArrays != 0:
			return nil, &facts.Error{Line: source.Line(), Problem: "the JSON array is not closed", Advice: "check that the file is whole"}
		case text == "":
			return problems, nil
		case between != "":
			openArrays += strings.Count(between, "[") - strings.Count(between, "]")
			source.Skip(len(between))
			continue
		}
		// Python writes half a surrogate pair without complaint. The source has checked the bytes themselves.
		decoder.Reset(strings.NewReader(text), jsontext.AllowInvalidUTF8(true))
		names, values, broken := readObject(&decoder)
		if errors.Is(broken, io.ErrUnexpectedEOF) && len(text) > longestRecord {
			return nil, &facts.Error{Line: source.Line(), Problem: "the JSON object is longer than 1 MiB", Advice: jsonAdvice}
		} else if broken != nil {
			return nil, &facts.Error{Line: source.Line(), Problem: "the JSON is broken: " + cause(broken), Advice: jsonAdvice}
		}
		p, err := jsonProblem(names, values, source.Line())
		if err != nil {
			err.Line = source.Line()
			return nil, err
		}
		problems = append(problems, p)
		source.Skip(int(decoder.InputOffset()))
	}
}

// cause leaves out the offset, which counts from the object and not from the file.
func cause(err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = syntax.Err
	}
	return err.Error()
}

func readObject(decoder *jsontext.Decoder) (names []string, values []jsontext.Value, _ error) {
	if open, err := decoder.ReadToken(); err != nil {
		return nil, nil, err
	} else if open.Kind() != '{' {
		return nil, nil, errors.New("this is not an object")
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() == '}' {
			return names, values, err
		}
		names = append(names, name.String())
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, nil, err
		}
		values = append(values, value.Clone())
	}
}

func jsonProblem(names []string, values []jsontext.Value, line int) (Problem, *facts.Error) {
	c, found := findColumns(names)
	if !found {
		return Problem{}, &facts.Error{Problem: "the object lacks a premise or a hypothesis", Advice: jsonAdvice}
	}
	var premises []string
	several := values[c.premise].Kind() == '[' && json.Unmarshal(values[c.premise], &premises) == nil
	cells := make([]string, len(values))
	for _, i := range []int{c.id, c.premise, c.hypothesis, c.label, c.group} {
		if i < 0 || several && i == c.premise {
			continue
		}
		switch values[i].Kind() {
		case 'n':
		case '"':
			text, _ := jsontext.AppendUnquote(nil, values[i]) // which mends a broken surrogate as it reports it
			cells[i] = facts.Clean(string(text))
		case '[', '{':
			return Problem{}, &facts.Error{Problem: fmt.Sprintf("%.40q is not text", names[i]), Advice: jsonAdvice}
		default:
			cells[i] = string(values[i])
		}
	}
	p, err := c.problem(cells, line)
	if several {
		p.Premises = nil
		for _, premise := range premises {
			p.Premises = append(p.Premises, Sentence{Text: facts.Clean(premise)})
		}
	}
	return p, err
}
