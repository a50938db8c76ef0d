package wordnet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// address is how the files name a synset.
type address struct {
	class  Class
	offset int
}

type reader struct {
	WordNet
	synsets map[address]int32
	targets []address // of every pointer, in order
	counts  map[senseKey]int
}

// senseKey names a sense in cntlist.rev, whose sense numbers are partly those of older versions.
type senseKey struct {
	lemma, head string
	file, lexID int
}

// Read loads the database in a folder.
func Read(folder string) (*WordNet, error) {
	r := &reader{synsets: map[address]int32{}, counts: map[senseKey]int{}}
	suffixes := [...]string{Noun: "noun", Verb: "verb", Adjective: "adj", Adverb: "adv"}
	for _, class := range Classes {
		if err := eachLine(filepath.Join(folder, "data."+suffixes[class]), r.readSynset); err != nil {
			return nil, err
		}
	}
	if err := r.resolvePointers(); err != nil {
		return nil, fmt.Errorf("%s: %w; its files must be whole, and of one version of WordNet", folder, err)
	}
	if err := eachLine(filepath.Join(folder, "cntlist.rev"), r.readCount); err != nil {
		return nil, err
	}
	r.countMembers()
	for _, class := range Classes {
		r.Senses[class], r.Exceptions[class] = map[string][]Sense{}, map[string][]string{}
		err := cmp.Or(
			eachLine(filepath.Join(folder, "index."+suffixes[class]), func(f *fields) { r.readSenses(f, class) }),
			eachLine(filepath.Join(folder, suffixes[class]+".exc"), func(f *fields) { r.readException(f, class) }),
		)
		if err != nil {
			return nil, err
		}
	}
	return &r.WordNet, nil
}

func (r *reader) readSynset(f *fields) {
	offset, s := f.number(10), Synset{File: f.number(10)}
	s.Class, s.Satellite = f.class()
	s.Members = make([]Member, f.count(16))
	for i := range s.Members {
		written, position, _ := strings.Cut(f.word(), "(")
		s.Members[i] = Member{Lemma: strings.ToLower(written), Written: written, Position: strings.TrimSuffix(position, ")"), lexID: f.number(16)}
	}
	if len(s.Members) == 0 {
		f.fail("the synset has no lemmas")
	}
	s.Pointers = make([]Pointer, f.count(10))
	for i := range s.Pointers {
		symbol, target := f.word(), address{offset: f.number(10)}
		target.class, _ = f.class()
		ends := f.number(16)
		s.Pointers[i], r.targets = Pointer{Symbol: symbol, From: ends>>8 - 1, To: ends&0xff - 1}, append(r.targets, target)
	}
	if s.Class == Verb && !strings.HasPrefix(f.rest, "|") {
		s.Frames = make([]Frame, f.count(10))
		for i := range s.Frames {
			f.word()
			if s.Frames[i] = (Frame{f.number(10), f.number(16) - 1}); s.Frames[i].Member >= len(s.Members) {
				f.fail("a frame is for a lemma that the synset lacks")
			}
		}
	}
	_, gloss, _ := strings.Cut(f.rest, "|")
	s.Gloss = strings.TrimSpace(gloss)
	r.synsets[address{s.Class, offset}], r.Synsets = int32(len(r.Synsets)), append(r.Synsets, s)
}

func (r *reader) resolvePointers() error {
	targets := r.targets
	for _, s := range r.Synsets {
		for i := range s.Pointers {
			p := &s.Pointers[i]
			target, found := r.synsets[targets[i]]
			if !found || p.From >= len(s.Members) || p.To >= len(r.Synsets[target].Members) || (p.From == Whole) != (p.To == Whole) {
				return fmt.Errorf("the %s %q points to %08d, which is not there", s.Class, s.Members[0].Lemma, targets[i].offset)
			}
			p.Target = target
		}
		targets = targets[len(s.Pointers):]
	}
	return nil
}

// readCount reads "lemma%type:file:id:head:id sense count".
func (r *reader) readCount(f *fields) {
	lemma, rest, _ := strings.Cut(f.word(), "%")
	key := fields{rest: strings.ReplaceAll(rest, ":", " ")}
	key.word()
	file, lexID := key.number(10), key.number(10)
	head, _, _ := strings.Cut(key.rest, "(")
	head, _, _ = strings.Cut(head, " ")
	if key.err != nil {
		f.fail("%q has no sense key", lemma)
	}
	f.word()
	r.counts[senseKey{lemma, head, file, lexID}] += f.number(10)
}

func (r *reader) countMembers() {
	for _, s := range r.Synsets {
		head := ""
		for _, p := range s.Pointers {
			if s.Satellite && p.Symbol == SimilarTo {
				head = r.Synsets[p.Target].Members[0].Lemma
			}
		}
		for i, m := range s.Members {
			s.Members[i].Count = r.counts[senseKey{m.Lemma, head, s.File, m.lexID}]
		}
	}
}

func (r *reader) readSenses(f *fields, class Class) {
	lemma := f.word()
	f.word()
	senses := make([]Sense, f.count(10))
	for range f.count(10) + 2 { // kinds of pointer, and two more counts
		f.word()
	}
	for i := range senses {
		offset := f.number(10)
		synset, found := r.synsets[address{class, offset}]
		if !found || r.Synsets[synset].Member(lemma) == nil {
			f.fail("no synset %08d has %q", offset, lemma)
			return
		}
		senses[i] = Sense{synset, r.Synsets[synset].Member(lemma).Count}
	}
	r.Senses[class][lemma] = senses
}

func (r *reader) readException(f *fields, class Class) {
	for form := f.word(); f.more(); {
		r.Exceptions[class][form] = append(r.Exceptions[class][form], f.word())
	}
}
