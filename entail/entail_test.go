package entail_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/coq"
	"github.com/lacuna/lacuna/internal/testenv"
)

func Example() {
	prover, err := entail.New(entail.Options{})
	if err != nil {
		panic(err)
	}
	result := prover.Prove(entail.NewProblem("A man is hiking through a wooded area", "A person is walking"))
	fmt.Println(result.Answer)
	for _, axiom := range result.Axioms {
		fmt.Println(axiom.Formula)
	}
	// Unordered output:
	// yes
	// all x.(_man(x) -> _person(x))
	// all e.(_hike(e) -> _walk(e))
}

func proverWith(t testing.TB, opt entail.Options) *entail.Prover {
	t.Helper()
	prover, err := entail.New(opt)
	if err != nil {
		t.Fatal(err)
	}
	return prover
}

func proveFile(t *testing.T, opt entail.Options, path string) (results []entail.Result, score entail.Score) {
	t.Helper()
	problems, err := entail.ReadProblems(path)
	if err != nil {
		t.Fatal(err)
	}
	for result, err := range proverWith(t, opt).ProveAll(t.Context(), problems) {
		if err != nil || result.ID != problems[len(results)].ID {
			t.Fatalf("problem %s in place %d: %v", result.ID, len(results), err)
		}
		results = append(results, result)
		score.Add(result)
	}
	return results, score
}

// checkCertificates makes each a module of one file, since Coq is slow to start.
func checkCertificates(t *testing.T, results []entail.Result) {
	t.Helper()
	testenv.Need(t, coq.Installed(), "install coq")
	const imports = "Require Import Classical.\n"
	all := imports
	for i, r := range results {
		all += fmt.Sprintf("Module M%d.\n%sEnd M%[1]d.\n", i, strings.Replace(r.Certificate(), imports, "", 1))
	}
	if err := coq.Verify(t.Context(), all); err != nil || !strings.Contains(all, "Qed.") {
		t.Error(err)
	}
}

// The problems are model-labelled, a few for each construction.
const constructions = "testdata/constructions.tsv"

func TestConstructions(t *testing.T) {
	results, _ := proveFile(t, entail.Options{}, constructions)
	for _, r := range results {
		if r.Answer != r.Gold {
			var explained strings.Builder
			_ = r.Explain(&explained)
			t.Errorf("want %s:\n%s", r.Gold, &explained)
		}
	}
	checkCertificates(t, results)
}

func TestThreadsChangeNothing(t *testing.T) {
	one, _ := proveFile(t, entail.Options{Threads: 1}, constructions)
	several, _ := proveFile(t, entail.Options{Threads: 7}, constructions)
	if !slices.EqualFunc(one, several, func(a, b entail.Result) bool { return a.Certificate() == b.Certificate() && a.Note == b.Note }) {
		t.Error("the results differ")
	}
}

