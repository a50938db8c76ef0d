package chart

import "github.com/lacuna/lacuna/internal/ccg"

// rules remembers what the grammar says of the signs met so far, so that the search handles only their numbers.
type rules struct {
	ids   map[signName]int32
	signs []knownSign
	pairs map[uint64]span // of moves, for two signs
	moves []move
}

type signName struct {
	category string
	origin   origin
}

type knownSign struct {
	sign
	rootCost float32
	unary    span // of moves
}

// move is an outcome whose sign has a number.
type move struct {
	sign int32
	cost float32
	rule ccg.Rule
}

type span struct{ lo, hi int32 }

// mostPairs bounds the memory of a search that lives long.
const mostPairs = 100_000

func (r *rules) forgetIfFull() {
	if r.ids == nil || len(r.pairs) > mostPairs {
		*r = rules{ids: map[signName]int32{}, pairs: map[uint64]span{}}
	}
}

func (r *rules) id(s sign) int32 {
	name := signName{s.category.String(), s.origin}
	id, found := r.ids[name]
	if !found {
		id = int32(len(r.signs))
		r.ids[name], r.signs = id, append(r.signs, knownSign{sign: s, rootCost: rootCost(s)})
		moves := r.add(unary(s))
		r.signs[id].unary = moves
	}
	return id
}

func (r *rules) add(outcomes []outcome) span {
	var moves []move
	for _, o := range outcomes {
		moves = append(moves, move{r.id(o.sign), o.cost, o.rule})
	}
	r.moves = append(r.moves, moves...)
	return span{int32(len(r.moves) - len(moves)), int32(len(r.moves))}
}

func (r *rules) unary(id int32) []move {
	s := r.signs[id].unary
	return r.moves[s.lo:s.hi]
}

func (r *rules) binary(left, right int32) []move {
	pair := uint64(left)<<32 | uint64(right)
	s, found := r.pairs[pair]
	if !found {
		s = r.add(binary(r.signs[left].sign, r.signs[right].sign))
		r.pairs[pair] = s
	}
	return r.moves[s.lo:s.hi]
}
