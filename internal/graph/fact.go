// Package graph holds facts as numbers: names to ids, adjacency and splits.
package graph

// Fact is a head, a relation and a tail, as ids.
type Fact struct{ Head, Relation, Tail int32 }

// List is facts in the order they were given, repeats included, with the names behind their ids.
type List struct {
	Entities, Relations Names
	Facts               []Fact
}

// Add appends a fact, giving ids to its new names.
func (l *List) Add(head, relation, tail string) {
	l.Facts = append(withRoom(l.Facts, 1), Fact{l.Entities.Add(head), l.Relations.Add(relation), l.Entities.Add(tail)})
}

// Filler is a faster way to add many facts to a list. A fact counts in the list's length at once, but has its head
// and tail only after Flush.
type Filler struct {
	*List
	waiting Names // two for each fact, with repeats and no slots
	ids     []int32
}

// Add appends a fact.
func (f *Filler) Add(head, relation, tail string) {
	f.Facts = append(withRoom(f.Facts, 1), Fact{Relation: f.Relations.Add(relation)})
	f.waiting.push(head)
	if f.waiting.push(tail); f.waiting.Len() == block {
		f.Flush()
	}
}

// Flush completes the facts that were added.
func (f *Filler) Flush() {
	f.ids = f.Entities.AddAll(f.ids[:0], f.waiting.Text, f.waiting.Ends)
	last := f.Facts[len(f.Facts)-len(f.ids)/2:]
	for i := range last {
		last[i].Head, last[i].Tail = f.ids[2*i], f.ids[2*i+1]
	}
	f.waiting.Text, f.waiting.Ends = f.waiting.Text[:0], f.waiting.Ends[:0]
}

// Subset is a list of some of the facts, with only their own names.
func (l *List) Subset(some []Fact) List {
	subset := List{Facts: array[Fact](len(some))}
	entity, relation := renumber(&l.Entities, &subset.Entities), renumber(&l.Relations, &subset.Relations)
	for i, f := range some {
		subset.Facts[i] = Fact{entity(f.Head), relation(f.Relation), entity(f.Tail)}
	}
	return subset
}

// renumber translates ids, and adds each name as it is first met.
func renumber(from, to *Names) func(id int32) int32 {
	ids := array[int32](from.Len()) // each plus 1
	return func(id int32) int32 {
		if ids[id] == 0 {
			ids[id] = to.Add(from.Name(id)) + 1
		}
		return ids[id] - 1
	}
}
