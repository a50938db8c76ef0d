package entail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/abduce"
	"github.com/lacuna/lacuna/internal/ccg/words"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
	"github.com/lacuna/lacuna/internal/semantics"
)

// The most sentences of one problem, and the most choices of their readings that are tried.
const (
	mostSentences = 1000
	mostChoices   = 16
)

// Prove never fails: a problem that cannot be understood is unknown, with a note.
func (p *Prover) Prove(problem Problem) Result {
	result := p.attempt(problem)
	repeated := slices.ContainsFunc(problem.Premises, func(premise Sentence) bool { return p.sameWords(premise, problem.Hypothesis) })
	if repeated && result.Answer != Yes && (len(problem.Premises) == 1 || result.proof.Verdict != prover.Contradictory) {
		result.repeat(problem.Hypothesis.Text)
	}
	result.ID, result.Gold, result.Group = problem.ID, problem.Gold, problem.Group
	return result
}

// repeat makes the answer yes. A sentence with no formula is taken as one proposition.
func (r *Result) repeat(text string) {
	premise := slices.IndexFunc(r.problem.Premises, func(f *logic.Term) bool { return logic.Same(f, r.problem.Hypothesis) })
	if premise < 0 {
		whole := logic.Constant("_sentence", logic.Prop)
		said := []Reading{{Text: text, meaning: semantics.Reading{Formula: whole}}}
		r.Premises, r.Hypothesis, r.problem, premise = said, said, prover.Problem{Premises: []*logic.Term{whole}, Hypothesis: whole}, 0
	}
	r.Axioms, r.Note = nil, "the hypothesis repeats a premise"
	r.take(prover.Repeated(r.problem, premise))
}

func (p *Prover) sameWords(a, b Sentence) bool {
	if p.opt.Logic || a.Formulas != nil {
		return a.Text == b.Text && a.Text != "" && slices.Equal(a.Formulas, b.Formulas)
	}
	tokens := words.Split(a.Text)
	return words.First(tokens) >= 0 && slices.Equal(tokens, words.Split(b.Text))
}

// attempt tries the likeliest readings first, and stops at the first answer.
func (p *Prover) attempt(problem Problem) Result {
	var sentences []*understood
	var unread []error
	add := func(sentence Sentence, name string) (whole bool) {
		parts := p.apart(sentence)
		if len(sentences)+len(parts) > mostSentences {
			unread, parts = append(unread, fmt.Errorf("%s: a problem may have at most %d sentences", name, mostSentences)), nil
		}
		before := len(sentences)
		for _, part := range parts {
			s := p.understand(part)
			if _, ok := s.reading(0); ok {
				sentences = append(sentences, s)
			} else {
				unread = append(unread, fmt.Errorf("%s: %w", name, s.err))
			}
		}
		return parts != nil && len(sentences)-before == len(parts)
	}
	for i, premise := range problem.Premises {
		add(premise, fmt.Sprintf("premise %d", i+1))
	}
	premises := len(sentences)
	result := Result{Answer: Unknown}
	if add(problem.Hypothesis, "the hypothesis") && (premises > 0 || unread == nil) {
		result = p.choose(sentences, premises)
	}
	notes := []string{result.Note}
	for _, err := range unread {
		notes = append(notes, err.Error())
	}
	if unread != nil && result.proof.Verdict != prover.Contradictory {
		notes = notes[1:] // what stayed unproved means little when a sentence is missing
	}
	result.Unread, result.Note = unread, strings.Join(notes[:min(len(notes), 4)], "; ")
	return result
}

func (p *Prover) choose(sentences []*understood, premises int) Result {
	lender := &abduce.Lender{Knowledge: p.knowledge, Threshold: float32(p.opt.Threshold)}
	try := func(choice []int) Result {
		readings := make([]Reading, len(sentences))
		for i, s := range sentences {
			readings[i], _ = s.reading(choice[i])
		}
		return p.try(readings[:premises], readings[premises:], lender)
	}
	first := try(make([]int, len(sentences)))
	if first.proof.Verdict != prover.Open {
		return first
	}
	for _, choice := range otherChoices(sentences) {
		if result := try(choice); result.Proved() {
			return result
		}
	}
	return first
}

// otherChoices has the likeliest ways to read one or two sentences otherwise than best.
func otherChoices(sentences []*understood) [][]int {
	type change struct {
		sentence, reading int
		loss              float64
	}
	changes := []change{{sentence: -1}}
	for i, s := range sentences {
		for j := 1; len(changes) < 4*mostChoices; j++ {
			r, ok := s.reading(j)
			if !ok {
				break
			}
			changes = append(changes, change{i, j, s.readings[0].Score - r.Score})
		}
	}
	var pairs [][2]change
	for i, a := range changes {
		for _, b := range changes[i+1:] {
			if a.sentence != b.sentence && a.loss+b.loss <= widestMargin {
				pairs = append(pairs, [2]change{a, b})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]change) int { return cmp.Compare(a[0].loss+a[1].loss, b[0].loss+b[1].loss) })
	choices := make([][]int, min(len(pairs), mostChoices))
	for i := range choices {
		choices[i] = make([]int, len(sentences))
		for _, c := range pairs[i] {
			if c.sentence >= 0 {
				choices[i][c.sentence] = c.reading
			}
		}
	}
	return choices
}

// try proves one choice of readings. A hypothesis of several sentences is their conjunction.
func (p *Prover) try(premises, hypothesis []Reading, lender *abduce.Lender) Result {
	result := Result{Premises: premises, Hypothesis: hypothesis}
	var meanings []semantics.Reading
	var formulas []*logic.Term
	for _, r := range slices.Concat(premises, hypothesis) {
		meanings, formulas = append(meanings, r.meaning), append(formulas, r.meaning.Formula)
	}
	n := len(premises)
	lender.Hear(meanings[:n], meanings[n:])
	result.problem = prover.Problem{Premises: formulas[:n], Hypothesis: logic.Join(logic.And, formulas[n:]...)}
	result.take(prover.Prover{Library: p.library, Lender: lender, Steps: p.opt.Steps}.Prove(result.problem))
	return result
}
