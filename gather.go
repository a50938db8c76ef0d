package lacuna

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/train"
)

// mostHeldOut facts measure a model closely enough; more would only be learned later.
const mostHeldOut = 5000

// gather turns the facts and the rules into what a trainer takes.
func (r *run) gather(ctx context.Context, facts *Facts) (data train.Data, err error) {
	if r.Rules != nil {
		r.Inject = cmp.Or(r.Inject, injectJoint)
	}
	if r.Text != nil && facts.Len() > 0 {
		if err := r.joinText(); err != nil {
			return data, err
		}
	}
	r.known = graph.New(r.names.entities.Len(), facts.list.Facts)
	if r.theory, err = newTheory(r.names, r.known, r.Rules, r.Negatives, r.Observer); err != nil {
		return data, err
	}
	r.names = r.theory.names
	r.annotate(facts)
	if repeats := facts.Len() - r.known.Len(); repeats > 0 {
		r.notef("repeated rows, counted once: %d", repeats)
	}
	if err := r.divide(); err != nil {
		return data, err
	}
	if err := r.theory.checkNegatives(r.known); err != nil {
		return data, err
	}
	data = train.Data{Relations: r.names.relations.Len(), Learn: r.learn, Known: r.known, Text: r.text, Absorb: r.Valid == nil && r.heldOut.Len() > 0}
	err = r.inject(ctx, &data)
	return data, err
}

// divide decides which facts are learned and which are held out.
func (r *run) divide() error {
	entities, embeds, given := r.names.entities.Len(), r.Inject != injectInfer, r.known
	var held []graph.Fact
	if r.Valid != nil {
		var unseen []Fact
		if r.heldOut, unseen = r.names.index(r.Valid); len(unseen) > 0 {
			r.notef("%s left out, for a name that no training fact has, such as %s", counted(len(unseen), "validation fact"), unseen[0])
		}
		held = r.heldOut.Facts()
		r.known = given.With(held)
	} else {
		most := mostHeldOut
		if r.blends() { // the blend learns from them too
			most *= 3
		}
		if embeds {
			_, held = graph.HoldOut(given.Facts(), entities, r.names.relations.Len(), min(given.Len()/10, most), r.Seed)
		}
		r.heldOut = graph.New(entities, held)
	}
	all := given.Len()
	if r.learn = given.Without(held); r.Valid != nil && r.learn.Len() < all {
		r.notef("%s also among the validation facts, and so not learned", counted(all-r.learn.Len(), "training fact"))
	}
	if r.learn.Len() < 2 && embeds {
		return fmt.Errorf("too few facts to learn from: %d; patterns take some dozens", r.learn.Len())
	}
	if len(held) < 10 && embeds && !r.updating && !r.audits {
		r.notef("too few facts are held out to measure the model (%d), so its probabilities are rough", len(held))
	}
	return nil
}
