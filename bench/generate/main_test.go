package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const testEntities, testFacts = 10_000, 40_000

// generated is the contents of each file.
func generated(t *testing.T, seed uint64) map[string][]byte {
	t.Helper()
	folder, files := t.TempDir(), map[string][]byte{}
	if err := write(folder, testEntities, testFacts, seed); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"train.tsv", "valid.tsv", "test.tsv", "planted.rules"} {
		contents, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = contents
	}
	return files
}

func rowsOf(files ...[]byte) (rows [][3]string) {
	for line := range strings.Lines(string(bytes.Join(files, nil))) {
		rows = append(rows, [3]string(strings.Fields(line)))
	}
	return rows
}

func TestTheSeedDecidesEveryFile(t *testing.T) {
	first, again, other := generated(t, 1), generated(t, 1), generated(t, 2)
	for name, contents := range first {
		if !bytes.Equal(contents, again[name]) || bytes.Equal(contents, other[name]) {
			t.Errorf("%s does not follow from the seed", name)
		}
	}
}

func TestEveryEntityIsLearnedAndSomeAreHubs(t *testing.T) {
	files := generated(t, 0)
	train, degrees, most := rowsOf(files["train.tsv"]), map[string]int{}, 0
	for _, row := range train {
		degrees[row[0]]++
		degrees[row[2]]++
		most = max(most, degrees[row[2]])
	}
	if mean := 2 * testFacts / testEntities; len(train) != testFacts || len(degrees) != testEntities || most < 20*mean {
		t.Errorf("%d facts, %d entities, and a highest degree of %d", len(train), len(degrees), most)
	}
	seen := map[[3]string]bool{}
	for _, row := range rowsOf(files["train.tsv"], files["valid.tsv"], files["test.tsv"]) {
		if seen[row] {
			t.Fatalf("%v is repeated", row)
		}
		seen[row] = true
	}
}

func TestPlantedRulesHoldAsOftenAsStated(t *testing.T) {
	files := generated(t, 0)
	known, next := map[[3]string]bool{}, map[string]map[string][]string{}
	link := func(name, from, to string) {
		if next[name] == nil {
			next[name] = map[string][]string{}
		}
		next[name][from] = append(next[name][from], to)
	}
	for _, row := range rowsOf(files["train.tsv"], files["valid.tsv"], files["test.tsv"]) {
		known[row] = true
		for _, forward := range []string{"(X, Y)", "(X, A)", "(A, Y)"} {
			link(row[1]+forward, row[0], row[2])
		}
		link(row[1]+"(Y, X)", row[2], row[0])
	}
	planted := regexp.MustCompile(`(?m)^([\d.]+): (\w+\(., .\))(?: & (.+))? => (\w+)\(X, Y\)$`).FindAllStringSubmatch(string(files["planted.rules"]), -1)
	if len(planted) != plantedRules {
		t.Fatalf("the rules are\n%s", files["planted.rules"])
	}
	for _, rule := range planted {
		var held, all float64
		for start, ends := range next[rule[2]] {
			if rule[3] != "" {
				middles := ends
				ends = nil
				for _, middle := range middles {
					ends = append(ends, next[rule[3]][middle]...)
				}
			}
			for _, end := range ends {
				if known[[3]string{start, rule[4], end}] {
					held++
				}
				if end != start {
					all++
				}
			}
		}
		// The weakest are drawn at 0.5, and chance would give next to nothing.
		if stated, _ := strconv.ParseFloat(rule[1], 64); stated < 0.25 || math.Abs(held/all-stated) > 0.006 {
			t.Errorf("%s holds in %v of %v", rule[0], held, all)
		}
	}
}
