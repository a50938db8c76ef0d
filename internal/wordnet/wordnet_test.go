package wordnet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
)

func TestReadsWordNet(t *testing.T) {
	_, err := os.Stat(filepath.Join(Folder(), "data.noun"))
	testenv.Need(t, err, "install wordnet-base, or set WNSEARCHDIR")
	w, err := Read(Folder())
	if err != nil {
		t.Fatal(err)
	}
	if len(w.Synsets) != 117659 {
		t.Errorf("%d synsets", len(w.Synsets))
	}
	dog := w.Senses[Noun]["dog"]
	if len(dog) != 7 || dog[0].Count != 42 || dog[1].Count != 0 || w.Synsets[dog[0].Synset].File != 5 {
		t.Errorf("dog has the senses %v", dog)
	}
	if !slices.ContainsFunc(w.Senses[Adjective]["old"], func(s Sense) bool { return w.Synsets[s.Synset].Satellite && s.Count > 0 }) {
		t.Error("no satellite of old has a count")
	}
	man := w.Synsets[w.Senses[Noun]["man"][0].Synset]
	if !slices.ContainsFunc(man.Pointers, func(p Pointer) bool {
		return p.Symbol == Antonym && man.Members[p.From].Lemma == "man" && w.Synsets[p.Target].Members[p.To].Lemma == "woman"
	}) {
		t.Error("man has no antonym woman")
	}
	if give := w.Synsets[w.Senses[Verb]["give"][0].Synset]; len(give.Frames) == 0 || give.Gloss == "" {
		t.Errorf("give is %v", give)
	}
	if m := w.Synsets[w.Senses[Adjective]["galore"][0].Synset].Member("galore"); m.Position != "ip" {
		t.Errorf("galore is %v", m)
	}
	if got := w.Exceptions[Noun]["geese"]; !slices.Equal(got, []string{"goose"}) {
		t.Errorf("geese gives %v", got)
	}
}

func TestBrokenFilesAreNamed(t *testing.T) {
	const good = "\ufeff  1 a licence\r\n00000001 05 n 01 Yak 0 000 | an ox\r\n"
	for _, c := range []struct{ file, text, want string }{
		{"data.noun", good, ""},
		{"data.noun", good + "00000002 05 n 02 ox 0", "data.noun:3: the line ends too soon"},
		{"data.noun", good + "00000002 05 n 7fffffff ox", "data.noun:3: the line ends too soon"},
		{"data.noun", good + "00000002 05 q 01 ox 0 000 |", `data.noun:3: "q" is not a part of speech`},
		{"data.noun", good + "00000002 05 n 01 ox 0 001 @ 00000009 n 0000 |", `"ox" points to 00000009`},
		{"data.noun", good + "00000002 05 n 01 ox 0 001 ! 00000001 n 0105 |", `"ox" points to 00000001`},
		{"index.noun", "ox n 1 0 1 0 00000001", `index.noun:1: no synset 00000001 has "ox"`},
		{"cntlist.rev", "yak 1 1", `cntlist.rev:1: "yak" has no sense key`},
	} {
		folder, files := t.TempDir(), map[string]string{"data.noun": good, "index.noun": "yak n 1 0 1 0 00000001", "cntlist.rev": ""}
		for _, class := range []string{"noun", "verb", "adj", "adv"} {
			for _, name := range []string{"data." + class, "index." + class, class + ".exc"} {
				files[name] += ""
			}
		}
		files[c.file] = c.text
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := Read(folder); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.want)
		}
	}
}
