// Command parser measures the CCG parser: its accuracy on held-out treebank sentences, its coverage and its speed.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg/parser"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/store"
)

func main() {
	data := flag.String("data", cmp.Or(os.Getenv("LACUNA_DATA"), "../shared/data"), "the folder of data sets")
	model := flag.String("model", "", "a model file, in place of the embedded one")
	test := flag.Bool("test", false, "use the test sentences, not the development ones")
	flag.Parse()
	split := treebank.Dev
	if *test {
		split = treebank.Test
	}
	if err := run(*data, *model, split); err != nil {
		log.Fatal(err)
	}
}

func open(path string) (*parser.Parser, error) {
	if path == "" {
		return parser.Default()
	}
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	return parser.Load(file)
}

func run(data, model string, split treebank.Split) error {
	p, err := open(model)
	if err != nil {
		return err
	}
	sentences, err := treebank.Load(data, split)
	if err != nil {
		return err
	}
	var t tally
	measureTreebanks(&t, p, sentences)
	if err := measureSICK(&t, p, data); err != nil {
		return err
	}
	t.print()
	return nil
}

// tally is named means.
type tally struct {
	sums   map[string]float64
	counts map[string]int
}

func (t *tally) add(name string, value float64) {
	if t.counts == nil {
		t.sums, t.counts = map[string]float64{}, map[string]int{}
	}
	t.sums[name] += value
	t.counts[name]++
}

func (t *tally) percent(name string, right bool) {
	if right {
		t.add(name+", %", 100)
	} else {
		t.add(name+", %", 0)
	}
}

func (t *tally) print() {
	fmt.Println("| Measure | Mean | Of |\n|---|--:|--:|")
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Printf("| %s | %.2f | %d |\n", name, t.sums[name]/float64(t.counts[name]), t.counts[name])
	}
}
