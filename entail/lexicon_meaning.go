package entail

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/lexicon"
)

const relationChoices = "synonym, hypernym, hyponym, antonym or derived"

// meaningOf is what a user's relation is said to mean, or else what it is named after.
func meaningOf(name string, meanings map[string]string) (r Relation, found bool, err error) {
	meant, given := meanings[name]
	if !given {
		meant = name
	}
	if r, found = lexicon.RelationNamed(meant); given && !found {
		err = fmt.Errorf("the relation %q cannot mean %q; use %s", name, meant, relationChoices)
	}
	return r, found, err
}

func askMeaning(name string) string {
	return fmt.Sprintf("say what it means, as in --meaning %q", name+"=hypernym")
}

// checkMeant finds a meaning that is for none of the relations.
func checkMeant(meanings map[string]string, relations []string, owner string) error {
	var names graph.Names
	for _, name := range relations {
		names.Add(name)
	}
	for _, name := range slices.Sorted(maps.Keys(meanings)) {
		if _, found := names.ID(name); !found {
			return fmt.Errorf("%s has no relation %q%s", owner, name, graph.DidYouMean(names.Nearest(name, 3)))
		}
	}
	return nil
}
