package text

import (
	"testing"

	"github.com/lacuna/lacuna/internal/testenv"
)

func TestPublicCorpora(t *testing.T) {
	for _, c := range []struct {
		folder, file                            string
		documents, sentences, mentions, triples int
	}{
		{"redocred", "corpus.jsonl.gz", 1000, 8076, 20741, 32065},
		{"webnlg", "corpus.jsonl.gz", 25268, 35442, 111656, 96400},
		{"linked-wikitext-2-sample", "current-format.jsonl", 3, 6, 19, 0},
		{"linked-wikitext-2-sample", "early-format.jsonl.gz", 4, 295, 595, 0},
	} {
		r := NewReader(Options{})
		if err := r.ReadPath(t.Context(), testenv.Data(t, "text", c.folder, c.file)); err != nil {
			t.Fatal(err)
		}
		got := r.Corpus()
		t.Logf("%s: %d triples, %+v", c.folder, len(got.Triples), got.Stats)
		if s := got.Stats; s.Documents != c.documents || s.Sentences != c.sentences || s.Mentions > c.mentions || s.Mentions < c.mentions*99/100 || len(got.Triples) < c.triples*95/100 {
			t.Errorf("%s: got %d triples and %+v, want about %+v", c.file, len(got.Triples), s, c)
		}
	}
}
