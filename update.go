package lacuna

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/train"
)

// Changes are what [Model.Update] does to a model. Any may be nil. Where they contradict the model, they win.
type Changes struct {
	Facts     *Facts // to learn; their entities and relations may be new
	Retract   *Facts // of the model, which count as false from now on
	Negatives *Facts // known to be false
	Rules     *Rules // one that the model has already only changes its weight
	Text      *Text  // read with the result of [Model.Linking]
	Names     []Name // which go before those that the model has, and so are shown
	Types     []Type
	Observer
}

// Add adds a fact to those to learn, or else to those known to be false.
func (c *Changes) Add(f Fact, isTrue bool) {
	list := &c.Negatives
	if isTrue {
		list = &c.Facts
	}
	if *list == nil {
		*list = &Facts{}
	}
	(*list).add(f.clean())
}

// Update gives a model that has learned some changes, in a fraction of the time that training takes. The same model
// and changes give the same result on one machine. This model stays as it is, and may be closed before the other.
func (m *Model) Update(ctx context.Context, changes Changes) (updated *Model, err error) {
	switch info := m.Info(); {
	case info.Settings.Paired():
		return nil, errors.New("a universal-schema model cannot be updated, as its rows are pairs of entities; train it again on all the facts")
	case !info.Finished:
		return nil, errors.New("this model is from an interrupted run; train with --resume to finish it before updating it")
	case info.Inject == injectInfer && changes.Text != nil:
		return nil, optionErrorf("this model uses rules alone (--inject infer), so --text does not go with it")
	}
	err = m.use(func(c *contents, judge *blend.Judge) error {
		old, err := m.unmapped(c)
		if err != nil {
			return err
		}
		u := &update{old: old, header: m.header, changes: changes}
		u.run = &run{pool: judge.Ranker.Pool, updating: true,
			Inject: m.header.Info.Inject, Seed: m.header.Info.Settings.Seed, Threads: m.Threads, Observer: changes.Observer}
		updated, err = u.apply(ctx)
		return err
	})
	return updated, err
}

// CheckOutput finds out, before the work is done, whether a model can be saved at path without replacing other data.
func CheckOutput(path string) error { return checkOutput(path) }

// unmapped is the contents in memory that outlives the model's file.
func (m *Model) unmapped(c *contents) (*contents, error) {
	if m.file == nil {
		return c, nil
	}
	c, err := readContents("the model", m.file, m.header)
	if err != nil {
		return nil, err
	}
	for _, f := range c.fields() {
		f.unmap()
	}
	c.deferredKnown, c.deferredValid = nil, nil
	return c, nil
}

// update is one call of Update: a run whose inputs are the old model's with the changes, and that starts from its weights.
type update struct {
	*run
	old     *contents
	header  header
	changes Changes

	added, retracted *Facts  // what really changes among the learned facts
	ruled            []int32 // the relations of the rules that are new
}

func (u *update) apply(ctx context.Context) (*Model, error) {
	facts, err := u.mergeFacts()
	if err != nil {
		return nil, err
	}
	u.names, u.Text = facts.vocabulary(), u.mergeText()
	if u.Rules, err = u.mergeRules(facts); err != nil {
		return nil, err
	}
	names, types := u.old.annotationRows()
	u.Names, u.Types = slices.Concat(u.changes.Names, u.changes.Facts.labelsOf(u.names.entities, u.names.relations), names), slices.Concat(types, u.changes.Types)
	data, err := u.gather(ctx, facts)
	if err == nil {
		err = u.checkRetracted()
	}
	if err != nil {
		return nil, err
	}
	c := new(*u.old) // so that whatever needs no change is kept
	c.vocabulary, c.known, c.valid, c.habits = u.names, u.known, u.heldOut, u.habitsOf(u.known, u.world)
	c.annotations, c.judges = u.annotations, nil
	c.logic, c.negatives, c.rules, c.ruleText, c.world, c.ruleScorer = nil, nil, nil, nil, rules.World{}, nil
	m := &Model{Threads: u.Threads, header: u.header, load: func() (*contents, error) { return c, nil }}
	info := &m.header.Info
	info.Entities, info.Relations, info.Facts, info.ValidFacts = u.known.Entities(), u.names.relations.Len(), u.learn.Len(), u.heldOut.Len()
	info.Rules, info.Inject = len(u.theory.rules), u.Inject
	if c.embedding != nil {
		if c.embedding, err = u.adjust(ctx, data, info); err != nil {
			return nil, err
		}
	}
	if c.auto != nil {
		if c.auto, err = u.blending(ctx); err != nil {
			return nil, err
		}
		info.MinedRules = c.auto.mined.Len()
	}
	if u.Text != nil {
		u.addText(m, c)
	}
	if c.connect(*info); u.Rules != nil || u.Negatives != nil || u.Inject == injectInfer {
		if err := u.addLogic(ctx, m, c); err != nil {
			return nil, err
		}
		info.DerivedFacts = c.logic.Derived.Len()
	}
	u.summarise()
	return m, nil
}

