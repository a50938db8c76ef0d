package pretrained

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/kernel"
)

// A change spoils or alters a copy of a model.
type change func(t *testing.T, folder string)

func changed(t *testing.T, model string, c change) string {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", model))))
	c(t, folder)
	return folder
}

func remove(file string) change {
	return func(t *testing.T, folder string) { must(t, os.Remove(filepath.Join(folder, file))) }
}

func rewrite(file string, edit func(string) string) change {
	return func(t *testing.T, folder string) {
		t.Helper()
		path := filepath.Join(folder, file)
		old, err := os.ReadFile(path)
		must(t, err)
		if edit(string(old)) == string(old) {
			t.Fatalf("the change leaves %s as it is", file)
		}
		must(t, os.WriteFile(path, []byte(edit(string(old))), 0o666))
	}
}

func replace(file, old, with string) change {
	return rewrite(file, func(s string) string { return strings.ReplaceAll(s, old, with) })
}

func TestVectorDependsOnItsTextAlone(t *testing.T) {
	m, texts := open(t, "testdata/mpnet"), readReference(t).Texts
	crowd := slices.Repeat(texts, 9) // several batches for each thread
	for threads := 1; threads <= 3; threads++ {
		together := encode(t, m, threads, crowd...)
		for i, text := range crowd {
			if alone := encode(t, m, 1, text); !slices.Equal(alone.Row(0), together.Row(i)) {
				t.Fatalf("on %d threads text %d has %v, but alone %v", threads, i, together.Row(i), alone.Row(0))
			}
		}
	}
	if none := encode(t, m, 2); none.Rows != 0 || none.Cols != m.Dim() {
		t.Errorf("no texts give %d rows of %d", none.Rows, none.Cols)
	}
}

func TestProgressCancelAndClose(t *testing.T) {
	m, texts := open(t, "testdata/bert"), slices.Repeat([]string{"was born in"}, 1000)
	pool := kernel.NewPool(1)
	defer pool.Close()
	var counts []int
	_, err := m.Encode(t.Context(), pool, texts, func(done int) { counts = append(counts, done) })
	if err != nil || len(counts) < 2 || !slices.IsSorted(counts) || counts[len(counts)-1] != len(texts) {
		t.Errorf("progress was %v, and the error %v", counts, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	_, err = m.Encode(ctx, pool, texts, func(int) { calls++; cancel() })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("cancelling in the first of %d reports gave %v", calls, err)
	}
	must(t, m.Close())
	if _, err := m.Encode(t.Context(), pool, texts, nil); err == nil {
		t.Error("a closed model encodes")
	}
}

func TestAnyBytesCanBeEncoded(t *testing.T) {
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		m := open(t, filepath.Join("testdata", name))
		if v := encode(t, m, 1, "in \xff\xfe it", "in \uFFFD it"); !slices.Equal(v.Row(0), v.Row(1)) {
			t.Errorf("%s: bytes that are not UTF-8 differ from the replacement character", name)
		}
		if ids := m.tokeniser.IDs(strings.Repeat("boats", 50_000), m.maxTokens); len(ids) > m.maxTokens {
			t.Errorf("%s: one long word has %d ids", name, len(ids))
		}
	}
}

func TestHubAndFolderGiveTheSameModel(t *testing.T) {
	commit := strings.Repeat("a", 40)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", commit)
		file := strings.SplitN(r.URL.Path, "/", 6)[5] // after /owner/name/resolve/revision/
		http.ServeFileFS(w, r, os.DirFS("testdata/roberta"), file)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")

	local, fetched := open(t, "testdata/roberta"), open(t, "owner/tiny")
	if fetched.Source() != "owner/tiny@"+commit || !filepath.IsAbs(local.Source()) {
		t.Errorf("the sources are %s and %s", fetched.Source(), local.Source())
	}
	server.Close()
	for _, source := range []string{"owner/tiny", fetched.Source(), local.Source()} {
		if got := open(t, source).Digest(); got != local.Digest() {
			t.Errorf("%s has the digest %s, want %s", source, got, local.Digest())
		}
	}
}

func TestDigestChangesOnlyWithTheModel(t *testing.T) {
	misalign := func(s string) string {
		size := binary.LittleEndian.Uint64([]byte(s))
		return string(binary.LittleEndian.AppendUint64(nil, size+1)) + s[8:8+size] + " " + s[8+size:]
	}
	for name, c := range map[string]struct {
		model  string
		change change
		same   bool
	}{
		"layout of a file": {"bert", replace("config.json", "  ", ""), true},
		"line ends":        {"bert", replace("vocab.txt", "\n", "\r\n"), true},
		"alignment":        {"roberta", rewrite(weightsFile, misalign), true},
		"one weight":       {"distilbert", rewrite(weightsFile, func(s string) string { return s[:len(s)-2] + "??" }), false},
		"one piece":        {"bert", replace("vocab.txt", "[MASK]", "[HOLE]"), false},
		"case":             {"bert", replace("tokenizer_config.json", "false", "true"), false},
		"pooling":          {"mpnet", replace("1_Pooling/config.json", "mean", "max"), false},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := open(t, filepath.Join("testdata", c.model)), open(t, changed(t, c.model, c.change))
			if same := before.Digest() == after.Digest(); same != c.same {
				t.Errorf("the digest went from %s to %s", before.Digest(), after.Digest())
			}
			if c.same && !slices.Equal(encode(t, before, 1, "boats").Data, encode(t, after, 1, "boats").Data) {
				t.Error("the vectors differ")
			}
		})
	}
}

