package tagger

import (
	"maps"
	"math"
	"slices"

	"github.com/lacuna/lacuna/internal/ccg"
	"github.com/lacuna/lacuna/internal/graph"
)

// Example is a sentence to learn from. Each slice has an entry for each word.
type Example struct {
	Words      []string
	Tags       []string        // empty where unknown
	Categories []*ccg.Category // nil where unknown
	Heads      []int           // the earlier word that it links to, or Unknown
	Converted  bool            // from another kind of treebank, and so by other conventions
	Share      float64         // how often an epoch has it, on average
}

// Unknown stands for a label that teaches nothing.
const Unknown = -1

// token is a word of an example, in numbers.
type token struct {
	features            []int32
	category, tag, head int
	rarity              float32 // the chance that a step hides which word it is
}

type sentence struct {
	tokens    []token
	converted bool
	share     float64
}

// How often an epoch must have a category or a feature for the model to keep it.
const fewestOfCategory, fewestOfFeature = 2.5, 1.7

func (m *Model) chooseLabels(examples []Example) {
	categories, tags := map[string]float64{}, map[string]float64{}
	for _, e := range examples {
		for i, c := range e.Categories {
			tags[e.Tags[i]]++
			if c != nil {
				categories[c.String()] += e.Share
			}
		}
	}
	delete(tags, "")
	maps.DeleteFunc(categories, func(_ string, count float64) bool { return count < fewestOfCategory })
	m.labels = labels{slices.Sorted(maps.Keys(categories)), slices.Sorted(maps.Keys(tags))}
}

// encode chooses the model's features, and numbers the examples' features and labels.
func (m *Model) encode(examples []Example) []sentence {
	var seen graph.Names
	var counts []float64
	var features []int32
	d := describer{dictionary: &m.Dictionary, emit: func(feature []byte) {
		id := seen.Add(string(feature))
		counts = append(counts, make([]float64, seen.Len()-len(counts))...)
		features = append(features, id)
	}}
	sentences := make([]sentence, len(examples))
	for k, e := range examples {
		s := &sentences[k]
		s.converted, s.share = e.Converted, e.Share
		d.sentence(e.Words, func() {
			for _, id := range features {
				counts[id] += e.Share
			}
			i := len(s.tokens)
			t := token{features: features, category: Unknown, tag: place(m.Tags, e.Tags[i]), head: e.Heads[i]}
			if c := e.Categories[i]; c != nil {
				t.category = place(m.Categories, c.String())
			}
			s.tokens, features = append(s.tokens, t), nil
		})
	}
	m.features.Add(convertedFeature)
	for _, s := range sentences {
		for i := range s.tokens {
			t := &s.tokens[i]
			t.rarity = 0.06 + 1.2/float32(1.5+counts[t.features[0]])
			t.features = slices.DeleteFunc(t.features, func(id int32) bool { return counts[id] < fewestOfFeature })
			for j, id := range t.features {
				t.features[j] = m.features.Add(seen.Name(id))
			}
		}
	}
	return sentences
}

func place(sorted []string, label string) int {
	if i, found := slices.BinarySearch(sorted, label); found {
		return i
	}
	return Unknown
}

// fitTags notes which tags go with each category, so that a word that a parse takes for a verb gets a verb's tag.
func (m *Model) fitTags(sentences []sentence) {
	const usual = 0.02 // a tag with this share of a category's words is as good as any
	counts := make([]float64, len(m.Categories)*len(m.Tags))
	totals := make([]float64, len(m.Categories))
	for _, s := range sentences {
		for _, t := range s.tokens {
			if t.category != Unknown && t.tag != Unknown {
				counts[t.category*len(m.Tags)+t.tag]++
				totals[t.category]++
			}
		}
	}
	for i, count := range counts {
		share := (count + usual) / (totals[i/len(m.Tags)] + 1)
		m.tagFit = append(m.tagFit, float32(2*math.Log(min(1, share/usual))))
	}
}

// categoryParts lists for each category the traits that it shares with others, so that a rare one learns from them.
func categoryParts(categories []string) (parts [][]int32, count int) {
	var names graph.Names
	for _, text := range categories {
		c := ccg.MustCategory(text)
		own := []int32{names.Add("bare " + c.Bare().String()), names.Add("target " + c.Target().String())}
		if c.Slash != 0 {
			own = append(own, names.Add("first "+string(c.Slash)+c.Argument.String()), names.Add("result "+c.Result.String()))
		}
		arguments := c.Target().Atom
		for ; c.Slash != 0; c = c.Result {
			arguments += string(c.Slash) + c.Argument.String()
		}
		parts = append(parts, append(own, names.Add("arguments "+arguments)))
	}
	return parts, names.Len()
}
