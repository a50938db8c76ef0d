// Command serve starts lacuna serve and asks it for predictions at a steady rate, whether or not it keeps up.
//
//	go run ./bench/serve -lacuna ./lacuna -model kb.lacuna -facts test.tsv -rate 1000 -duration 10m
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/lacuna/lacuna"
)

func main() {
	binary := flag.String("lacuna", "lacuna", "the command")
	model := flag.String("model", "", "the model to serve")
	facts := flag.String("facts", "", "facts whose two ends are the queries")
	var l load
	flag.Float64Var(&l.rate, "rate", 1000, "predictions a second, which arrive at random")
	flag.DurationVar(&l.duration, "duration", 10*time.Minute, "of the whole run")
	flag.DurationVar(&l.period, "every", time.Minute, "between rows")
	flag.Parse()
	if log.SetFlags(0); *model == "" || *facts == "" || l.rate <= 0 || l.period <= 0 || l.duration < l.period {
		log.Fatal("give -model and -facts, a -rate above 0, and a -duration of at least -every")
	}
	if err := l.against(*binary, *model, *facts); err != nil {
		log.Fatal(err)
	}
}

func (l *load) against(binary, model, facts string) (err error) {
	if l.bodies, err = queries(model, facts); err != nil {
		return err
	}
	server := exec.Command(binary, "serve", model, "--port", "0")
	server.Env = append(os.Environ(), "LACUNA_TOKEN=")
	notes, err := server.StderrPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	for lines := bufio.NewScanner(notes); lines.Scan(); {
		log.Print(lines.Text())
		if address, serving := strings.CutPrefix(lines.Text(), "serving at http://"); serving {
			go func() { _, _ = io.Copy(os.Stderr, notes) }()
			log.Printf("%d distinct queries", len(l.bodies))
			l.address = strings.TrimSuffix(address, "/")
			return l.run()
		}
	}
	return errors.New("the server did not start")
}

// queries is the bodies of the distinct queries that the model has the names for, shuffled.
func queries(modelPath, factsPath string) (bodies [][]byte, err error) {
	facts, err := lacuna.ReadFacts(factsPath)
	if err != nil {
		return nil, err
	}
	model, err := lacuna.Open(modelPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = model.Close() }()
	seen := map[string]bool{}
	for f := range facts.All() {
		for _, end := range [][2]string{{"head", f.Head}, {"tail", f.Tail}} {
			_, noEntity := model.Entity(end[1])
			_, noRelation := model.Relation(f.Relation)
			body, _ := json.Marshal(map[string]string{end[0]: end[1], "relation": f.Relation})
			if noEntity == nil && noRelation == nil && !seen[string(body)] {
				seen[string(body)], bodies = true, append(bodies, body)
			}
		}
	}
	if len(bodies) == 0 {
		return nil, fmt.Errorf("the model knows none of the names in %s", factsPath)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })
	return bodies, nil
}
