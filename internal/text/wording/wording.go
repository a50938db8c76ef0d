// Package wording counts what phrases say: how often two entities with some words between them have each relation.
package wording

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/text/encode"
)

// Rates is how often each piece of a phrase, such as a word, comes with each relation. Its arrays go into a model
// file as they are.
type Rates struct {
	Triples *graph.Graph // whose relations are phrases

	PhraseStarts []int64
	Pieces       []int32   // of one phrase after another
	Weights      []float32 // for each piece; a common one says less

	RelationStarts []int64
	Cues           []int32   // for each relation, in order, the pieces that it comes with, read either way as links are
	Shares         []float32 // of a cue's triples, those that have the relation
}

// cue is a piece of a phrase, as read along a link of the triples.
func cue(piece int32, along graph.Link) int32 { return 2*piece + along%2 }

func (r *Rates) piecesOf(along graph.Link) []int32 {
	phrase := graph.RelationOf(along)
	return r.Pieces[r.PhraseStarts[phrase]:r.PhraseStarts[phrase+1]]
}

// Count sets textual triples, whose relations are the phrases, against some facts.
func Count(triples *graph.Graph, phrases *graph.Names, facts *graph.Graph, relations int) *Rates {
	const doubt, rare = 3, 30 // in triples
	r := &Rates{Triples: triples, RelationStarts: []int64{0}}
	uses := r.cut(phrases)
	for _, count := range uses {
		r.Weights = append(r.Weights, float32(1/math.Sqrt(float64(count+rare))))
	}
	for _, found := range r.tally(facts, relations) {
		for _, c := range slices.Sorted(maps.Keys(found)) {
			r.Cues, r.Shares = append(r.Cues, c), append(r.Shares, float32(found[c])/float32(uses[c/2]+doubt))
		}
		r.RelationStarts = append(r.RelationStarts, int64(len(r.Cues)))
	}
	return r
}

// cut divides the phrases into pieces, and says how often the triples have each.
func (r *Rates) cut(phrases *graph.Names) (uses []int) {
	texts, triples := make([]string, phrases.Len()), make([]int, phrases.Len())
	for _, t := range r.Triples.Facts() {
		triples[t.Relation]++
	}
	for i := range texts {
		texts[i] = phrases.Name(int32(i))
	}
	vocabulary := encode.Vocabulary(encode.Ngrams, texts, triples)
	r.PhraseStarts, uses = []int64{0}, make([]int, vocabulary.Len())
	for i, text := range texts {
		for _, piece := range encode.Cut(encode.Ngrams, vocabulary, text) {
			r.Pieces = append(r.Pieces, piece)
			uses[piece] += triples[i]
		}
		r.PhraseStarts = append(r.PhraseStarts, int64(len(r.Pieces)))
	}
	return uses
}

// tally is, for each relation, how often each cue leads from the head of one of its facts to the tail.
func (r *Rates) tally(facts *graph.Graph, relations int) []map[int32]int {
	found := make([]map[int32]int, relations)
	for i := range found {
		found[i] = map[int32]int{}
	}
	for _, f := range facts.Facts() {
		for _, along := range r.between(f.Head, f.Tail) {
			for _, piece := range r.piecesOf(along) {
				found[f.Relation][cue(piece, along)]++
			}
		}
	}
	return found
}

// between is the phrases that lead from one entity to another.
func (r *Rates) between(from, to int32) (links []graph.Link) {
	turn := graph.Link(0)
	if r.Triples.Degree(to) < r.Triples.Degree(from) {
		from, to, turn = to, from, 1
	}
	phrases, others := r.Triples.Edges(from)
	for i, other := range others {
		if other == to {
			links = append(links, phrases[i]^turn)
		}
	}
	return links
}

// Reading is what the phrases between two entities say of one link. Both figures are shares of triples that have it.
type Reading struct {
	Mean float32 // over all their pieces
	Best float32 // of any piece
}

// Read weighs the phrases between the two ends of an edge. It is zero if there are none.
func (r *Rates) Read(e graph.Edge) Reading { return r.read(e.Link, r.between(e.Entity, e.Answer)) }

func (r *Rates) read(link graph.Link, phrases []graph.Link) (reading Reading) {
	relation := graph.RelationOf(link)
	first, end := r.RelationStarts[relation], r.RelationStarts[relation+1]
	total := float32(0.05) // a piece that says nothing, so that more phrases count for more
	for _, along := range phrases {
		for _, piece := range r.piecesOf(along) {
			total += r.Weights[piece]
			if i, found := slices.BinarySearch(r.Cues[first:end], cue(piece, along^link)); found {
				share := r.Shares[int(first)+i]
				reading = Reading{reading.Mean + r.Weights[piece]*share, max(reading.Best, share)}
			}
		}
	}
	reading.Mean /= total
	return reading
}

// Answers visits, in order, each entity that a phrase joins to that of a query.
func (r *Rates) Answers(q graph.Query, visit func(answer int32, reading Reading)) {
	links, others := r.Triples.Edges(q.Entity)
	places := make([]int, len(others))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(others[a], others[b]), a-b) })
	var phrases []graph.Link
	for i, place := range places {
		if phrases = append(phrases, links[place]); i+1 == len(places) || others[places[i+1]] != others[place] {
			visit(others[place], r.read(q.Link, phrases))
			phrases = phrases[:0]
		}
	}
}
