// Encode prints how many texts a second a pretrained encoder takes, tokenising included:
//
//	go run ./bench/encode NAME-OR-FOLDER TEXTS
//
// TEXTS has a text on each line.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/text/pretrained"
)

// passes is as for the peer. The fastest counts.
const passes = 2

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: encode NAME-OR-FOLDER TEXTS")
	}
	rate, err := measure(context.Background(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rate)
}

func measure(ctx context.Context, encoder, path string) (rate float64, err error) {
	lines, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	texts := strings.Split(strings.TrimSuffix(string(lines), "\n"), "\n")
	model, err := pretrained.Open(ctx, encoder, func(note string) { log.Print(note) })
	if err != nil {
		return 0, err
	}
	pool := kernel.NewPool(0)
	defer pool.Close()
	for range passes {
		start := time.Now()
		if _, err := model.Encode(ctx, pool, texts, nil); err != nil {
			return 0, err
		}
		rate = max(rate, float64(len(texts))/time.Since(start).Seconds())
	}
	return rate, model.Close()
}
