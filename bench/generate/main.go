// Command generate writes a graph of any size with skewed degrees and planted rules, so that speed and quality can be
// measured beyond the public data sets.
//
//	go run ./bench/generate -facts 20000000 FOLDER
//
// The folder gets train.tsv, valid.tsv, test.tsv, and planted.rules, where a rule's weight is how often it holds in all
// three.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/store"
)

func main() {
	count := flag.Int("facts", 2_000_000, "facts to train on")
	entities := flag.Int("entities", 0, "entities (a quarter of the facts)")
	seed := flag.Uint64("seed", 0, "the seed of every random choice")
	flag.Parse()
	if *entities == 0 {
		*entities = *count / 4
	}
	if flag.NArg() != 1 || *entities < 1000 || *count < 3**entities || *count > 100**entities {
		log.Fatal("give one folder, at least 1000 entities, and 3 to 100 facts for each")
	}
	if err := write(flag.Arg(0), *entities, *count, *seed); err != nil {
		log.Fatal(err)
	}
}

func write(folder string, entities, count int, seed uint64) error {
	measured := min(count/50, 5000)
	w := newWorld(entities, rand.New(rand.NewPCG(seed, 1)))
	all := w.facts(count + 2*measured)
	var planted []byte
	for _, r := range w.rules {
		if share := r.share(all); share >= 0.01 { // in a dense graph, the first rules leave no room for the last
			planted = fmt.Appendf(planted, "%.2f: %s\n", share, r)
		}
	}
	train, held := graph.HoldOut(all.Facts(), entities, len(w.relations)+len(w.rules), 2*measured, seed)

	var entityNames, relationNames graph.Names
	for _, number := range w.rng.Perm(entities) { // so that a name tells nothing
		entityNames.Add("Q" + strconv.Itoa(number))
	}
	for r := range len(w.relations) + len(w.rules) {
		relationNames.Add(relationName(int32(r)))
	}
	save := func(name string, list []graph.Fact) error {
		return store.WriteAtomically(filepath.Join(folder, name), func(w io.Writer) error { return facts.Write(w, &entityNames, &relationNames, list) })
	}
	return errors.Join(os.MkdirAll(folder, 0o777), save("train.tsv", train), save("valid.tsv", held[:measured]), save("test.tsv", held[measured:]),
		os.WriteFile(filepath.Join(folder, "planted.rules"), planted, 0o666))
}

func relationName(r int32) string { return "p" + strconv.Itoa(int(r)) }
