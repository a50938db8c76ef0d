package lacuna

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lacuna/lacuna/internal/graph"
)

// warnings is what is suspect about the facts, a sentence for each.
func (c *contents) warnings() []string {
	names := c.shown()
	return slices.Concat(
		bounded(c.leaks(), "such pairs of relations"),
		bounded(nearDuplicates(names.relations, "relations"), "such relations"),
		bounded(nearDuplicates(names.entities, "entities"), "such entities"),
	)
}

func bounded(warnings []string, what string) []string {
	if more := len(warnings) - mostShown; more > 0 {
		return append(warnings[:mostShown], fmt.Sprintf("And %d more %s.", more, what))
	}
	return warnings
}

// overlap is a relation and a link that joins the same two entities.
type overlap struct {
	relation int32
	link     graph.Link
}

func (c *contents) overlaps() map[overlap]int {
	counts, edges := map[overlap]int{}, []graph.Edge(nil)
	for entity := range int32(c.known.Entities()) {
		links, targets := c.known.Edges(entity)
		edges = edges[:0]
		for i, target := range targets {
			if target != entity {
				edges = append(edges, graph.Edge{Entity: entity, Link: links[i], Answer: target})
			}
		}
		slices.SortFunc(edges, func(a, b graph.Edge) int { return cmp.Compare(a.Answer, b.Answer) })
		first := 0 // of the edges to the same entity
		for i, e := range edges {
			if e.Answer != edges[first].Answer {
				first = i
			}
			for _, other := range edges[first:i] {
				for _, pair := range [2][2]graph.Link{{e.Link, other.Link}, {other.Link, e.Link}} {
					if relation := graph.RelationOf(pair[0]); pair[0] == graph.Forward(relation) {
						counts[overlap{relation, pair[1]}]++
					}
				}
			}
		}
	}
	return counts
}

// leaks names the relations that nearly always come with each other, the largest first.
func (c *contents) leaks() (warnings []string) {
	const fewest, nearlyAll = 10, 0.8
	counts, sizes, names := c.overlaps(), c.known.RelationSizes(c.relations.Len()), c.shown()
	for _, o := range slices.SortedFunc(maps.Keys(counts), func(a, b overlap) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.relation, b.relation), cmp.Compare(a.link, b.link))
	}) {
		other := graph.RelationOf(o.link)
		share := float64(counts[o]) / float64(max(sizes[o.relation], sizes[other]))
		if other < o.relation || counts[o] < fewest || share < nearlyAll {
			continue
		}
		step := names.step(o.link)
		how := fmt.Sprintf("repeats “%s”", step.Relation)
		if other == o.relation {
			how = "is symmetric"
		} else if step.Back {
			how = fmt.Sprintf("is the inverse of “%s”", step.Relation)
		}
		warnings = append(warnings, fmt.Sprintf("“%s” %s in %.0f%% of the facts. A held-out fact is given away by its twin, which flatters the figures.",
			names.relations.Name(o.relation), how, 100*share))
	}
	return warnings
}

// nearDuplicates finds names that differ only in case, accents and what separates their words.
func nearDuplicates(names *graph.Names, what string) (warnings []string) {
	firsts := make(map[string]int32, names.Len())
	for id := range int32(names.Len()) {
		key := skeleton(names.Name(id))
		if first, seen := firsts[key]; !seen {
			firsts[key] = id
		} else if key != "" {
			warnings = append(warnings, fmt.Sprintf("The %s “%s” and “%s” have nearly the same name. If they are one, merge them.", what, names.Name(first), names.Name(id)))
		}
	}
	return warnings
}

// skeleton keeps a separator before a digit, since 1.5 is not 15 and -1 is not 1.
func skeleton(name string) string {
	letters, kept := []rune(norm.NFKD.String(name)), []rune(nil)
	for i, r := range letters {
		isAccent := r >= 0x300 && r <= 0x36f
		separates := unicode.IsSpace(r) || strings.ContainsRune("_-.,'’", r) && (i+1 == len(letters) || !unicode.IsDigit(letters[i+1]))
		if !isAccent && !separates {
			kept = append(kept, unicode.ToLower(r))
		}
	}
	return string(kept)
}
