package coq

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/abduce"
	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// The limits of a request. Every pair of its predicates is scored.
const (
	mostPredicates = 1000
	longestRequest = 1 << 20
)

// request is one line of JSON from the plugin. The settings are the text of Coq's options, and empty where unset.
type request struct {
	ID                   int
	Knowledge, Threshold string
	Predicates           []goalPredicate
}

// goalPredicate is known where the goal may assume it, and wanted where the goal may have to prove it.
type goalPredicate struct {
	Name          string
	Type          int // the same number for the same type
	Known, Wanted bool
}

// loan is an axiom between two of a request's predicates.
type loan struct {
	from, to int
	*prover.Axiom
}

// ServeTactic answers the abduction tactic until the input ends. It opens each source of knowledge once.
//
// A reply is lines of tab-separated fields. Each starts with the request's id, so that Coq can skip the reply to a
// request that it gave up on. Axioms come first, the likeliest at the top, and then "end" or "error":
//
//	ID  axiom  FROM  TO  EXCLUDES  REMARK
//	ID  end
//	ID  error  MESSAGE
func ServeTactic(in io.Reader, out io.Writer, open func(name string) (lexicon.Knowledge, error)) error {
	server := tacticServer{open: open, opened: map[string]lexicon.Knowledge{}}
	lines, reply := bufio.NewScanner(in), bufio.NewWriter(out)
	lines.Buffer(nil, longestRequest)
	for lines.Scan() {
		var r request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			return fmt.Errorf("the input is not a request of Coq's abduction tactic, which runs this command itself: %w", err)
		}
		loans, err := server.answer(r)
		for _, l := range loans {
			_, _ = fmt.Fprintf(reply, "%d\taxiom\t%d\t%d\t%t\t%s, %.2f, %s\n", r.ID, l.from, l.to, l.Excludes, l.Relation, l.Probability, oneField(l.Source))
		}
		last := "end"
		if err != nil {
			last = "error\t" + oneField(err.Error())
		}
		_, _ = fmt.Fprintf(reply, "%d\t%s\n", r.ID, last)
		if err := reply.Flush(); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("reading a request of at most %d bytes: %w", longestRequest, err)
	}
	return nil
}

func oneField(text string) string { return strings.Join(strings.Fields(text), " ") }

type tacticServer struct {
	open   func(name string) (lexicon.Knowledge, error)
	opened map[string]lexicon.Knowledge
}

func (s tacticServer) answer(r request) ([]loan, error) {
	if len(r.Predicates) > mostPredicates {
		return nil, fmt.Errorf("the goal has %d predicates, and the limit is %d; clear some hypotheses", len(r.Predicates), mostPredicates)
	}
	threshold, err := thresholdOf(r.Threshold)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(r.Knowledge, "both")
	if s.opened[name] == nil {
		knowledge, err := s.open(name)
		if err != nil {
			return nil, fmt.Errorf("%w (it comes from Set Lacuna Knowledge)", err)
		}
		if knowledge == nil {
			return nil, nil
		}
		s.opened[name] = knowledge
	}
	return lendPairs(&abduce.Lender{Knowledge: s.opened[name], Threshold: threshold}, r.Predicates), nil
}

func thresholdOf(text string) (float32, error) {
	if text == "" {
		return lexicon.Threshold, nil
	}
	if threshold, err := strconv.ParseFloat(text, 32); err == nil && threshold >= 0 && threshold <= 1 {
		return float32(threshold), nil
	}
	return 0, fmt.Errorf(`the threshold is %q; use a number from 0 to 1, as in Set Lacuna Threshold "0.6"`, text)
}

// lendPairs shows the lender two predicates at a time, so that each axiom is about those two alone.
func lendPairs(lender prover.Lender, predicates []goalPredicate) (loans []loan) {
	// The plugin knows the real types and makes the formulas, so here all are said of one entity.
	atoms := make([]prover.Atom, len(predicates))
	for i, p := range predicates {
		atoms[i] = prover.Atom{Predicate: logic.Constant(p.Name, logic.Arrow(logic.Entity, logic.Prop)), Args: []int{0}}
	}
	lend := func(from, to int, gap prover.Gap) {
		for _, axiom := range lender.Lend(gap) {
			if axiom.Excludes && axiom.From != lexicon.LemmaOf(logic.WordOf(predicates[from].Name)) {
				loans = append(loans, loan{to, from, axiom})
			} else {
				loans = append(loans, loan{from, to, axiom})
			}
		}
	}
	for i, a := range predicates {
		for j, b := range predicates {
			if i == j || !a.Known || a.Type != b.Type {
				continue
			}
			if b.Wanted {
				lend(i, j, prover.Gap{Known: []prover.Atom{atoms[i]}, Wanted: []prover.Atom{atoms[j]}})
			}
			if b.Known && i < j {
				lend(i, j, prover.Gap{Known: []prover.Atom{atoms[i], atoms[j]}})
			}
		}
	}
	slices.SortStableFunc(loans, func(a, b loan) int { return cmp.Compare(b.Probability, a.Probability) })
	return loans
}