// checkRetracted refuses a retraction that a certain rule would undo, as reasons would go on citing the fact.
func (u *update) checkRetracted() error {
	retracted, _ := u.names.index(u.retracted)
	for _, d := range certainOnly(u.derivations) {
		if !d.False && retracted.Has(d.Edge()) {
			return fmt.Errorf("%s cannot be retracted, as it follows %s; retract a premise too, or give the rule a weight with --rules",
				u.names.spell(d.Fact), u.names.explain(u.theory.rules[d.Rule], u.world, d))
		}
	}
	return nil
}

// adjust has the trainer go on from the old weights.
func (u *update) adjust(ctx context.Context, data train.Data, info *Info) (*embed.Model, error) {
	change := train.Change{From: u.old.embedding, Epochs: info.Epochs, Places: u.places(), Ruled: u.ruled}
	change.Added, _ = u.names.index(u.added)
	change.Retracted, _ = u.names.index(u.retracted)
	if u.Text != nil {
		change.Triples = u.text.Triples[info.Triples:]
	}
	if u.Text != nil && u.old.corpus == nil {
		info.Settings.TextWeight, info.Settings.Nearby = train.Unset, train.Unset
		info.Settings = info.Settings.WithDefaults(data.Shape(), 0)
	}
	u.plan.Settings = info.Settings
	if u.old.corpus != nil {
		u.pieces = u.old.corpus.pieces
	}
	pretrained := u.header.Encoder
	if pretrained.Source != "" {
		u.plan.Settings.Encoder = pretrained.Source
	}
	if err := u.newTrainer(ctx, data); err != nil {
		return nil, err
	}
	if u.encoder.Digest != pretrained.Digest {
		return nil, fmt.Errorf("%s has changed since this model was trained with it; restore it, or train again", pretrained.Source)
	}
	u.trainer.Observe = u.observe
	return u.trainer.Adjust(ctx, change)
}

// places is the new number of each old entity. Only those that the text alone had may move, as they stay last.
func (u *update) places() []int32 {
	places := make([]int32, u.old.entities.Len())
	for was := range places {
		places[was], _ = u.names.entities.ID(u.old.entities.Name(int32(was)))
	}
	return places
}

// blending keeps the network, and the mined rules too unless the facts have outgrown them.
func (u *update) blending(ctx context.Context) (*blending, error) {
	b, relations := new(*u.old.auto), u.names.relations.Len()
	b.learned = u.learn
	if len(b.network) > 0 {
		b.network = b.network.ForLinks(2 * relations)
		if u.old.corpus == nil && u.Text != nil {
			b.network.IgnoreText()
		}
		if u.old.types == nil && u.types != nil {
			b.network.IgnoreTypes()
		}
	}
	if outgrows(u.learn, u.old.auto.learned, relations) {
		err := u.mineRules(ctx, clock{})
		b.mined = u.mined
		return b, err
	}
	b.mined = b.mined.ForRelations(relations)
	return b, nil
}

// outgrows reports that some relation has more than doubled its facts, and has enough of them to support rules.
func outgrows(now, before *graph.Graph, relations int) bool {
	const enough = 10
	is, was := now.RelationSizes(relations), before.RelationSizes(relations)
	for relation, count := range is {
		if count >= enough && count > 2*was[relation] {
			return true
		}
	}
	return false
}

func (u *update) summarise() {
	was := u.header.Info
	u.notef("added %s and retracted %d; new entities: %d, new relations: %d", counted(u.added.Len(), "fact"), u.retracted.Len(),
		u.names.entities.Len()-was.Entities, u.names.relations.Len()-was.Relations)
	if was.Inject != injectInfer && 2*(u.added.Len()+u.retracted.Len()) > was.Facts {
		u.notef("so much has changed that training again would give a better model, and truer probabilities")
	}
	if u.Text != nil && u.old.corpus == nil {
		u.notef("this is the model's first text; training again with it would make more of it, and give truer probabilities")
	}
}
