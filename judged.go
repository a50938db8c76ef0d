package lacuna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/facts"
	"github.com/lacuna/lacuna/internal/plot"
	"github.com/lacuna/lacuna/internal/rank"
)

// Judgement says whether a fact is true.
type Judgement struct {
	Fact
	True bool
}

// ReadJudgements reads a file of facts with a true/false column. The path "-" is standard input.
func ReadJudgements(path string) ([]Judgement, error) { return Layout{}.ReadJudgements(path) }

// ReadJudgements reads a file that has this layout.
func (l Layout) ReadJudgements(path string) ([]Judgement, error) {
	return readPath(path, "judged facts", l.readJudgements)
}

func (l Layout) readJudgements(r io.Reader, name string) ([]Judgement, error) {
	list, truths, err := facts.ReadJudged(r, name, facts.Options(l))
	if err != nil {
		return nil, err
	}
	judgements := make([]Judgement, 0, len(truths))
	for f := range (&Facts{list: *list}).All() {
		judgements = append(judgements, Judgement{f, truths[len(judgements)]})
	}
	return judgements, nil
}

// ScoredJudgement is a judged fact with some system's score for it: higher is likelier, and NaN is never returned.
type ScoredJudgement struct {
	Judgement
	Score float64
}

// JudgedCounts counts distinct judged facts.
type JudgedCounts struct {
	Facts  int
	True   int
	Unseen int // with no score, so never returned
}

// Curve is the best precision at a recall of at least 0, 0.1 and so on to 1.
type Curve = rank.Curve

// RelationPrecision is how well one relation's true facts are ranked above its false ones.
type RelationPrecision struct {
	Relation         string
	AveragePrecision float64 // NaN if no fact is true
	Curve            Curve
	JudgedCounts
}

// Precision is how well true facts are ranked above false ones. Its means are over the relations with a true fact.
type Precision struct {
	MAP         float64
	WeightedMAP float64 // each relation counts as often as it has true facts
	Curve       Curve   // the mean
	Relations   int     // in the means
	JudgedCounts
	ByRelation []RelationPrecision // in order of name
	Known      int                 // facts that the model was given, which flatter it; set by EvaluateJudged
}

// EvaluateJudged measures the order that the scores of [Model.Score] give to judged facts, as [MeasurePrecision] does.
func (m *Model) EvaluateJudged(ctx context.Context, judgements []Judgement) (Precision, error) {
	list := make([]Fact, len(judgements))
	for i, j := range judgements {
		list[i] = j.Fact
	}
	asked, err := NewFacts(list)
	if err != nil {
		return Precision{}, err
	}
	scored, err := m.Score(ctx, asked)
	if err != nil {
		return Precision{}, err
	}
	rows, known := make([]ScoredJudgement, len(scored)), map[Fact]bool{}
	for i, s := range scored {
		rows[i] = ScoredJudgement{Judgement{s.Fact, judgements[i].True}, float64(s.Score)}
		if s.Note == knownNote {
			known[s.Fact] = true
		}
	}
	p, err := MeasurePrecision(rows)
	p.Known = len(known)
	return p, err
}

// MeasurePrecision ranks each relation's facts by score. A true fact that is never returned adds 0, and facts that tie
// get the expected average precision over their orders. A repeated fact counts once, with its best score.
func MeasurePrecision(rows []ScoredJudgement) (p Precision, err error) {
	lists, err := listsByRelation(rows)
	if err != nil {
		return p, err
	}
	for _, relation := range slices.Sorted(maps.Keys(lists)) {
		r := RelationPrecision{Relation: relation}
		r.AveragePrecision, r.Curve = rank.Precision(lists[relation])
		for _, j := range lists[relation] {
			r.count(j)
			p.count(j)
		}
		p.ByRelation = append(p.ByRelation, r)
		if r.True > 0 {
			p.Relations++
		}
	}
	if p.True == 0 {
		return Precision{}, errors.New("no fact is judged true, so there is no precision to measure")
	}
	for _, r := range p.withTrueFacts() {
		p.MAP += r.AveragePrecision
		p.WeightedMAP += r.AveragePrecision * float64(r.True)
		for level, precision := range r.Curve {
			p.Curve[level] += precision / float64(p.Relations)
		}
	}
	p.MAP, p.WeightedMAP = p.MAP/float64(p.Relations), p.WeightedMAP/float64(p.True)
	return p, nil
}

func listsByRelation(rows []ScoredJudgement) (map[string][]rank.Judged, error) {
	lists, places := map[string][]rank.Judged{}, make(map[Fact]int, len(rows))
	for _, row := range rows {
		list := lists[row.Relation]
		switch at, repeated := places[row.Fact]; {
		case !repeated:
			places[row.Fact], lists[row.Relation] = len(list), append(list, rank.Judged{Score: row.Score, True: row.True})
		case list[at].True != row.True:
			return nil, fmt.Errorf("%s is judged both true and false", row.Fact)
		case cmp.Less(list[at].Score, row.Score): // NaN is less than any number
			list[at].Score = row.Score
		}
	}
	return lists, nil
}

func (c *JudgedCounts) count(j rank.Judged) {
	c.Facts++
	if j.True {
		c.True++
	}
	if math.IsNaN(j.Score) {
		c.Unseen++
	}
}

func (p Precision) withTrueFacts() []RelationPrecision {
	return slices.DeleteFunc(slices.Clone(p.ByRelation), func(r RelationPrecision) bool { return r.True == 0 })
}

// SavePlot draws, as SVG, the mean precision-recall curve and those of the seven relations with the most true facts.
func (p Precision) SavePlot(path string) error {
	relations := p.withTrueFacts()
	slices.SortStableFunc(relations, func(a, b RelationPrecision) int { return b.True - a.True })
	lines := []plot.Line{{Name: "mean of " + counted(p.Relations, "relation"), Y: p.Curve[:]}}
	for _, r := range relations[:min(len(relations), plot.MostLines-1)] {
		lines = append(lines, plot.Line{Name: r.Relation, Y: r.Curve[:]})
	}
	return plot.PrecisionRecall(fmt.Sprintf("MAP %.3f, weighted %.3f", p.MAP, p.WeightedMAP), lines).Save(path)
}
