package lacuna

import (
	"slices"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
)

// tags is some words for each entity or relation, such as its names or its types, in the order given.
type tags struct {
	words  graph.Names
	starts []int64 // of each id's in list, and then their number
	list   []int32
}

// newTags takes rows of an id and a word, and leaves out those whose id is unknown. With none left it gives nil.
func newTags(ids *graph.Names, rows [][2]string) *tags {
	t, each := &tags{starts: []int64{0}}, make([][]int32, ids.Len())
	for _, row := range rows {
		id, known := ids.ID(facts.Clean(row[0]))
		if word := facts.Clean(row[1]); known && word != "" {
			if number := t.words.Add(word); !slices.Contains(each[id], number) {
				each[id] = append(each[id], number)
			}
		}
	}
	for _, own := range each {
		t.list = append(t.list, own...)
		t.starts = append(t.starts, int64(len(t.list)))
	}
	if len(t.list) == 0 {
		return nil
	}
	return t
}

// of is an id's words.
func (t *tags) of(id int32) (words []string) {
	if t == nil || int(id)+1 >= len(t.starts) {
		return nil
	}
	for _, word := range t.list[t.starts[id]:t.starts[id+1]] {
		words = append(words, t.words.Name(word))
	}
	return words
}

// bearers is the ids that have a word.
func (t *tags) bearers(word string) (ids []int32) {
	number, known := t.words.ID(word)
	for id := 0; known && id+1 < len(t.starts); id++ {
		if slices.Contains(t.list[t.starts[id]:t.starts[id+1]], number) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

func (t *tags) fields(name string) []field {
	return append(bindNames(name+".words", &t.words), bind(name+".starts", &t.starts), bind(name+".list", &t.list))
}
