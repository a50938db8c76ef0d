package entail

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/lacuna/lacuna"
)

// meaning is a relation that a user has named, and what it is in the lexicon's terms.
type meaning struct {
	name     string
	relation Relation
}

// meaningsOf picks those of some relations that are given a meaning or are named after one.
func meaningsOf(relations []string, given map[string]string, file string) (meanings []meaning, err error) {
	if err := checkMeant(given, relations, file); err != nil {
		return nil, err
	}
	for _, name := range relations {
		relation, found, err := meaningOf(name, given)
		if err != nil {
			return nil, err
		}
		if found {
			meanings = append(meanings, meaning{name, relation})
		}
	}
	if len(meanings) == 0 {
		return nil, fmt.Errorf("%s has no relation named %s; pick one and %s", file, relationChoices, askMeaning(relations[0]))
	}
	return meanings, nil
}

// modelKnowledge relates the entities of an ordinary model. A probability takes a pass over all of them, so
// answers are remembered.
type modelKnowledge struct {
	model    *lacuna.Model
	source   string
	meanings []meaning
	entities map[string][]string // by lemma

	mutex   sync.RWMutex
	answers map[[2]string]Links
}

func openModelKnowledge(path string, given map[string]string) (_ Knowledge, err error) {
	model, err := lacuna.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = model.Close()
		}
	}()
	model.Threads = 1
	entities, relations, err := model.Names()
	if err != nil {
		return nil, err
	}
	k := &modelKnowledge{model: model, source: filepath.Base(path), entities: map[string][]string{}, answers: map[[2]string]Links{}}
	if k.meanings, err = meaningsOf(relations, given, path); err != nil {
		return nil, err
	}
	for _, name := range entities {
		k.entities[LemmaOf(name)] = append(k.entities[LemmaOf(name)], name)
	}
	return k, nil
}

func (k *modelKnowledge) Relate(a, b Word) Links {
	const mostAnswers = 1 << 18
	if k.entities[a.Lemma] == nil || k.entities[b.Lemma] == nil {
		return Links{}
	}
	pair := [2]string{a.Lemma, b.Lemma}
	k.mutex.RLock()
	links, known := k.answers[pair]
	k.mutex.RUnlock()
	if known {
		return links
	}
	links = k.score(k.entities[a.Lemma], k.entities[b.Lemma])
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if len(k.answers) >= mostAnswers {
		clear(k.answers)
	}
	k.answers[pair] = links
	return links
}

// score asks both ways round. The model was read and checked when it was opened, so scoring has nothing left to fail on.
func (k *modelKnowledge) score(as, bs []string) (links Links) {
	var asked []lacuna.Fact
	var relations []Relation
	for _, m := range k.meanings {
		for _, a := range as {
			for _, b := range bs {
				asked = append(asked, lacuna.Fact{Head: a, Relation: m.name, Tail: b}, lacuna.Fact{Head: b, Relation: m.name, Tail: a})
				relations = append(relations, m.relation, m.relation.Converse())
			}
		}
	}
	facts, err := lacuna.NewFacts(asked)
	if err != nil {
		return Links{}
	}
	rows, _ := k.model.Score(context.Background(), facts)
	for i, row := range rows {
		links.Offer(relations[i], float32(row.Probability), k.source)
	}
	return links
}
