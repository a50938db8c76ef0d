package gold

import (
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
)

// Category is the one that the parser should give a word that has another in a treebank. Treebanks write some
// things in two ways with one meaning: a modifier with or without the feature of what it modifies, a number as N[num]
// or N, and a punctuation mark as itself or as a modifier.
func Category(word string, c *ccg.Category) *ccg.Category {
	if c == nil {
		return nil
	}
	isMark := strings.Trim(word, `.,;:!?"'()[]-“”‘’`) == ""
	if isMark && (c.IsModifier() || c.IsPunctuation() || c.Atom == "conj") {
		return &ccg.Category{Atom: mark(word, c)}
	}
	if c.Slash != 0 && c.Argument.Atom == "NP" && c.Result.IsModifier() && c.Result.Result.Feature == "dcl" {
		return c // a verb after what is said
	}
	return plain(c)
}

func mark(word string, c *ccg.Category) string {
	switch {
	case strings.Trim(word, ".!?") == "":
		return "."
	case !strings.ContainsAny(word, `"'()[]“”‘’`):
		return ","
	case strings.ContainsAny(word, "(["), c.Slash == '/', c.Atom == "LRB", c.Atom == "LQU":
		return "LRB"
	}
	return "RRB"
}

func plain(c *ccg.Category) *ccg.Category {
	switch target := c.Target(); {
	case c.Feature == "num":
		return c.Bare()
	case c.Slash == 0:
		return c
	case c.IsModifier() && target.Atom == "S" && target.Feature != "adj" && !takesVerb(c):
		return c.Bare()
	}
	return &ccg.Category{Slash: c.Slash, Result: plain(c.Result), Argument: plain(c.Argument)}
}

// takesVerb reports that what looks like a modifier is a verb, as in "help carry" and "do go".
func takesVerb(c *ccg.Category) bool {
	feature := c.Target().Feature
	return c.Slash == '/' && c.Result.Slash == '\\' && c.Result.Result.Slash == 0 && (feature == "b" || feature == "ng")
}

// existential gives "there is a dog barking" one analysis, in which the participle modifies the noun.
func existential(verb *ccg.Category) *ccg.Category {
	if verb.Target().Feature == "dcl" && verb.Matches(ccg.MustCategory(`((S[dcl]\NP)/(S[ng]\NP))/NP`)) {
		return ccg.MustCategory(`(S[dcl]\NP[thr])/NP`)
	}
	return verb
}

// partCategories gives categories to the words of a token that has several, and reports whether they are sure enough
// to learn from.
func partCategories(parts []string, whole *ccg.Category) (categories []*ccg.Category, sure bool) {
	if whole == nil || len(parts) == 1 {
		return append(make([]*ccg.Category, len(parts)-1), whole), true
	}
	noun, prepositional := &ccg.Category{Atom: "N"}, &ccg.Category{Atom: "PP"}
	last := parts[len(parts)-1]
	if len(parts) == 2 && isFunctionWord(last) && whole.Slash == '/' && whole.Argument.Atom == "NP" { // out of, next to
		return []*ccg.Category{forward(whole.Result, prepositional), forward(prepositional, whole.Argument)}, true
	}
	modified := whole
	if whole.Target().Atom == "N" && whole.Slash != '\\' && (whole.Slash == 0 || whole.Result.Slash == 0) {
		modified, sure = noun, true
	}
	for _, part := range parts[:len(parts)-1] {
		categories, sure = append(categories, forward(modified, modified)), sure && !isFunctionWord(part)
	}
	return append(categories, whole), sure && !isFunctionWord(last)
}

func forward(result, argument *ccg.Category) *ccg.Category {
	return &ccg.Category{Slash: '/', Result: result, Argument: argument}
}

func isFunctionWord(word string) bool {
	return strings.Contains(" a an the and or of to in on at for from with by as than 's ", " "+strings.ToLower(word)+" ")
}
