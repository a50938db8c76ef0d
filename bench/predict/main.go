// Predict prints the median seconds that Model.Predict takes on one thread, with its ten reasons spelled out:
//
//	go run ./bench/predict MODEL FACTS
//
// Each fact's head and relation make a question.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/lacuna/lacuna"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: predict MODEL FACTS")
	}
	debug.SetGCPercent(1000) // so that collecting is counted against Python
	median, err := measure(context.Background(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(median.Seconds())
}

func measure(ctx context.Context, modelPath, factsPath string) (time.Duration, error) {
	facts, err := lacuna.Layout{}.ReadFacts(factsPath)
	if err != nil {
		return 0, err
	}
	model, err := lacuna.Load(modelPath)
	if err != nil {
		return 0, err
	}
	model.Threads = 1
	var times []time.Duration
	for f := range facts.All() {
		start := time.Now()
		predictions, err := model.Predict(ctx, lacuna.Query{Head: f.Head, Relation: f.Relation}, 10)
		if err != nil {
			return 0, err
		}
		for _, p := range predictions {
			_ = p.Reason.String()
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
