package lexicon

import (
	"errors"
	"strings"

	"github.com/lacuna/lacuna/internal/facts"
)

// ReadLemmas reads a list with a lemma a line.
func ReadLemmas(path string) (lemmas []string, err error) {
	err = facts.EachLine(path, func(line string) error {
		if strings.Contains(strings.TrimSpace(line), "\t") {
			return errors.New("the line has several columns; give a lemma a line")
		}
		if lemma := LemmaOf(line); lemma != "" {
			lemmas = append(lemmas, lemma)
		}
		return nil
	})
	if err == nil && lemmas == nil {
		err = &facts.Error{File: path, Problem: "there are no lemmas", Advice: "give a lemma a line"}
	}
	return lemmas, err
}

// ReadVerbOcean keeps the relations that Yoshikawa and others do. They were mined from the web and many are wrong,
// so they are only just over the threshold.
func ReadVerbOcean(path string) (Source, error) {
	const advice = `VerbOcean has lines such as "buy [opposite-of] sell :: 12.3"`
	relations := map[string]Relation{"[similar]": Synonym, "[stronger-than]": Synonym, "[opposite-of]": Antonym}
	source := Source{Name: "verbocean", Probability: 0.5}
	err := facts.EachLine(path, func(line string) error {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			return nil
		}
		if len(fields) < 3 || !strings.HasPrefix(fields[1], "[") {
			return errors.New("the line has no relation in brackets; " + advice)
		}
		if relation, kept := relations[fields[1]]; kept {
			source.Triples = append(source.Triples, Triple{Word{LemmaOf(fields[0]), Verb}, relation, Word{LemmaOf(fields[2]), Verb}})
		}
		return nil
	})
	if err == nil && source.Triples == nil {
		err = &facts.Error{File: path, Problem: "there are no similar, stronger or opposite verbs", Advice: advice}
	}
	return source, err
}
