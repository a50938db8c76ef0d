package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna"
)

// data is the NYT + Freebase matrix, with what the paper adds to it.
type data struct {
	folder         string
	text, freebase []lacuna.Fact      // the training cells
	test           []lacuna.Judgement // every test cell of the evaluated relations; one with no judgement is false
	rules          *lacuna.Rules
	premises       []string // their patterns
	evaluated      []string // the 19 relations
	concluded      []string // the 12 of those that some rule concludes
}

func load(folder string) (*data, error) {
	d := &data{folder: folder}
	for _, read := range []func() error{d.readTargets, d.readRules, d.readMatrix} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *data) readTargets() error {
	return d.eachRow("targets.tsv", 1, func(row []string) { d.evaluated = append(d.evaluated, row[0]) })
}

func (d *data) readRules() error {
	var text strings.Builder
	err := d.eachRow("formulae.txt", 1, func(row []string) {
		if pattern, relation, ok := strings.Cut(row[0], " => "); ok {
			fmt.Fprintf(&text, "%q(X, Y) => %q(X, Y)\n", pattern, relation)
			d.premises = append(d.premises, pattern)
			if !slices.Contains(d.concluded, relation) {
				d.concluded = append(d.concluded, relation)
			}
		}
	})
	d.rules = lacuna.ParseRules(text.String(), "formulae.txt")
	return err
}

func (d *data) readMatrix() error {
	isTrue := map[lacuna.Fact]bool{} // of two judgements, the later stands
	err := d.eachRow("naacl2013.gold.tsv.gz", 4, func(row []string) {
		isTrue[lacuna.Fact{Head: row[2], Relation: row[1], Tail: row[3]}] = row[0] == "1"
	})
	if err != nil {
		return err
	}
	return d.eachRow("naacl2013.txt.gz", 5, func(row []string) {
		switch cell := (lacuna.Fact{Head: row[1], Relation: row[0], Tail: row[2]}); {
		case row[3] == "Test":
			if slices.Contains(d.evaluated, cell.Relation) {
				d.test = append(d.test, lacuna.Judgement{Fact: cell, True: isTrue[cell]})
			}
		case isFreebase(cell):
			d.freebase = append(d.freebase, cell)
		default:
			d.text = append(d.text, cell)
		}
	})
}

func isFreebase(cell lacuna.Fact) bool { return strings.HasPrefix(cell.Relation, "REL$") }

// eachRow visits the lines of a tab-separated file, which must have at least that many cells.
func (d *data) eachRow(name string, cells int, visit func(row []string)) error {
	path := filepath.Join(d.folder, name)
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w; set LACUNA_DATA to the folder that holds rules/nyt-freebase", err)
	}
	defer func() { _ = file.Close() }()
	var r io.Reader = file
	if filepath.Ext(name) == ".gz" {
		if r, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := io.ReadAll(r)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for i, line := range strings.Split(string(text), "\n") {
		switch row := strings.Split(strings.TrimSpace(line), "\t"); {
		case row[0] == "":
		case len(row) < cells:
			return fmt.Errorf("%s:%d: the row has %d cells, not %d", path, i+1, len(row), cells)
		default:
			visit(row)
		}
	}
	return nil
}
