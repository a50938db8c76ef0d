package problems

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/facts"
)

// longestRecord is the limit in bytes of a line or a JSON object, as it is of a row.
const longestRecord = 1 << 20

// columns says where a record has each part of a problem, or has -1.
type columns struct{ id, premise, hypothesis, label, group int }

// findColumns goes by the names in a header or a JSON object. Where several could do, the earlier in its list wins.
func findColumns(names []string) (_ columns, found bool) {
	bare := make([]string, len(names))
	for i, name := range names {
		bare[i] = bareName(name)
	}
	first := func(choices ...string) int {
		for _, choice := range choices {
			if i := slices.Index(bare, choice); i >= 0 {
				return i
			}
		}
		return -1
	}
	c := columns{
		id:         first("pairid", "id", "problemid", "uid", "idx", "index"),
		premise:    first("premise", "premises", "sentence1", "sentencea", "text"),
		hypothesis: first("hypothesis", "sentence2", "sentenceb", "conclusion"),
		label:      first("goldlabel", "entailmentjudgment", "entailmentjudgement", "entailmentlabel", "gold", "label", "answer"),
		group:      first("genre", "group", "section"),
	}
	return c, c.premise >= 0 && c.hypothesis >= 0
}

// bareName makes sentence_A and "Sentence A" one name.
func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// problem makes a problem of a record. Its cells are copied, or each would keep a whole window of the file alive.
func (c columns) problem(cells []string, line int) (Problem, *facts.Error) {
	gold, err := readLabel(cellAt(cells, c.label))
	cell := func(i int) string { return strings.Clone(cellAt(cells, i)) }
	return Problem{
		ID: cell(c.id), Line: line, Gold: gold, Group: cell(c.group),
		Premises: []Sentence{{Text: cell(c.premise)}}, Hypothesis: Sentence{Text: cell(c.hypothesis)},
	}, err
}

func cellAt(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}

// readLabel gives the gold answer that a label means. The numbers are those of Hugging Face's data sets.
func readLabel(label string) (string, *facts.Error) {
	switch strings.TrimSuffix(strings.ToLower(strings.TrimSpace(label)), ".0") {
	case "yes", "entailment", "entails", "0":
		return "yes", nil
	case "no", "contradiction", "2":
		return "no", nil
	case "unknown", "neutral", "1":
		return "unknown", nil
	case "non-entailment", "not_entailment":
		return NotYes, nil
	case "", "-", "undef", "-1", "hidden":
		return "", nil
	}
	return "", &facts.Error{
		Problem: fmt.Sprintf("%.40q is not a label", label),
		Advice:  `use entailment, contradiction and neutral, or yes, no and unknown, and "-" where there is none`,
	}
}
