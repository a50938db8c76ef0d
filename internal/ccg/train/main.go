// Command train makes the parser's model from public treebanks and WordNet. docs/parser.md describes it.
package main

import (
	"cmp"
	"flag"
	"log"
	"os"

	"github.com/lacuna/lacuna/internal/ccg/chart"
	"github.com/lacuna/lacuna/internal/ccg/gold"
	"github.com/lacuna/lacuna/internal/ccg/tagger"
	"github.com/lacuna/lacuna/internal/ccg/treebank"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/wordnet"
)

// ownSentences is how many model-labelled sentences are made. Each epoch has a few of them.
const ownSentences = 40_000

// shares says how often an epoch has a sentence of each source.
var shares = map[string]float64{"pmb": 1.5, "ccgweb": 1.5, "ewt": 0.6, "own": 0.1}

func main() {
	data := flag.String("data", cmp.Or(os.Getenv("LACUNA_DATA"), "../shared/data"), "the folder of data sets")
	output := flag.String("o", "internal/ccg/parser/english.lacuna", "the model file to write")
	threads := flag.Int("threads", 0, "0 is one for each processor; the model does not depend on it")
	settings := tagger.Settings{}
	flag.IntVar(&settings.Size, "size", 128, "of a word's vector and of each LSTM")
	flag.IntVar(&settings.Epochs, "epochs", 36, "passes over the data")
	flag.Uint64Var(&settings.Seed, "seed", 1, "of all random numbers")
	flag.Parse()
	if settings.Size < 1 || settings.Size > tagger.LargestSize || settings.Epochs < 1 {
		log.Fatalf("-size must be from 1 to %d, and -epochs at least 1", tagger.LargestSize)
	}
	if err := train(*data, *output, *threads, settings); err != nil {
		log.Fatal(err)
	}
}

func train(data, output string, threads int, settings tagger.Settings) error {
	net, err := wordnet.Read(wordnet.Folder())
	if err != nil {
		return err
	}
	sentences, err := treebank.Load(data, treebank.Train)
	if err != nil {
		return err
	}
	dictionary := words.NewDictionary(net)
	varier := gold.NewVarier(net, dictionary, settings.Seed)
	for _, s := range treebank.Own(settings.Seed, ownSentences) {
		sentences = append(sentences, varier.Vary(s))
	}
	var search chart.Search
	var examples []tagger.Example
	for _, s := range sentences {
		if e, _ := gold.Example(&search, s); len(e.Words) > 0 {
			e.Converted, e.Share = s.Source == "ewt", shares[s.Source]
			examples = append(examples, e)
		}
	}
	log.Printf("%d sentences", len(examples))
	pool := kernel.NewPool(threads)
	defer pool.Close()
	model := tagger.Train(pool, examples, dictionary, settings, func(epoch int, loss float64) {
		log.Printf("epoch %d of %d: loss %.3f", epoch, settings.Epochs, loss)
	})
	return model.Save(output)
}
