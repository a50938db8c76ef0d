package abduce

import (
	"slices"
	"strings"

	"github.com/lacuna/lacuna/internal/lexicon"
	"github.com/lacuna/lacuna/internal/logic"
	"github.com/lacuna/lacuna/internal/prover"
)

// form is how a phrase is made of atoms.
type form uint8

const (
	single     form = iota // walk(e)
	modified               // young(x) & man(x), pick(e) & up(e)
	linked                 // have(e) & Acc(e,y) & fun(y), for some y
	transitive             // look(e) & at(e,y), of e and y
	material               // Kind(x,y) & sand(y), for some y
	light                  // make(e) & Acc(e,y) & speech(y), for some y: the noun is the lemma
	deed                   // sit(e) & Subj(e,x), or with Acc, for some e
	act                    // push(e) & Subj(e,x) & Acc(e,y), for some e
)

// The roles and the preposition that phrases are made with.
const (
	subject  = "Subj"
	object   = "Acc"
	compound = "Kind"
)

// lightVerbs leave it to their object to say what is done.
var lightVerbs = []string{"do", "make", "take", "have", "give", "perform"}

// unlisted is the class of a constant that is no noun, verb, adjective or adverb.
const unlisted = ^lexicon.Class(0)

// spelling tells one phrase from another.
type spelling struct {
	lexicon.Word
	form form
	typ  logic.Type // of the phrase as a predicate
	link string     // the role or the preposition in it
}

// phrase is atoms that together have a lemma, and are true of some individuals.
type phrase struct {
	spelling
	atoms  []prover.Atom
	of     []int
	number int32 // of its spelling
	alone  bool  // of a subject's deed: it has no object
}

func (p *phrase) words() string {
	if p.form == light {
		return p.link + " " + p.Lemma
	}
	return strings.ReplaceAll(p.Lemma, "_", " ")
}

// derived reports a phrase that stands for a word of another class than its lemma's.
func (p *phrase) derived() bool { return p.form == material || p.form == light || p.form == deed }

func (p *phrase) mayGive(q *phrase) bool {
	switch {
	case p.number == q.number || p.typ != q.typ || p.form == act || q.form == act:
		return false
	case p.derived() || q.derived():
		return p.form != q.form && (p.form == single || q.form == single || p.derived() && q.derived())
	case p.form == transitive && q.form == transitive:
		return p.link != q.link
	}
	// What a phrase says of its own head needs no axiom.
	return (p.form == single || q.form == single) && (p.form == single || !p.has(q.atoms[0].Predicate))
}

func (p *phrase) has(predicate *logic.Term) bool {
	return slices.ContainsFunc(p.atoms, func(a prover.Atom) bool { return a.Predicate.Name == predicate.Name })
}

func (p *phrase) mayExclude(q *phrase) bool {
	opposable := p.form == single || p.form == act || p.form == deed && p.alone && q.alone
	return p.form == q.form && opposable && p.typ == q.typ && p.Lemma != q.Lemma && slices.Equal(p.of, q.of)
}

func (l *Lender) classOf(predicate *logic.Term) lexicon.Class {
	tagged := func(prefix string) bool {
		return slices.ContainsFunc(l.tags, func(tags map[string]string) bool { return strings.HasPrefix(tags[predicate.Name], prefix) })
	}
	switch isWord := predicate.Name[0] == '_' || strings.ContainsAny(predicate.Name, "0123456789"); {
	case l.tags == nil:
		return lexicon.AnyClass
	case !isWord || predicate.Type != ofEvents && predicate.Type != ofEntities:
		return unlisted
	case predicate.Type == ofEvents && (tagged("VB") || !tagged("R") && !tagged("IN") && !tagged("JJ")):
		return lexicon.Verb
	case tagged("JJ") && predicate.Type == ofEntities:
		return lexicon.Adjective
	case tagged("R") || predicate.Type == ofEvents:
		return lexicon.Adverb
	}
	return lexicon.Noun
}

var (
	ofEvents   = logic.Arrow(logic.Event, logic.Prop)
	ofEntities = logic.Arrow(logic.Entity, logic.Prop)
)

