package text

import "slices"

// match is a name in a text.
type match struct {
	end       int32 // the token after it
	candidate int32
	shorter   int32 // the next match that starts at the same token, or 0
}

// found is all the names in a text.
type found struct {
	longest []int32 // for each token, the longest match that starts there, or 0
	matches []match // the first is unused
}

// finder looks names up. With many names the cost is waiting for memory, so it takes each step for many tokens at once.
type finder struct {
	found
	keys  []key   // for each token
	ahead []key   // names under way
	ends  []int32 // where each has come to
}

// findBlock is few enough tokens that their nodes stay in the nearest cache.
const findBlock = 256

// find gives a result that holds until the next call.
func (f *finder) find(x *index, t *tokenised) found {
	count := len(t.tokens)
	f.keys, f.longest = slices.Grow(f.keys[:0], count)[:count], slices.Grow(f.longest[:0], count)[:count]
	f.matches = append(f.matches[:0], match{})
	clear(f.longest)
	for i := range f.keys {
		f.keys[i] = t.key(i)
	}
	for first := 0; first < count; first += findBlock {
		f.findFrom(&x.nodes, first, min(first+findBlock, count))
	}
	return f.found
}

// findFrom finds the names that start at the tokens from first up to end.
func (f *finder) findFrom(nodes *table, first, end int) {
	keys, ahead, ends := f.keys, append(f.ahead[:0], f.keys[first:end]...), f.ends[:0]
	for i := first; i < end; i++ {
		ends = append(ends, int32(i+1))
	}
	for length := int32(1); len(ahead) > 0; length++ {
		nodes.warm(ahead)
		kept := 0
		for i, k := range ahead {
			n, end := nodes.slot(k), ends[i]
			if n.candidate != 0 {
				f.matches = append(f.matches, match{end, n.candidate, f.longest[end-length]})
				f.longest[end-length] = int32(len(f.matches) - 1)
			}
			if int(end) < len(keys) && n.followers&keys[end].bit() != 0 {
				ahead[kept], ends[kept] = k.with(keys[end]), end+1
				kept++
			}
		}
		ahead = ahead[:kept]
	}
	f.ahead, f.ends = ahead, ends
}
