package text

import "strings"

// trait is a set of things known about an English word.
type trait uint8

const (
	functionWord        trait = 1 << iota // hardly ever a name, and a capital on it starts a sentence
	connective                            // no sentence ends with it
	title                                 // stands before a name
	leadingAbbreviation                   // its full stop never ends a sentence
	abbreviation                          // its full stop may also end a sentence
)

var traits = func() map[string]trait {
	words := map[string]trait{}
	for kind, list := range map[trait]string{
		functionWord | connective: `a an the of in on at to by for from with as and or but nor than into onto between
			during its their his our your my whose`,
		functionWord: `i me we us you he him she her it they them this that these those there here who whom what which
			when where why how am is are was were be been being has have had do does did will would shall should can
			could may might must not no yes so if then also all any some each both many most more much other such one
			only just now later after before since until while although though because however about above below over
			under up down out off near today yet still even`,
		title | leadingAbbreviation: `mr mrs ms dr prof rev gen col lt sgt capt maj adm sen rep gov pres hon fr`,
		title: `miss sir dame lord lady doctor professor president senator governor minister chancellor mayor judge
			general captain colonel admiral bishop coach director`,
		leadingAbbreviation: `st mt ft vs cf viz approx ca`,
		abbreviation: `inc ltd co corp bros jr sr etc al no nos vol vols pp fig figs eq ed eds dept univ est ave blvd rd
			jan feb mar apr jun jul aug sep sept oct nov dec ph op ch sec lit pop sq`,
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] |= kind
		}
	}
	return words
}()

// has reports whether there is a token i, and it has any of some traits.
func (t *tokenised) has(i int, some trait) bool {
	return 0 <= i && i < len(t.tokens) && traits[string(t.form(i))]&some != 0
}

// class is that of token i, or space when there is none.
func (t *tokenised) class(i int) class {
	if i < 0 || i >= len(t.tokens) {
		return space
	}
	return t.tokens[i].class
}