// phrases has a phrase for each atom and, where parts of speech are known, for the atoms that may make up a lemma.
// Unless all are asked for, it has those that may rule each other out.
func (l *Lender) phrases(atoms []prover.Atom, every bool) []phrase {
	all := make([]phrase, len(atoms), 3*len(atoms))
	for i, atom := range atoms {
		word := lexicon.Word{Lemma: lexicon.LemmaOf(logic.WordOf(atom.Predicate.Name)), Class: l.classOf(atom.Predicate)}
		all[i] = phrase{spelling{Word: word, typ: atom.Predicate.Type}, atoms[i : i+1], atom.Args, 0, false}
	}
	words := all
	for i := 0; l.tags != nil && l.Knowledge != nil && i < len(words); i++ {
		if head := &words[i]; head.Class == lexicon.Noun || head.Class == lexicon.Verb {
			for j := range words {
				if other := &words[j]; len(other.of) > 0 && other.of[0] == head.of[0] && (every || other.atoms[0].Predicate.Name == subject) {
					all = head.extend(all, other, words)
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(p phrase) bool { return p.Class == unlisted })
	for i := range all {
		number, known := l.numbers[all[i].spelling]
		if !known {
			number = int32(len(l.numbers))
			l.numbers[all[i].spelling] = number
		}
		all[i].number = number
	}
	return all
}

// extend adds the phrases that a noun or a verb makes with another atom about its individual.
func (head *phrase) extend(all []phrase, other *phrase, words []phrase) []phrase {
	atom, link, isVerb := other.atoms[0], other.atoms[0].Predicate.Name, head.Class == lexicon.Verb
	add := func(f form, lemma string, typ logic.Type, individuals []int, atoms ...prover.Atom) {
		all = append(all, phrase{spelling{lexicon.Word{Lemma: lemma, Class: head.Class}, f, typ, link}, atoms, individuals, 0, false})
	}
	switch {
	case other.Class == lexicon.Adjective && !isVerb:
		add(modified, other.Lemma+"_"+head.Lemma, head.typ, head.of, atom, head.atoms[0])
	case other.Class == lexicon.Adverb && isVerb:
		add(modified, head.Lemma+"_"+other.Lemma, head.typ, head.of, head.atoms[0], atom)
	case len(other.of) != 2, atom.Inferred && link != compound:
	case link == subject:
		i := slices.IndexFunc(words, func(w phrase) bool {
			return w.atoms[0].Predicate.Name == object && len(w.of) == 2 && w.of[0] == head.of[0]
		})
		add(deed, head.Lemma, ofEntities, other.of[1:], head.atoms[0], atom)
		if all[len(all)-1].alone = i < 0; i >= 0 {
			add(act, head.Lemma, logic.Arrow(logic.Entity, ofEntities), []int{other.of[1], words[i].of[1]}, head.atoms[0], atom, words[i].atoms[0])
		}
	default:
		lemma := head.Lemma
		if link != object {
			lemma += "_" + other.Lemma
		}
		if link == object {
			add(deed, head.Lemma, ofEntities, other.of[1:], head.atoms[0], atom)
		}
		if isVerb {
			add(transitive, lemma, other.typ, other.of, head.atoms[0], atom)
		}
		for _, noun := range words {
			if noun.Class != lexicon.Noun && noun.Class != lexicon.Adjective || noun.of[0] != other.of[1] {
				continue
			}
			whole := []prover.Atom{head.atoms[0], atom, noun.atoms[0]}
			switch {
			case link == compound:
				add(linked, noun.Lemma+"_"+head.Lemma, head.typ, head.of, whole...)
				add(material, noun.Lemma, head.typ, head.of, whole[1:]...)
			case link == object && slices.Contains(lightVerbs, head.Lemma):
				add(light, noun.Lemma, head.typ, head.of, whole...)
				all[len(all)-1].Class, all[len(all)-1].link = lexicon.Noun, head.Lemma
				fallthrough
			default:
				add(linked, lemma+"_"+noun.Lemma, head.typ, head.of, whole...)
			}
		}
	}
	return all
}