func TestAProofCitesOnlyEarlierLinesAndEndsInFalse(t *testing.T) {
	results, _ := proveFile(t, entail.Options{}, constructions)
	cited := regexp.MustCompile(`^(?:part of |a case of |the case that is left, by |by )?((?:\d+(?:, )?)+)`)
	for _, r := range slices.DeleteFunc(results, func(r entail.Result) bool { return !r.Proved() }) {
		lines := r.Proof()
		if last := lines[len(lines)-1]; last.Formula != "False" || last.Depth != 0 {
			t.Errorf("problem %s ends with %v", r.ID, last)
		}
		for i, line := range lines {
			match := cited.FindStringSubmatch(line.Reason)
			if match == nil && !regexp.MustCompile(`^(premise|axiom|supposed)`).MatchString(line.Reason) {
				t.Fatalf("problem %s: %v", r.ID, line)
			}
			for _, number := range regexp.MustCompile(`\d+`).FindAllString(strings.Join(match[min(len(match), 1):], ""), -1) {
				if n := 0; must(fmt.Sscan(number, &n)) != 1 || n > i {
					t.Errorf("problem %s, line %d: %v", r.ID, i+1, line)
				}
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOddSentences(t *testing.T) {
	prover := proverWith(t, entail.Options{})
	const german, dog = "Der Hund schläft unter dem Küchentisch", "A dog barks"
	long := strings.Repeat("the dog of ", 170) + "Tom barks"
	var results []entail.Result
	for _, c := range []struct {
		sentences    []string
		answer, note string
	}{
		{[]string{german, german}, entail.Yes, "repeats a premise"},
		{[]string{long, long + "."}, entail.Yes, "repeats a premise"},
		{[]string{"Tom sings and Tom does not sing", "Tom sings and Tom does not sing"}, entail.Yes, "repeats a premise"},
		{[]string{"of the the and", "Of the the and."}, entail.Yes, ""},
		{[]string{dog, "No dog barks", dog}, entail.Unknown, "the premises contradict each other"},
		{[]string{dog, "No dog barks", "A cat sleeps"}, entail.Unknown, "the premises contradict each other"},
		{[]string{"Tom sings", "Tom does not sing", "Tom sings"}, entail.Unknown, "the premises contradict each other"},
		{[]string{"The goat is not asleep", "The goat is asleep", dog}, entail.Unknown, "the premises contradict each other"},
		{[]string{"", ""}, entail.Unknown, "premise 1: the sentence has no words"},
		{[]string{dog, " . "}, entail.Unknown, "the hypothesis: the sentence has no words"},
		{[]string{dog, german}, entail.Unknown, "the hypothesis: the sentence does not look like English"},
		{[]string{long, dog}, entail.Unknown, "premise 1: the sentence is too long"},
		{[]string{german, "A brown dog barks", dog}, entail.Yes, "premise 1: the sentence does not look like English"},
		{[]string{"A dog barks. A cat sleeps!", "A cat sleeps. A dog barks."}, entail.Yes, ""},
		{[]string{dog, "A dog barks. A cat sleeps."}, entail.Unknown, "unproved: cat, sleep"},
		{[]string{dog, "A brown dog barks in a park"}, entail.Unknown, "unproved: brown, park, in"},
		{[]string{"A well-known café has a 2nd match for fun", "A café has a match"}, entail.Yes, ""},
	} {
		r := prover.Prove(entail.NewProblem(c.sentences...))
		if results = append(results, r); r.Answer != c.answer || !strings.Contains(r.Note, c.note) {
			t.Errorf("%.80q: %s, %s", c.sentences, r.Answer, r.Note)
		}
	}
	checkCertificates(t, results)
}

func TestSpellingsOfOneSentenceHaveOneFormula(t *testing.T) {
	var sentences []entail.Sentence
	for _, text := range []string{"The goat did not sleep.", "The goat didn't sleep", "the goat didn’t sleep.", " The  goat did not sleep "} {
		sentences = append(sentences, entail.Sentence{Text: text})
	}
	for _, parsed := range must(proverWith(t, entail.Options{}).ParseAll(t.Context(), sentences)) {
		if got := parsed.Readings[0].Formula(); got != "exists x.(_goat(x) & -exists e.(_sleep(e) & Subj(e,x)))" {
			t.Errorf("%s: %s", parsed.Text, got)
		}
	}
}

func TestABatchCanBeStopped(t *testing.T) {
	problems := slices.Repeat([]entail.Problem{entail.NewProblem("_p", "_p")}, 1000)
	prover := proverWith(t, entail.Options{Logic: true})
	for result, err := range prover.ProveAll(t.Context(), problems) {
		if err != nil || result.Answer != entail.Yes {
			t.Error(result, err)
		}
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	var errs []error
	for _, err := range prover.ProveAll(ctx, problems) {
		errs = append(errs, err)
		cancel()
	}
	if cancel(); len(errs) != 2 || !errors.Is(errs[1], context.Canceled) {
		t.Error(errs)
	}
}

func TestScore(t *testing.T) {
	var score entail.Score
	for _, pair := range [][2]string{{"yes", "yes"}, {"yes", "unknown"}, {"yes", "unknown"}, {"unknown", "no"}, {"not yes", "no"}, {"not yes", "unknown"}, {"", "yes"}} {
		score.Add(entail.Result{Gold: pair[0], Answer: pair[1]})
	}
	if got := score.String(); !strings.HasPrefix(got, "accuracy 50.00% (3 of 6), precision 66.67%, recall 50.00%") {
		t.Error(got)
	}
}

func TestSICKTrain(t *testing.T) {
	results, score := proveFile(t, entail.Options{}, testenv.Data(t, "entailment", "sick", "SICK_train.txt.gz"))
	if score.Accuracy() < 0.845 || score.Precision() < 0.95 {
		t.Error(&score)
	}
	checkCertificates(t, results[:500])
}

func BenchmarkProve(b *testing.B) {
	prover, problems := proverWith(b, entail.Options{}), must(entail.ReadProblems(constructions))
	for i := 0; b.Loop(); i++ {
		prover.Prove(problems[i%len(problems)])
	}
}
