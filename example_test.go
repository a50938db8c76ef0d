package lacuna_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lacuna/lacuna"
)

func ExampleComplete() {
	facts, err := lacuna.ReadFacts("examples/countries.csv")
	if err != nil {
		log.Fatal(err)
	}
	findings, err := lacuna.Complete(context.Background(), facts, lacuna.Options{}, lacuna.Search{Top: 3, Relations: []string{"capital"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Relation, f.Probability > 0.5)
	}
	// Output:
	// capital true
	// capital true
	// capital true
}

func ExampleTrain() {
	ctx, path := context.Background(), filepath.Join(os.TempDir(), fmt.Sprint(os.Getpid(), ".lacuna"))
	facts, err := lacuna.ReadFacts("examples/countries.csv")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := lacuna.Train(ctx, facts, lacuna.Options{Model: "complex", Output: path}); err != nil {
		log.Fatal(err)
	}

	model, err := lacuna.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _, _ = model.Close(), os.Remove(path) }()
	answers, err := model.Predict(ctx, lacuna.Query{Head: "France", Relation: "capital"}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answers[0].Entity, answers[0].Reason.Similar[0])
	// Output: Paris (Paris, city_in, France)
}

func ExampleModel_Score() {
	model, err := lacuna.Open("testdata/countries-format1.lacuna")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = model.Close() }()
	facts, err := lacuna.NewFacts([]lacuna.Fact{
		{Head: "Denmark", Relation: "continent", Tail: "Europe"},
		{Head: "Denmark", Relation: "continent", Tail: "Asia"},
		{Head: "Atlantis", Relation: "continent", Tail: "Europe"},
	})
	if err != nil {
		log.Fatal(err)
	}
	rows, err := model.Score(context.Background(), facts)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		fmt.Printf("%v %.0f [%s]\n", row.Fact, row.Probability, row.Note)
	}
	// Output:
	// (Denmark, continent, Europe) 1 []
	// (Denmark, continent, Asia) 0 []
	// (Atlantis, continent, Europe) NaN [unknown entity "Atlantis"]
}

func ExampleModel_Evaluate() {
	facts, err := lacuna.ReadFacts("examples/countries.csv")
	if err != nil {
		log.Fatal(err)
	}
	split, err := facts.Split(0.1, 0.1, 0)
	if err != nil {
		log.Fatal(err)
	}
	model, err := lacuna.Train(context.Background(), split.Train, lacuna.Options{Valid: split.Valid})
	if err != nil {
		log.Fatal(err)
	}
	e, err := model.Evaluate(context.Background(), split.Test)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(e.Facts, e.Unseen, e.MRR > 0.5)
	// Output: 67 0 true
}
