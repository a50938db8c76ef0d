package lacuna

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/text"
)

// Linking reads more text for this model. It looks for the model's entities, by their ids and their names, and for
// those of the facts and names among the changes.
func (m *Model) Linking(changes Changes) (l Linking, err error) {
	err = m.use(func(c *contents, _ *blend.Judge) error {
		names, _ := c.annotationRows()
		l.Names, l.Observer = slices.Concat(changes.Names, names), changes.Observer
		l.Facts = &Facts{list: graph.List{Entities: *c.entities.Clone(), Relations: *c.relations.Clone()}}
		added := cmp.Or(changes.Facts, &Facts{})
		l.Facts.labels = added.labels
		for f := range added.All() {
			l.Facts.add(f)
		}
		return nil
	})
	return l, err
}

func (f *Facts) add(fact Fact) { f.list.Add(fact.Head, fact.Relation, fact.Tail) }

// holds reports that a graph over these names has a fact.
func (v vocabulary) holds(g *graph.Graph, f Fact) bool {
	id, unknown := v.identify(f)
	return unknown == nil && g.Has(id.Edge())
}

// falseFacts is those that were given, without their consequences if the model's file tells the two apart.
func (c *contents) falseFacts() *graph.Graph {
	if c.logic == nil {
		return graph.New(c.known.Entities(), nil)
	}
	return cmp.Or(c.negatives, c.logic.World.False)
}

// mergeFacts gives the facts to learn, in which old entities and relations keep their numbers. It sets the validation
// facts and the false ones.
func (u *update) mergeFacts() (*Facts, error) {
	old, denied := u.old, u.denied()
	truths, err := u.truths(denied)
	if err != nil {
		return nil, err
	}
	facts := &Facts{list: graph.List{Relations: *old.relations.Clone()}}
	for entity := range int32(old.entities.Len() - u.header.Info.TextEntities) {
		facts.list.Entities.Add(old.entities.Name(entity))
	}
	u.Valid, u.retracted = &Facts{}, &Facts{}
	isDenied := setOf(denied)
	for _, id := range old.known.Facts() {
		switch f, valid := old.spell(id), old.valid.Has(id.Edge()); {
		case isDenied[f]:
			u.retracted.add(f)
		case !valid:
			facts.add(f)
		case !truths[f]:
			u.Valid.add(f)
		}
	}
	for f := range u.added.All() {
		facts.add(f)
	}
	for _, f := range old.spellAll(old.falseFacts().Facts()) {
		if !truths[f] {
			denied.add(f)
		}
	}
	if denied.Len() > 0 {
		u.Negatives = denied
	}
	return facts, nil
}

// denied is the facts that the changes make false.
func (u *update) denied() *Facts {
	denied := &Facts{}
	var absent, believed []Fact
	for f := range cmp.Or(u.changes.Retract, &Facts{}).Distinct().All() {
		if u.old.holds(u.old.known, f) {
			denied.add(f)
		} else {
			absent = append(absent, f)
		}
	}
	for f := range cmp.Or(u.changes.Negatives, &Facts{}).Distinct().All() {
		if denied.add(f); u.old.holds(u.old.known, f) {
			believed = append(believed, f)
		}
	}
	u.noteSome(absent, "not retracted, as the model does not have them")
	u.noteSome(believed, "retracted, as they are now given as false")
	return denied
}

// truths is the facts that the changes make true. It sets those of them that are still to be learned.
func (u *update) truths(denied *Facts) (map[Fact]bool, error) {
	old, given := u.old, cmp.Or(u.changes.Facts, &Facts{}).Distinct()
	truths, wasFalse := setOf(given), old.falseFacts()
	for f := range denied.All() {
		if truths[f] {
			return nil, fmt.Errorf("%s is both added and retracted or given as false; remove one of the two", f)
		}
	}
	u.added = &Facts{}
	var repeated, validated, restored []Fact
	for f := range given.All() {
		switch {
		case old.holds(old.valid, f):
			validated = append(validated, f)
		case old.holds(old.known, f):
			repeated = append(repeated, f)
			continue
		case old.holds(wasFalse, f):
			restored = append(restored, f)
		}
		u.added.add(f)
	}
	u.noteSome(repeated, "that the model has learned already")
	u.noteSome(validated, "no longer kept for validation, but learned")
	u.noteSome(restored, "no longer false")
	return truths, nil
}

