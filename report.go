package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rank"
	"github.com/lacuna/lacuna/internal/report"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/store"
)

// checkReport fails before training starts if the report could not be written.
func (o Options) checkReport() error {
	if o.Report == "" {
		return nil
	}
	page, _ := filepath.Abs(o.Report)
	model, _ := filepath.Abs(o.Output)
	if extension := strings.ToLower(filepath.Ext(page)); extension != ".html" && extension != ".htm" || page == model {
		return optionErrorf("--report is %s; give it a file of its own that ends in .html", o.Report)
	}
	return store.CheckWritable(o.Report)
}

// survey is what the report says of the held-out facts.
type survey struct {
	ranks []rank.Ranked
	bins  []report.Bin
}

// measure takes a judge whose scorer has not seen the held-out facts.
func (r *run) measure(ctx context.Context, judge *blend.Judge, info Info) (err error) {
	if r.Report == "" || !info.Finished || r.heldOut.Len() == 0 {
		return nil
	}
	count := min(r.heldOut.Len(), 3000)
	if r.Budget > 0 {
		count = min(count, r.plan.CheckFacts)
	}
	sample := graph.New(r.known.Entities(), graph.Shuffled(r.heldOut.Facts(), r.Seed)[:count])
	ranker := rank.Ranker{Pool: r.pool, Scorer: judge.Scorer()}
	if r.survey.ranks, err = ranker.Ranks(ctx, sample, r.known); err != nil {
		return err
	}
	bins, err := judge.Reliability(ctx, r.fitting(info))
	for _, b := range bins {
		r.survey.bins = append(r.survey.bins, report.Bin(b))
	}
	return err
}

func (r *run) writeReport(m *Model) error {
	return m.use(func(c *contents, _ *blend.Judge) error {
		info := m.Info()
		page := report.Page{Warnings: c.warnings(), Bins: r.survey.bins, Relations: c.qualities(r.survey.ranks), Rules: c.bestRules()}
		add := func(label, value string) {
			page.Figures = append(page.Figures, report.Figure{Label: label, Value: value})
		}
		add("Facts", strconv.Itoa(info.Facts))
		add("Entities", strconv.Itoa(info.Entities))
		add("Relations", strconv.Itoa(info.Relations))
		if info.Auto {
			add("Mined rules", strconv.Itoa(info.MinedRules))
		}
		if len(r.survey.ranks) > 0 {
			all := rank.TallyOf(r.survey.ranks)
			add("Held-out MRR", fmt.Sprintf("%.3f", all.MRR()))
			add("Hits@10", fmt.Sprintf("%.3f", all.Hits(10)))
			page.Epochs, page.MRRs = r.trainer.CheckedEpochs, r.trainer.CheckedMRRs
		}
		return store.WriteAtomically(r.Report, page.Write)
	})
}

func (c *contents) qualities(ranks []rank.Ranked) (relations []report.Relation) {
	tallies := make([]rank.Tally, c.relations.Len())
	for _, r := range ranks {
		tallies[graph.RelationOf(r.Link)].Add(r.Rank)
	}
	for relation, size := range c.known.RelationSizes(c.relations.Len()) {
		m := metricsOf(&tallies[relation], 2)
		relations = append(relations, report.Relation{
			Name: c.shown().relations.Name(int32(relation)), Facts: size, Measured: m.Facts, MRR: m.MRR, HitsAt1: m.HitsAt1, HitsAt10: m.HitsAt10,
		})
	}
	slices.SortStableFunc(relations, func(a, b report.Relation) int { return b.Facts - a.Facts })
	return relations
}

// bestRules takes few of each relation, whose best rules are mostly variants of one.
func (c *contents) bestRules() (best []report.Rule) {
	if c.auto == nil {
		return nil
	}
	const most, ofEach = 30, 2
	mined := c.auto.mined
	for relation := range len(mined.Starts) - 1 {
		top := rank.NewTop[rules.Rule](ofEach, 0)
		for i := mined.Starts[relation]; i < mined.Starts[relation+1]; i++ {
			if weight := float32(mined.Weights[i]); weight > top.Floor() {
				if rule := mined.Rule(int(i)); rule.Formula.Parts[1].Op != rules.Not {
					top.Add(rule, weight)
				}
			}
		}
		for _, kept := range top.Best() {
			_, text, _ := strings.Cut(kept.Item.Text(c.shown().forRules()), ": ") // after the weight
			best = append(best, report.Rule{Text: text, Confidence: kept.Item.Weight})
		}
	}
	slices.SortStableFunc(best, func(a, b report.Rule) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return best[:min(len(best), most)]
}
