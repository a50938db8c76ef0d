package main

import (
	"context"
	"fmt"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/text"
)

type textCommand struct {
	Paths []string `arg:"" name:"corpus" help:"Files or folders; - is standard input."`
	Facts []string `sep:"none" placeholder:"FILE" help:"Facts whose entities to look for in plain text; may be repeated."`
	Names *string  `placeholder:"FILE" help:"Rows of an entity and a name that the text uses for it."`
	Stats bool     `help:"Count what was read and linked instead."`
	formatFlag
	inputFlags
}

func (c *textCommand) Run(ctx context.Context, out *console) error {
	facts, err := c.readKnown(c.Facts...)
	if err != nil {
		return err
	}
	corpus, err := c.readNamedText(ctx, c.Paths, facts, c.Names, out)
	if err != nil {
		return err
	}
	s := corpus.Stats()
	if s.Mentions == 0 && len(c.Facts) == 0 && c.Names == nil {
		return usage("plain text has no entities marked; say which to look for with --facts or --names")
	}
	if !c.Stats {
		return writeRows(c.formatFlag, []string{"head", "phrase", "tail"}, corpus.Triples(),
			func(t lacuna.Triple) []any { return []any{t.Head, t.Phrase, t.Tail} })
	}
	return c.writeRecord([]field{
		{"files", s.Files}, {"documents", s.Documents}, {"sentences", s.Sentences}, {"paired_sentences", s.PairedSentences},
		{"mentions", s.Mentions}, {"entities", s.Entities}, {"phrases", s.Phrases}, {"triples", s.Triples},
	})
}

// refuseAsText stops other files from being read as part of a corpus, where held-out facts would give themselves away.
func refuseAsText(corpora []string, files ...string) error {
	for _, corpus := range corpora {
		for _, file := range files {
			if file != "-" && text.Includes(corpus, file) {
				return usage(fmt.Sprintf("--text %s would read %s as text too; keep the corpus in a place of its own", corpus, file))
			}
		}
	}
	return nil
}

// readOptional reads the rows of an option's file, if it was given.
func readOptional[T any](f *inputFlags, path *string, read func(path string) ([]T, error)) ([]T, error) {
	if err := f.claimStdin(given(path)...); err != nil || path == nil {
		return nil, err
	}
	return read(*path)
}

// readNamedText is readText for a command that has no other use for the names.
func (f *inputFlags) readNamedText(ctx context.Context, paths []string, facts *lacuna.Facts, path *string, out *console) (*lacuna.Text, error) {
	names, err := readOptional(f, path, lacuna.ReadNames)
	if err != nil {
		return nil, err
	}
	return f.readText(ctx, paths, facts, names, out)
}

// readText gives nil if there are no paths. It says how much was linked, and what was left out.
func (f *inputFlags) readText(ctx context.Context, paths []string, facts *lacuna.Facts, names []lacuna.Name, out *console) (corpus *lacuna.Text, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	linking := lacuna.Linking{Facts: facts, Names: names, Observer: out.observer(nil)}
	if err := f.claimStdin(paths...); err != nil {
		return nil, err
	}
	if corpus, err = linking.ReadText(ctx, paths...); err != nil {
		return nil, err
	}
	s := corpus.Stats()
	out.note(fmt.Sprintf("linked %d mentions of %d entities; %d of %d sentences have two or more, which gives %d textual triples",
		s.Mentions, s.Entities, s.PairedSentences, s.Sentences, s.Triples))
	for _, left := range []struct {
		what  string
		count int
	}{
		{"files of other kinds, skipped", s.SkippedFiles},
		{"mentions that fit several entities, left out", s.AmbiguousMentions},
		{"sentences cut for their length", s.CutSentences},
		{"pairs of mentions too far apart in their sentence, left out", s.DroppedPairs},
	} {
		if left.count > 0 {
			out.note(fmt.Sprintf("%s: %d", left.what, left.count))
		}
	}
	return corpus, nil
}
