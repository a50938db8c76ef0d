package mine

import (
	"iter"
	"slices"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules/walk"
)

// path is the links of a chain.
type path struct {
	links  [walk.Longest]graph.Link
	length int32
}

func (p path) reversed() path {
	walk.Reverse(p.links[:p.length])
	return p
}

// chain is a candidate rule: a path that leads from the head of some of a relation's facts to their tail.
type chain struct {
	path
	relation int32
	example  [walk.Longest + 1]int32 // the entities along the path, for one fact
	seen     int32                   // in how many sampled facts
	lastSeen int32
	tally
}

// survey is the chains that join the ends of a sample of a relation's facts.
type survey struct {
	chains []chain
	found  []int32 // for each of the first of the miner's facts: its chains, shortest first, and then endOfFact
}

const endOfFact = -1

// byFact yields the number of each surveyed fact, and its chains.
func (s *survey) byFact() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for fact, rest := 0, s.found; len(rest) > 0; fact++ {
			end := slices.Index(rest, endOfFact)
			if !yield(fact, rest[:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// half is a walk from one end of a fact. Two that meet make a path.
type half struct {
	links    [(walk.Longest + 1) / 2]graph.Link
	entities [(walk.Longest+1)/2 + 1]int32
	breadth  int32 // how many walks its links allow, as far as this one can tell
	previous int32 // 1 + the index of another half with the same last entity
}

const (
	// maxBreadth leaves out walks that fan out from a hub: they are most of all walks, and say next to nothing.
	maxBreadth = 1000
	// maxHalves bounds the walks, and the paths, of one length for one fact.
	maxHalves = 20_000
)

// The work of each step of a survey. That of a new chain is high to bound memory too.
const lookupWork, pathWork, newChainWork = 4, 10, 100

// surveyor is one thread's memory for surveys.
type surveyor struct {
	*miner
	survey
	ids      map[path]int32
	lastHalf []int32 // by entity: 1 + the index of a half that ends there
	out, in  [(walk.Longest+1)/2 + 1][]half
	fact     int32 // the current one, counting from 1
	spent    int
}

func (m *miner) surveys() []survey {
	found := make([][]int32, len(m.facts))
	chains := collect(m, len(m.facts), func() func(int) []chain {
		s := &surveyor{miner: m, ids: map[path]int32{}, lastHalf: make([]int32, m.graph.Entities())}
		return func(relation int) []chain {
			s.run(relation)
			found[relation] = s.found
			return s.chains
		}
	})
	share(m.Team, found)
	surveys := make([]survey, len(chains))
	for relation := range surveys {
		surveys[relation] = survey{chains[relation], found[relation]}
	}
	return surveys
}

func (s *surveyor) run(relation int) {
	s.survey, s.spent, s.fact = survey{}, 0, 0
	clear(s.ids)
	// Half of the work is shared equally and half by size.
	budget := int(float64(s.effort.stage/2) * (1/float64(len(s.facts)) + float64(s.sizes[relation])/float64(s.graph.Len()+1)))
	for _, f := range s.facts[relation] {
		if s.spent > budget || s.ctx.Err() != nil {
			break
		}
		s.fact++
		s.findPaths(f)
		s.found = append(s.found, endOfFact)
	}
	s.keep(func(i int) bool { return int(s.chains[i].seen) >= s.leastSeen() })
}

func (s *surveyor) findPaths(f graph.Fact) {
	// The longer halves start at the end that has fewer edges.
	from, to := f.Head, f.Tail
	if s.graph.Degree(from) > s.graph.Degree(to) {
		from, to = to, from
	}
	s.spread(s.out[:(s.MaxLength+1)/2+1], from)
	s.spread(s.in[:s.MaxLength/2+1], to)
	for length := 1; length <= s.MaxLength; length++ {
		outLength := (length + 1) / 2
		if s.graph.Degree(to) > maxHalves { // no walk leaves such a hub, so the other half must reach it
			outLength = min(length, (s.MaxLength+1)/2)
		}
		s.join(f, length, outLength)
	}
}

// spread lists the walks of each length from an entity.
func (s *surveyor) spread(levels [][]half, start int32) {
	levels[0] = append(levels[0][:0], half{entities: [...]int32{start, 0, 0, 0}, breadth: 1})
	for length := 1; length < len(levels); length++ {
		next := levels[length][:0]
		for _, h := range levels[length-1] {
			next = s.extend(next, h, length)
		}
		levels[length] = next
	}
}

func (s *surveyor) extend(dst []half, h half, length int) []half {
	links, targets := s.graph.Edges(h.entities[length-1])
	breadth := int(h.breadth)
	for len(links) > 0 && len(dst) < maxHalves {
		count, _ := slices.BinarySearch(links, links[0]+1)
		if s.spent += lookupWork; breadth*count <= maxBreadth {
			s.spent += count
			h.links[length-1], h.breadth = links[0], int32(breadth*count)
			for _, h.entities[length] = range targets[:count] {
				if !slices.Contains(h.entities[:length], h.entities[length]) {
					dst = append(dst, h)
				}
			}
		}
		links, targets = links[count:], targets[count:]
	}
	return dst
}

// join finds the paths of one length between the ends of a fact.
func (s *surveyor) join(f graph.Fact, length, outLength int) {
	inLength := length - outLength
	out, in := s.out[outLength], s.in[inLength]
	for i := range in {
		last := &s.lastHalf[in[i].entities[inLength]]
		in[i].previous, *last = *last, int32(i+1)
	}
	joined := 0
	for i := range out {
		a := &out[i]
		for j := s.lastHalf[a.entities[outLength]]; j > 0 && joined < maxHalves; j = in[j-1].previous {
			joined++
			b := &in[j-1]
			c := chain{length: int32(length), relation: f.Relation}
			copy(c.links[:], a.links[:outLength])
			copy(c.example[:], a.entities[:outLength+1])
			apart := true
			for k := range inLength {
				c.links[length-1-k], c.example[length-k] = graph.Inverse(b.links[k]), b.entities[k]
				apart = apart && !slices.Contains(a.entities[:outLength], b.entities[k])
			}
			if apart {
				s.note(&c, f)
			}
		}
	}
	s.spent += pathWork * joined
	for i := range in {
		s.lastHalf[in[i].entities[inLength]] = 0
	}
}

// note counts a chain for the current fact.
func (s *surveyor) note(c *chain, f graph.Fact) {
	if c.example[0] != f.Head {
		c.path = c.reversed()
		slices.Reverse(c.example[:c.length+1])
	}
	if c.length == 1 && c.links[0] == graph.Forward(f.Relation) {
		return
	}
	id, known := s.ids[c.path]
	if !known {
		id = int32(len(s.chains))
		s.ids[c.path], s.chains = id, append(s.chains, *c)
		s.spent += newChainWork
	}
	if own := &s.chains[id]; own.lastSeen != s.fact {
		own.lastSeen = s.fact
		own.seen++
		s.found = append(s.found, id)
	}
}

// keep drops the chains that are not wanted.
func (s *survey) keep(wanted func(i int) bool) {
	var kept []chain
	ids := make([]int32, len(s.chains))
	for i, c := range s.chains {
		if ids[i] = -1; wanted(i) {
			ids[i], kept = int32(len(kept)), append(kept, c)
		}
	}
	var found []int32
	for _, id := range s.found {
		if id == endOfFact {
			found = append(found, id)
		} else if ids[id] >= 0 {
			found = append(found, ids[id])
		}
	}
	s.chains, s.found = kept, found
}
