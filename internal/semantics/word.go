package semantics

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/logic"
)

// word is a leaf as templates see it.
type word struct {
	form, lemma, tag string
	category         *ccg.Category
	skipped          bool
}

func wordOf(leaf *ccg.Tree, before []word) word {
	spell := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), " ", "_") }
	w := word{form: spell(leaf.Token.Word), tag: leaf.Token.Tag, category: leaf.Category}
	w.lemma = cmp.Or(spell(leaf.Token.Lemma), w.form)
	if digits, isNumber := number(w.form); isNumber && (w.form != "one" || w.tag == "CD" || leaf.Category.Slash != 0) {
		w.lemma, w.tag = digits, "CD"
	}
	if factor := factors[w.form]; factor > 0 {
		times := 1.0
		if n := len(before); n > 0 && before[n-1].tag == "CD" {
			times, _ = strconv.ParseFloat(before[n-1].lemma, 64)
		}
		w.lemma, w.tag = strconv.FormatFloat(math.Round(times*factor), 'f', 0, 64), "CD"
	}
	return w
}

// gives reports that the word has a category, at once or with some of its arguments.
func (w *word) gives(pattern *ccg.Category) bool {
	for c := w.category; c != nil; c = c.Result {
		if fits(pattern, c) {
			return true
		}
	}
	return false
}

// fill puts the word's constant for $, and its lemma for the $ at the end of a longer name.
func (w *word) fill(constant *logic.Term) *logic.Term {
	switch prefix, found := strings.CutSuffix(constant.Name, "$"); {
	case !found:
		return constant
	case prefix == "":
		return logic.Constant(logic.Word(w.lemma), "")
	default:
		return logic.Constant(prefix+logic.WordOf(logic.Word(w.lemma)), "")
	}
}

var (
	units = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen", "fourteen",
		"fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	factors = map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	tens    = []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
)

// number is the digits of a whole number below a hundred in words, or of any in figures.
func number(form string) (digits string, isNumber bool) {
	if form != "" && form[0] >= '0' && form[0] <= '9' {
		digits = strings.ReplaceAll(form, ",", "")
		return digits, strings.Trim(digits, "0123456789") == ""
	}
	first, second, compound := strings.Cut(form, "-")
	ten, unit := slices.Index(tens, first), slices.Index(units[:10], second)
	switch {
	case ten >= 0 && (!compound || unit > 0):
		return strconv.Itoa(20 + 10*ten + max(unit, 0)), true
	case slices.Contains(units, form):
		return strconv.Itoa(slices.Index(units, form)), true
	}
	return "", false
}
