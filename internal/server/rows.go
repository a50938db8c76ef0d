package server

import (
	"math"

	"github.com/lacuna/lacuna"
)

// Fact is three names in a request.
type Fact struct {
	Head     string `json:"head"`
	Relation string `json:"relation"`
	Tail     string `json:"tail"`
}

// NamedFact is a fact by its ids, with the names to show for them.
type NamedFact struct {
	Fact
	HeadName     string `json:"head_name"`
	RelationName string `json:"relation_name"`
	TailName     string `json:"tail_name"`
}

// CitedFact is a fact that a reason rests on.
type CitedFact struct {
	NamedFact
	False     bool `json:"false,omitempty" doc:"The reason needs it to be false."`
	Uncertain bool `json:"uncertain,omitempty" doc:"It is itself derived by a weighted rule."`
}

// Why is a reason in parts.
type Why struct {
	Kind       string      `json:"kind" enum:"rule,path,sentence,similar,embedding"`
	Rule       string      `json:"rule,omitempty"`
	Confidence *float32    `json:"confidence,omitempty" doc:"Of the rule."`
	Facts      []CitedFact `json:"facts" doc:"The rule's premises, the steps of the path, or the similar known facts."`
	Sentence   string      `json:"sentence,omitempty"`
	Source     string      `json:"source,omitempty" doc:"Of the sentence."`
}

// Reasoned is a reason, both ways.
type Reasoned struct {
	Reason string `json:"reason" doc:"The line that the command line prints."`
	Why    Why    `json:"why"`
}

// figure is null where the command line's is, and has the same digits.
func figure[T float32 | float64](x T) *float32 {
	if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return nil
	}
	return new(float32(x))
}

// each is never nil, so that an empty list is [] in JSON.
func each[T, R any](items []T, row func(T) R) []R {
	rows := make([]R, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

// named takes a fact that the model gave, by ids or by shown names.
func (m *model) named(f lacuna.Fact) NamedFact {
	head, _ := m.Entity(f.Head)
	relation, _ := m.Relation(f.Relation)
	tail, _ := m.Entity(f.Tail)
	return NamedFact{Fact{head.ID, relation.ID, tail.ID}, head.Name, relation.Name, tail.Name}
}

func (m *model) reasoned(r lacuna.Reason) Reasoned { return Reasoned{r.String(), m.why(r)} }

func (m *model) why(r lacuna.Reason) Why {
	cite := func(f lacuna.Fact) CitedFact { return CitedFact{NamedFact: m.named(f)} }
	switch {
	case r.Rule != "":
		premises := each(r.Premises, func(c lacuna.Claim) CitedFact { return CitedFact{m.named(c.Fact), c.False, c.Uncertain} })
		return Why{Kind: "rule", Rule: r.Rule, Confidence: figure(r.Weight), Facts: premises}
	case len(r.Way) > 0:
		return Why{Kind: "path", Facts: each(r.Way, cite)}
	case r.Quote != lacuna.Quote{}:
		return Why{Kind: "sentence", Facts: []CitedFact{}, Sentence: r.Quote.Sentence, Source: r.Quote.Source}
	case len(r.Similar) > 0:
		return Why{Kind: "similar", Facts: each(r.Similar, cite)}
	}
	return Why{Kind: "embedding", Facts: []CitedFact{}}
}
