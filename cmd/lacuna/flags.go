package main

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/rows"
)

// inputFlags apply to every file of facts that a command reads.
type inputFlags struct {
	Header   bool     `group:"Reading facts" xor:"header" help:"The first row of every file names the columns."`
	NoHeader bool     `group:"Reading facts" xor:"header" help:"The first row of every file is a fact."`
	Columns  []string `group:"Reading facts" placeholder:"HEAD,RELATION,TAIL" help:"The three columns, by name or by number from 1."`

	stdinUsed bool
	out       *console
}

// AfterApply is kong's hook.
func (f *inputFlags) AfterApply(out *console) error {
	f.out = out
	return nil
}

// layout is that of the files which are about to be read.
func (f *inputFlags) layout(paths ...string) (layout lacuna.Layout, err error) {
	layout.Columns = f.Columns
	if f.Header {
		layout.Header = lacuna.HasHeader
	} else if f.NoHeader {
		layout.Header = lacuna.NoHeader
	}
	return layout, f.claimStdin(paths...)
}

func (f *inputFlags) read(paths ...string) (*lacuna.Facts, error) {
	if len(f.Columns) != 0 && len(f.Columns) != 3 {
		return nil, usage("--columns takes three columns: head, relation and tail")
	}
	layout, err := f.layout(paths...)
	if err != nil {
		return nil, err
	}
	facts, err := layout.ReadFacts(paths...)
	if err != nil {
		return nil, err
	}
	labels, others := facts.Literals()
	if labels > 0 {
		f.out.note(fmt.Sprintf("labels, taken as names and not as facts: %d", labels))
	}
	if others > 0 {
		f.out.note(fmt.Sprintf("other literals, such as numbers, dates and descriptions, left out: %d", others))
	}
	return facts, nil
}

func (f *inputFlags) claimStdin(paths ...string) error {
	for _, path := range paths {
		if path == "-" && f.out.cluster != nil {
			return usage("only one rank has standard input (-); give a file that all can read")
		}
		if path == "-" && f.stdinUsed {
			return usage("standard input (-) can be read only once")
		}
		f.stdinUsed = f.stdinUsed || path == "-"
	}
	return nil
}

func (f *inputFlags) readIfGiven(path *string) (*lacuna.Facts, error) {
	if path == nil {
		return nil, nil
	}
	return f.read(*path)
}

// given is the paths of those options that were used.
func given(options ...*string) (paths []string) {
	for _, path := range options {
		if path != nil {
			paths = append(paths, *path)
		}
	}
	return paths
}

type formatFlag struct {
	Format *rows.Format `enum:"table,tsv,csv,json,jsonl,parquet" placeholder:"FORMAT" help:"table, tsv, csv, json, jsonl or parquet. By default a table on a terminal, and TSV in a pipe."`
}

// Validate is kong's hook, so that the refusal comes before the work.
func (f formatFlag) Validate() error {
	if f.format() == rows.Parquet && printsToTerminal() {
		return errors.New("--format parquet is not for a terminal; send it to a file, as in > rows.parquet")
	}
	return nil
}

// factFormatFlag is formatFlag for a command whose rows are facts.
type factFormatFlag struct {
	Format *rows.Format `enum:"table,tsv,csv,json,jsonl,parquet,nt,nq,ttl" placeholder:"FORMAT" help:"table, tsv, csv, json, jsonl, parquet, or RDF as nt, nq or ttl. By default a table on a terminal, and TSV in a pipe."`
}

func (f factFormatFlag) forRows() formatFlag { return formatFlag(f) }

// Validate is kong's hook.
func (f factFormatFlag) Validate() error { return f.forRows().Validate() }

// printsToTerminal is false under mpirun, which gives each rank a terminal wherever its own output goes.
func printsToTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) && !lacuna.UnderMPI() }

func (f formatFlag) format() rows.Format {
	switch {
	case f.Format != nil:
		return *f.Format
	case printsToTerminal():
		return rows.Table
	}
	return rows.TSV
}

// writeRows prints a row for each item.
func writeRows[T any](f formatFlag, fields []string, items iter.Seq[T], row func(T) []any) error {
	return rows.Write(os.Stdout, f.format(), fields, func(yield func([]any) bool) {
		for item := range items {
			if !yield(row(item)) {
				return
			}
		}
	})
}

type field struct {
	name  string
	value any
}

func unzip(record []field) (names []string, values []any) {
	for _, f := range record {
		names, values = append(names, f.name), append(values, f.value)
	}
	return names, values
}

func (f formatFlag) writeRecord(record []field) error {
	names, values := unzip(record)
	return rows.WriteOne(os.Stdout, f.format(), names, values)
}

type threadsFlag struct {
	Threads uint `placeholder:"N" help:"Threads to use; by default one for each processor."`
}

// withModel opens a model for the length of a call.
func (f threadsFlag) withModel(path string, out *console, use func(*lacuna.Model) error) error {
	if path == "-" {
		return usage("a model cannot come from standard input; give its path")
	}
	model, err := lacuna.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = model.Close() }()
	if !model.Info().Finished {
		out.note(path + " is from an interrupted run; train with --resume to finish it")
	}
	model.Threads = int(f.Threads)
	return use(model)
}

// refuseToReplace stops an output from overwriting an input, under whatever name.
func refuseToReplace(output string, inputs ...string) error {
	if output == "-" {
		return usage("the output must be a path, not standard output")
	}
	target, err := os.Stat(output)
	if err == nil && slices.ContainsFunc(inputs, func(input string) bool {
		source, err := os.Stat(input)
		if input == "-" {
			source, err = os.Stdin.Stat()
		}
		return err == nil && os.SameFile(source, target)
	}) {
		return usage(fmt.Sprintf("%s is also an input, and would be lost; choose another output", output))
	}
	return nil
}