func setOf(facts *Facts) map[Fact]bool {
	set := map[Fact]bool{}
	for f := range facts.All() {
		set[f] = true
	}
	return set
}

func (o Observer) noteSome(facts []Fact, what string) {
	if len(facts) > 0 {
		o.notef("facts %s: %d, such as %s", what, len(facts), facts[0])
	}
}

// mergeText is the old text and then the new, or nil if there is neither.
func (u *update) mergeText() *Text {
	if u.old.corpus == nil {
		return u.changes.Text
	}
	old := u.old.corpus.asRead(u.old.entities)
	if u.changes.Text == nil {
		return &Text{joinCorpora(old)}
	}
	both := joinCorpora(old, u.changes.Text.corpus)
	if len(both.Triples) == len(old.Triples) { // or a text given twice would count twice
		u.notef("the text has no textual triple that the model lacks, so it is left out")
		both = joinCorpora(old)
	}
	return &Text{both}
}

func joinCorpora(parts ...*text.Corpus) *text.Corpus {
	all := &text.Corpus{}
	for _, part := range parts {
		all.Append(part)
	}
	return all
}

// asRead undoes newCorpus.
func (c *corpus) asRead(entities *graph.Names) *text.Corpus {
	read := &text.Corpus{Entities: *entities, Phrases: *c.phrases, Quotes: c.quotes, Triples: make([]graph.Fact, c.triples.Len())}
	for _, triple := range c.triples.Facts() {
		place, _ := c.triples.Place(triple.Edge())
		read.Triples[c.numbers[place]] = triple
	}
	x := c.prior.Index
	for i, entity := range x.Entities {
		read.Mentions = append(read.Mentions, text.Mention{Entity: entity, Document: x.Documents[i], Line: x.Lines[i], Sentence: x.Sentences[i]})
	}
	return read
}

// mergeRules is the old rules and then the new, or nil if there are neither. It notes which relations the new ones have.
func (u *update) mergeRules(facts *Facts) (*Rules, error) {
	const name = "the model's rules"
	given := u.changes.Rules
	if given == nil && len(u.old.rules) == 0 {
		return nil, nil
	} else if given == nil {
		return ParseRules(string(u.old.ruleText), name), nil
	}
	names := vocabulary{u.names.entities.Clone(), u.names.relations}
	for i := 0; u.Text != nil && i < u.Text.corpus.Entities.Len(); i++ {
		names.entities.Add(u.Text.corpus.Entities.Name(int32(i)))
	}
	// The new rules go first here, so that a mistake has its own line, but they may use what the old conclude.
	list, names, err := ParseRules(given.text+"\n"+string(u.old.ruleText), given.name).bind(names, graph.New(names.entities.Len(), facts.list.Facts))
	if err != nil {
		return nil, err
	}
	firstOld := len(list) - len(u.old.rules)
	if firstOld == 0 {
		u.notef("%s holds no rules", given.name)
	}
	var lines []string
	places := map[string]int{}
	for i, rule := range slices.Concat(list[firstOld:], list[:firstOld]) {
		line, unweighted := rule.Text(names.forRules()), rule
		unweighted.Weight, unweighted.Certain = 1, true
		formula := unweighted.Text(names.forRules())
		place, had := places[formula]
		if !had {
			place, places[formula], lines = len(lines), len(lines), append(lines, "")
		}
		if i >= len(u.old.rules) && lines[place] != line {
			for _, atom := range rule.Atoms() {
				u.ruled = append(u.ruled, atom.Relation)
			}
		}
		lines[place] = line
	}
	slices.Sort(u.ruled)
	if u.ruled, u.names.relations = slices.Compact(u.ruled), names.relations; len(lines) == 0 {
		return nil, nil
	}
	return ParseRules(strings.Join(lines, "\n"), name), nil
}
