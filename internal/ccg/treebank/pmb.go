package treebank

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/ccg/treebank/ud"
)

// readPMB merges three releases into the splits of release 4. What that release lacks goes to Train.
func readPMB(folder string) (splits [Test + 1][]Sentence, _ error) {
	var releases []Sentence // oldest first
	for _, name := range []string{"train", "dev", "test"} {
		sentences, err := readPieces(filepath.Join(folder, "pmb-3.0.0-gold-derivations", name+".tsv.gz"))
		if err != nil {
			return splits, err
		}
		releases = append(releases, sentences...)
	}
	splitOf := map[string]Split{}
	for _, file := range []struct {
		name  string
		split Split
	}{{"train", Train}, {"eval", Train}, {"dev", Dev}, {"test", Test}} {
		sentences, err := readSupertags(filepath.Join(folder, "pmb-4.0.0-gold-supertags", file.name+".conll.gz"))
		if err != nil {
			return splits, err
		}
		for _, s := range sentences {
			splitOf[s.key()] = file.split
		}
		releases = append(releases, sentences...)
	}
	newest, err := readTrees(filepath.Join(folder, "pmb-5.0.0-gold-derivations", "standard.ccg.gz"), "pmb")
	for _, s := range merge(append(releases, newest...)) {
		split := splitOf[s.key()]
		splits[split] = append(splits[split], s)
	}
	return splits, err
}

// merge keeps the last version of each sentence, with an earlier one's tree if it has none and their leaves agree.
func merge(versions []Sentence) []Sentence {
	var merged []Sentence
	place := map[string]int{}
	for _, s := range versions {
		i, seen := place[s.key()]
		switch {
		case !seen:
			place[s.key()] = len(merged)
			merged = append(merged, s)
		case s.Tree != nil || !sameLeaves(merged[i], s):
			merged[i] = s
		case merged[i].Tree != nil:
			s.Tree = merged[i].Tree
			for j, leaf := range s.Tree.Leaves() {
				leaf.Token = s.Tokens[j]
			}
			merged[i] = s
		}
	}
	return merged
}

func sameLeaves(a, b Sentence) bool {
	return slices.EqualFunc(a.Categories, b.Categories, (*ccg.Category).Equal) &&
		slices.EqualFunc(a.Tokens, b.Tokens, func(x, y ccg.Token) bool { return x.Word == y.Word })
}

// readTable calls add with the rows of each sentence of a file that has a token a line.
func readTable(path string, columns int, add func(rows [][]string) error) error {
	text, err := readFile(path)
	if err != nil {
		return err
	}
	var rows [][]string
	for i, line := range strings.Split(text+"\n\n", "\n") {
		line = strings.TrimSuffix(line, "\r")
		switch cells := strings.Split(line, "\t"); {
		case line == "" && len(rows) > 0:
			if err := add(rows); err != nil {
				return fmt.Errorf("%s:%d: %w", path, i, err)
			}
			rows = nil
		case line == "" || strings.HasPrefix(line, "# "):
		case len(cells) < columns:
			return fmt.Errorf("%s:%d: found %d columns, but need %d", path, i+1, len(cells), columns)
		default:
			rows = append(rows, cells)
		}
	}
	return nil
}

// readSupertags reads release 4. Its symbols are lemmas only for verbs, which are kept.
func readSupertags(path string) (sentences []Sentence, _ error) {
	err := readTable(path, 6, func(rows [][]string) error {
		s := Sentence{Source: "pmb"}
		for _, row := range rows {
			category, err := ccg.ParseCategory(row[4])
			if err != nil {
				return err
			}
			token := ccg.Token{Word: strings.ReplaceAll(row[0], "~", " ")}
			if strings.Contains(row[5], ".v.") && !strings.Contains(row[2], "~") {
				token.Lemma = strings.ToLower(row[2])
			}
			s.Tokens, s.Categories = append(s.Tokens, token), append(s.Categories, category)
		}
		sentences = append(sentences, s)
		return nil
	})
	return sentences, err
}

// readPieces reads release 3, where each token has its piece of the derivation. It skips the derivations, about one in
// a hundred, whose brackets do not balance.
func readPieces(path string) (sentences []Sentence, _ error) {
	err := readTable(path, 7, func(rows [][]string) error {
		if parsed, err := parseTrees(joinPieces(rows), path, "pmb"); err == nil {
			sentences = append(sentences, parsed...)
		}
		return nil
	})
	return sentences, err
}

// joinPieces writes a Prolog term. The pieces lack the commas between children, and the opening of each conj(...).
func joinPieces(rows [][]string) string {
	var term strings.Builder
	var open []string // the categories of the nodes that are not closed yet
	comma := ""
	for _, row := range rows {
		for piece := range strings.FieldsSeq(row[6]) {
			switch _, category, opens := strings.Cut(piece, "("); {
			case piece == "*":
				term.WriteString(comma)
				if row[5] == "conj" && comma != "" && len(open) > 0 {
					conjunct := open[len(open)-1]
					fmt.Fprintf(&term, `conj((%s)\(%s),`, conjunct, conjunct)
					open = append(open, conjunct)
				}
				fmt.Fprintf(&term, "t(%s,'%s')", row[5], strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(row[1]))
				comma = ","
			case strings.Trim(piece, ")") == "":
				term.WriteString(piece)
				open = open[:max(0, len(open)-len(piece))]
			default:
				term.WriteString(comma + piece)
				comma = ""
				if opens && piece[0] != '(' && !strings.ContainsAny(piece[:strings.IndexByte(piece, '(')], `/\`) {
					open = append(open, strings.TrimSuffix(category, ","))
				}
			}
		}
	}
	return "ccg(1," + term.String() + "." // the last piece closes ccg(
}

// argumentHabits learns which prepositional phrases the PMB treats as arguments: by verb and preposition, and by the
// preposition alone for other verbs.
func argumentHabits(sentences []Sentence) ud.IsArgument {
	votes := map[[2]string]int{}
	for _, s := range sentences {
		verb, takesPP := "", false
		for i, token := range s.Tokens {
			category := s.Categories[i].String()
			vote := 0
			switch {
			case token.Lemma != "":
				verb, takesPP = token.Lemma, strings.Contains(category, "/PP")
			case verb != "" && takesPP && category == "PP/NP":
				vote = 1
			case verb != "" && strings.HasPrefix(category, "((S") && strings.HasSuffix(category, `\NP))/NP`):
				vote = -1
			}
			if vote != 0 {
				preposition := strings.ToLower(token.Word)
				votes[[2]string{verb, preposition}] += vote
				votes[[2]string{"", preposition}] += vote
				verb = ""
			}
		}
	}
	return func(verb, preposition string) bool {
		if vote := votes[[2]string{verb, preposition}]; vote != 0 {
			return vote > 0
		}
		return votes[[2]string{"", preposition}] > 0
	}
}