func TestBadModelsAreExplained(t *testing.T) {
	const config, tokeniser = "config.json", "tokenizer.json"
	for _, c := range []struct {
		model  string
		change change
		words  string
	}{
		{"bert", remove(config), "it has no config.json"},
		{"bert", remove("vocab.txt"), "no tokenizer.json, nor vocab.txt"},
		{"bert", remove(weightsFile), "pytorch_model.bin"},
		{"mpnet", remove("1_Pooling/config.json"), "it has no 1_Pooling/config.json"},
		{"bert", rewrite(weightsFile, func(s string) string { return s[:len(s)-1] }), "cut short"},
		{"bert", rewrite(weightsFile, func(s string) string { return s[:20] }), "cut short"},
		{"bert", rewrite(weightsFile, func(string) string { return "" }), "cut short"},
		{"bert", replace(weightsFile, `"F16"`, `"I16"`), "type I16"},
		{"bert", replace(config, "}", ""), "config.json: unexpected end"},
		{"bert", replace(config, `"bert"`, `"t5"`), `model_type "t5" is not supported`},
		{"bert", replace(config, `"gelu"`, `"relu"`), `activation "relu"`},
		{"bert", replace(config, `"is_decoder": false`, `"is_decoder": true`), "is_decoder"},
		{"bert", replace(config, `"hidden_size": 12`, `"hidden_size": 6000000000`), "config.json calls for [120 6000000000]"},
		{"bert", replace(config, `"hidden_size": 12`, `"hidden_size": -12`), "not positive"},
		{"bert", replace(config, `_heads": 3`, `_heads": 5`), "5 heads do not divide"},
		{"bert", replace(config, `_layers": 2`, `_layers": 2000000000`), "no tensor encoder.layer.2."},
		{"roberta", replace(config, `"pad_token_id": 1`, `"pad_token_id": 141`), "no room for text"},
		{"bert", rewrite("vocab.txt", func(s string) string { return s + "extra\n" }), "vocab_size in config.json is 120"},
		{"bert", replace("vocab.txt", "[UNK]", "?!"), `lacks the unknown token "[UNK]"`},
		{"bert", replace("vocab.txt", "[CLS]", "?!"), `lacks the token "[CLS]"`},
		{"mpnet", replace(tokeniser, `"id":0`, `"id":-4`), "ids from -4"},
		{"mpnet", replace(tokeniser, "BertNormalizer", "Nmt"), "normalizer Nmt is not supported"},
		{"mpnet", replace(tokeniser, "BertNormalizer", "Precompiled"), "precompiled_charsmap is cut short"},
		{"mpnet", replace(tokeniser, "BertPreTokenizer", "Digits"), "pre-tokenizer Digits is not supported"},
		{"mpnet", replace(tokeniser, "WordPiece", "WordLevel"), `"WordLevel" is not supported`},
		{"mpnet", replace(tokeniser, "post_processor", "other"), "puts no token such as [CLS]"},
		{"roberta", replace(tokeniser, `"merges":[`, `"merges":["no such",`), "which a merge needs"},
		{"xlm-roberta", replace(tokeniser, `"unk_id":`, `"unk_id":999`), "unk_id"},
		{"xlm-roberta", replace(tokeniser, `"byte_fallback":false`, `"byte_fallback":true`), "byte_fallback"},
		{"roberta", replace("modules.json", "Normalize", "Dense"), "module Dense"},
		{"roberta", replace("modules.json", "1_Pooling", "../1_Pooling"), "outside the folder"},
		{"mpnet", replace("1_Pooling/config.json", "mean", "median"), `"median" is not supported`},
	} {
		t.Run(c.words, func(t *testing.T) {
			folder := changed(t, c.model, c.change)
			_, err := Open(t.Context(), folder, nil)
			if err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), "encoder "+folder), c.words) {
				t.Errorf("got %v", err)
			}
		})
	}
	for name, words := range map[string]string{"": "neither", "./absent": "neither", "testdata/bert/config.json": "it is a file"} {
		if _, err := Open(t.Context(), name, nil); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("opening %q gave %v", name, err)
		}
	}
}

func TestFloat16(t *testing.T) {
	for bits, want := range map[uint16]float64{0: 0, 1: 0x1p-24, 0x3C00: 1, 0xC100: -2.5, 0x7BFF: 65504, 0xFC00: math.Inf(-1)} {
		if got := fromFloat16(bits); float64(got) != want {
			t.Errorf("%#x is %v, want %v", bits, got, want)
		}
	}
}
