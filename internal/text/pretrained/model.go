// Package pretrained runs a sentence encoder of the BERT family, from a folder or from Hugging Face, and gives the
// vectors that sentence-transformers gives.
package pretrained

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/lacuna/lacuna/internal/nn"
	"github.com/lacuna/lacuna/internal/text/pretrained/tokens"
)

// Model is a pretrained encoder. Several goroutines may use it, each with a pool of its own.
type Model struct {
	recipe    recipe
	tokeniser *tokens.Tokeniser
	maxTokens int
	network   *nn.Transformer
	weights   *weights

	source, digest string
}

// Open loads a model from a folder, or by its Hugging Face name: owner/name, optionally with @revision. note, unless
// nil, tells the user of a download. The caller must Close the model.
func Open(ctx context.Context, nameOrFolder string, note func(string)) (*Model, error) {
	from, err := locate(nameOrFolder, note)
	var m *Model
	if err == nil {
		m, err = load(ctx, from)
	}
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", nameOrFolder, err)
	}
	return m, nil
}

// load comes to the weights last, so that a model that cannot be run costs no long download.
func load(ctx context.Context, from source) (*Model, error) {
	config, err := readConfig(ctx, from)
	if err != nil {
		return nil, err
	}
	m := &Model{source: from.Source()}
	if m.recipe, err = readRecipe(ctx, from); err != nil {
		return nil, err
	}
	if err := m.loadTokeniser(ctx, from, config.Vocabulary); err != nil {
		return nil, err
	}
	if m.weights, err = openWeights(ctx, from, config.layout.prefix); err != nil {
		return nil, err
	}
	if m.network, err = config.network(m.weights); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	if m.maxTokens = min(m.maxTokens, m.network.MaxTokens()); m.maxTokens <= m.tokeniser.Marks() {
		return nil, errors.Join(fmt.Errorf("its limit of %d tokens leaves no room for text", m.maxTokens), m.Close())
	}
	identity := fmt.Appendln(nil, m.weights.checksums, m.tokeniser.Fingerprint(), m.maxTokens, config.Heads,
		config.Epsilon, m.recipe.poolings, m.recipe.normalise, m.recipe.prompt)
	m.digest = fmt.Sprintf("%.16x", sha256.Sum256(identity))
	return m, nil
}

func (m *Model) loadTokeniser(ctx context.Context, from source, vocabulary int) error {
	settings := tokens.Settings{ForceLowercase: m.recipe.Lowercase}
	if err := optional(readJSON(ctx, from, "tokenizer_config.json", &settings)); err != nil {
		return err
	}
	m.maxTokens = math.MaxInt32
	if m.recipe.MaxTokens > 0 {
		m.maxTokens = m.recipe.MaxTokens
	} else if settings.MaxLength > 0 {
		m.maxTokens = int(min(settings.MaxLength, math.MaxInt32))
	}

	file, parse := "tokenizer.json", tokens.FromJSON
	data, err := read(ctx, from, file)
	if missing := err; errors.Is(missing, fs.ErrNotExist) {
		file, parse = "vocab.txt", tokens.FromVocabulary
		if data, err = read(ctx, from, file); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w, nor vocab.txt; save_pretrained in Python writes a tokenizer.json", missing)
		}
	}
	if err != nil {
		return err
	}
	if m.tokeniser, err = parse(data, settings); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if lowest, highest := m.tokeniser.Range(); lowest < 0 || int(highest) >= vocabulary {
		return fmt.Errorf("%s has ids from %d to %d, but vocab_size in config.json is %d; take all files from one model",
			file, lowest, highest, vocabulary)
	}
	if m.tokeniser.Marks() == 0 {
		return fmt.Errorf("%s: a tokeniser that puts no token such as [CLS] round a text is not supported", file)
	}
	return nil
}

// Dim is the length of a text's vector.
func (m *Model) Dim() int { return len(m.recipe.poolings) * m.network.Dim() }

// Digest identifies the weights, the tokeniser and the pooling, wherever the files came from. It guards against
// mistakes, not against forgery.
func (m *Model) Digest() string { return m.digest }

// Source is what to give [Open] to get this model again: name@commit, or the absolute folder.
func (m *Model) Source() string { return m.source }

// Close lets go of the weights. Encode fails afterwards.
func (m *Model) Close() error { return m.weights.close() }
