package lacuna

import (
	"cmp"
	"context"
	"fmt"
	"slices"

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
	if err := r.divide(facts); err != nil {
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
func (r *run) divide(facts *Facts) error {
	entities, relations, embeds := r.names.entities.Len(), r.names.relations.Len(), r.Inject != injectInfer
	given := r.known.Facts()
	if repeats := facts.Len() - len(given); repeats > 0 {
		r.notef("repeated rows, counted once: %d", repeats)
	}
	var kept, held []graph.Fact
	if r.Valid == nil && !embeds {
		kept = given
	} else if r.Valid == nil {
		most := mostHeldOut
		if r.blends() { // the blend learns from them too
			most *= 3
		}
		kept, held = graph.HoldOut(given, entities, relations, min(len(given)/10, most), r.Seed)
	} else {
		valid, unseen := r.names.index(r.Valid)
		if len(unseen) > 0 {
			r.notef("%s left out, for a name that no training fact has, such as %s", counted(len(unseen), "validation fact"), unseen[0])
		}
		all := len(given)
		kept, held = slices.DeleteFunc(given, func(f graph.Fact) bool { return valid.Has(f.Edge()) }), valid.Facts()
		if len(kept) < all {
			r.notef("%s also among the validation facts, and so not learned", counted(all-len(kept), "training fact"))
		}
		r.known = graph.New(entities, slices.Concat(kept, held))
	}
	if len(kept) < 2 && embeds {
		return fmt.Errorf("too few facts to learn from: %d; patterns take some dozens", len(kept))
	}
	if len(held) < 10 && embeds && !r.updating && !r.audits {
		r.notef("too few facts are held out to measure the model (%d), so its probabilities are rough", len(held))
	}
	r.learn, r.heldOut = r.known, graph.New(entities, held)
	if len(held) > 0 {
		r.learn = graph.New(entities, kept)
	}
	return nil
}
