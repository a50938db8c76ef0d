// Package nearby scores a candidate by how close a corpus mentions it to the entity asked about.
//
// Vectors learn little of this, however they are trained: each relation can keep to dimensions that the phrases leave
// alone. So it is counted instead, for each link, and added to the embedding's score.
package nearby

import (
	"math/bits"
	"slices"

	"github.com/lacuna/lacuna/internal/text"
)

// Index is the mentions of a corpus, in reading order and by entity. Its arrays go into a model file as they are.
type Index struct {
	Entities, Documents, Lines, Sentences []int32 // of each mention
	Starts                                []int64 // where each entity's places begin, and then their number
	Places                                []int32
}

// NewIndex takes mentions of so many entities.
func NewIndex(entities int, mentions []text.Mention) *Index {
	x := &Index{Starts: make([]int64, entities+1), Places: make([]int32, len(mentions))}
	for _, m := range mentions {
		x.Entities, x.Documents = append(x.Entities, m.Entity), append(x.Documents, m.Document)
		x.Lines, x.Sentences = append(x.Lines, m.Line), append(x.Sentences, m.Sentence)
		x.Starts[m.Entity]++
	}
	for e := range entities {
		x.Starts[e+1] += x.Starts[e]
	}
	for place := range slices.Backward(mentions) {
		x.Starts[x.Entities[place]]--
		x.Places[x.Starts[x.Entities[place]]] = int32(place)
	}
	return x
}

// How far an entity's surroundings reach. Like the classes below, these give meaning to the weights in model files.
const (
	mostSentences = 16
	mostMentions  = 48   // to either side
	mostPlaces    = 4096 // of one entity, evenly spaced
)

// A distance is how two mentions stand to each other. A line may be a sentence, a paragraph or a whole document,
// so the kinds are kept apart and the counts tell which matter.
const (
	sideBySide = iota // in one sentence, with no mention between
	sameSentence
	sameLineNext
	sameLine
	nextLine
	linePerSentence
	pastBreakNear
	pastBreak
	distances
)

// A class is the least distance between two entities, and whether they meet once, twice or thrice, or more often.
const (
	frequencies = 3
	apart       = distances * frequencies
	itself      = apart + 1
	stranger    = itself + 1 // any entity without facts, on top of its class
	classes     = stranger + 1
)

func (x *Index) distance(a, b int) uint8 {
	const few = 3
	sentences, lines := x.Sentences[b]-x.Sentences[a], x.Lines[b]-x.Lines[a]
	switch {
	case sentences == 0 && b == a+1:
		return sideBySide
	case sentences == 0:
		return sameSentence
	case lines == 0 && sentences == 1:
		return sameLineNext
	case lines == 0:
		return sameLine
	case lines == 1 && sentences == 1:
		return nextLine
	case lines == sentences:
		return linePerSentence
	case sentences <= few:
		return pastBreakNear
	}
	return pastBreak
}

// surroundings is the entities that are mentioned near one. It is one thread's scratch.
type surroundings struct {
	others   []int32
	meetings []meeting // for every entity
}

type meeting struct{ times, distance uint8 }

// class is that of any entity but the one in the middle.
func (s *surroundings) class(other int32) int {
	m := s.meetings[other]
	if m.times == 0 {
		return apart
	}
	return int(m.distance)*frequencies + bits.Len8(m.times) - 1
}

func (x *Index) survey(s *surroundings, entity int32) {
	if s.meetings == nil {
		s.meetings = make([]meeting, len(x.Starts)-1)
	}
	for _, other := range s.others {
		s.meetings[other] = meeting{}
	}
	s.others = s.others[:0]
	places := x.Places[x.Starts[entity]:x.Starts[entity+1]]
	for i := 0; i < len(places); i += 1 + len(places)/mostPlaces {
		here := int(places[i])
		for _, step := range [2]int{-1, 1} {
			for there := here + step; x.within(min(here, there), max(here, there)); there += step {
				if x.Entities[there] != entity {
					s.meet(x.Entities[there], x.distance(min(here, there), max(here, there)))
				}
			}
		}
	}
}

func (x *Index) within(a, b int) bool {
	return a >= 0 && b < len(x.Entities) && b-a <= mostMentions && x.Documents[a] == x.Documents[b] && x.Sentences[b]-x.Sentences[a] <= mostSentences
}

func (s *surroundings) meet(other int32, distance uint8) {
	m := &s.meetings[other]
	if m.times == 0 {
		s.others, m.distance = append(s.others, other), distance
	}
	m.times, m.distance = min(m.times+1, 1<<frequencies-1), min(m.distance, distance)
}
