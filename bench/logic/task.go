package main

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"

	"github.com/lacuna/lacuna"
)

// task is cells to learn from, and others to rank.
type task struct {
	train  []lacuna.Fact
	judged []lacuna.Judgement
}

type pair struct{ head, tail string }

func pairOf(f lacuna.Fact) pair { return pair{f.Head, f.Tail} }

// testTask has the text and a share of the Freebase cells. A larger share includes a smaller one.
func (d *data) testTask(share float64, relations []string) task {
	labels := shuffled(d.freebase)
	return task{
		train:  slices.Concat(d.text, labels[:int(share*float64(len(labels)))]),
		judged: slices.DeleteFunc(slices.Clone(d.test), func(j lacuna.Judgement) bool { return !slices.Contains(relations, j.Relation) }),
	}
}

// heldOutTask hides every Freebase cell of one training pair in so many, as the test does for its own pairs, and
// takes those cells for the truth. It uses no judgement and scores no test pair.
func (d *data) heldOutTask(oneIn uint32, relations []string) task {
	isHidden := func(p pair) bool { return crc32.ChecksumIEEE([]byte(p.head+"\t"+p.tail))%oneIn == 0 }
	t, inFreebase := task{train: slices.Clone(d.text)}, map[lacuna.Fact]bool{}
	for _, cell := range d.freebase {
		inFreebase[cell] = true
		if !isHidden(pairOf(cell)) {
			t.train = append(t.train, cell)
		}
	}
	done := map[pair]bool{}
	for _, j := range d.test {
		done[pairOf(j.Fact)] = true
	}
	for _, cell := range d.text {
		if p := pairOf(cell); isHidden(p) && !done[p] {
			done[p] = true
			for _, cell.Relation = range relations {
				t.judged = append(t.judged, lacuna.Judgement{Fact: cell, True: inFreebase[cell]})
			}
		}
	}
	return t
}

// fairIn tells whether a cell's pair has several patterns. A training pair with only one is in the matrix because
// Freebase has it, so that having one pattern gives its label away.
func fairIn(cells []lacuna.Fact) func(lacuna.Fact) bool {
	patterns := map[pair]int{}
	for _, cell := range cells {
		if !isFreebase(cell) {
			patterns[pairOf(cell)]++
		}
	}
	return func(cell lacuna.Fact) bool { return patterns[pairOf(cell)] > 1 }
}

// fair keeps the judged cells of the pairs with several patterns.
func (t task) fair() task {
	isFair := fairIn(t.train)
	t.judged = slices.DeleteFunc(slices.Clone(t.judged), func(j lacuna.Judgement) bool { return !isFair(j.Fact) })
	return t
}

// withPairs keeps the judged cells of a random sample of the pairs.
func (t task) withPairs(count int) task {
	var pairs []pair
	for _, j := range t.judged {
		pairs = append(pairs, pairOf(j.Fact))
	}
	pairs, kept := shuffled(slices.Compact(pairs)), map[pair]bool{}
	for _, p := range pairs[:min(count, len(pairs))] {
		kept[p] = true
	}
	t.judged = slices.DeleteFunc(slices.Clone(t.judged), func(j lacuna.Judgement) bool { return !kept[pairOf(j.Fact)] })
	return t
}

func shuffled[T any](items []T) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
