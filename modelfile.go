package lacuna

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/lacuna/lacuna/internal/blend"
	"github.com/lacuna/lacuna/internal/embed"
	"github.com/lacuna/lacuna/internal/graph"
	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/rules"
	"github.com/lacuna/lacuna/internal/store"
)

const modelKind = "model"

// header is the small part of a model file.
type header struct {
	Kind    string        `json:"kind"`
	Info    Info          `json:"info"`
	Odds    blend.Odds    `json:"odds"`
	Encoder encoderHeader `json:"encoder,omitzero"`
	Network []int         `json:"network,omitempty"` // the widths of the blend's tables
}

// IsModel reports whether the file at path starts as a model file does.
func IsModel(path string) bool { return store.IsModel(path) }

// Open maps a model file into memory, which is quick whatever its size. The first call that needs the weights
// verifies them. The caller must Close the model.
func Open(path string) (*Model, error) { return open(path, store.Open) }

// Load copies a model file into memory and verifies all of it. Unlike one from [Open], the model is safe from whatever
// happens to the file afterwards. The caller must Close it.
func Load(path string) (*Model, error) {
	m, err := open(path, store.Load)
	if err != nil {
		return nil, err
	}
	if err := m.read(func(*contents) error { return nil }); err != nil {
		_ = m.Close()
		return nil, err
	}
	return m, nil
}

func open(path string, openFile func(string) (*store.File, error)) (*Model, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	m := &Model{file: file}
	if err = file.Meta(&m.header); err == nil && m.header.Kind == checkpointKind {
		err = fmt.Errorf("%s is a checkpoint, not a model; run train with --resume to finish it", path)
	} else if err == nil && m.header.Kind == "lexicon" {
		err = fmt.Errorf("%s is a lexicon, not a model; give it to --knowledge", path)
	} else if err == nil && (m.header.Kind != modelKind || m.header.Info.Inject != injectInfer && m.header.Info.Settings.Check() != nil) {
		err = fmt.Errorf("%s holds no model that this version of Lacuna knows", path)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	m.load = sync.OnceValues(func() (*contents, error) { return readContents(path, file, m.header) })
	return m, nil
}

// Save writes the model to one file. If that fails, a file already at path is untouched.
func (m *Model) Save(path string) error {
	return m.use(func(c *contents, judge *blend.Judge) error {
		var arrays []store.Array
		for _, f := range c.fields() {
			arrays = append(arrays, f.array())
		}
		return store.Write(path, m.header, append(arrays, m.sketches(c.embedding, judge.Ranker.Pool)...))
	})
}

func readContents(path string, file *store.File, h header) (*contents, error) {
	info := h.Info
	c := &contents{vocabulary: vocabulary{&graph.Names{}, &graph.Names{}}, known: &graph.Graph{}, valid: &graph.Graph{}, habits: &blend.Habits{}}
	c.annotations = annotationsIn(file)
	if info.Inject != injectInfer {
		c.embedding = &embed.Model{Form: info.Settings.Form()}
	}
	if file.Has("companions.sizes") {
		c.habits.Companions = &blend.Companions{}
	}
	if file.Has("pairs.rows") {
		c.embedding.Pairs = &embed.Pairs{}
	}
	if file.Has("triples.numbers") {
		c.corpus, c.embedding.Encoder = emptyCorpus(), make([]kernel.Matrix, len(h.Encoder.Widths))
	}
	if info.Auto {
		c.auto = &blending{mined: &rules.Table{}, learned: c.known, network: make([]kernel.Matrix, len(h.Network))}
		if info.ValidFacts > 0 {
			c.auto.learned = &graph.Graph{}
		}
	}
	if file.Has("rules.text") {
		c.logic = &blend.Logic{World: rules.World{True: &graph.Graph{}, False: &graph.Graph{}}, Derived: &blend.Derived{}}
	}
	if file.Has("negatives.starts") {
		c.negatives = &graph.Graph{}
	}
	c.deferKnown()
	for _, f := range c.fields() {
		if err := f.read(file); err != nil {
			return nil, err
		}
	}
	if e := c.embedding; e != nil {
		floats := info.Settings.Floats()
		e.Entities, e.Links = kernel.MatrixOf(e.Entities.Data, floats), kernel.MatrixOf(e.Links.Data, floats)
		shape(e.Encoder, h.Encoder.Widths)
		if c.corpus != nil {
			e.Prior, c.corpus.prior.Strangers = c.corpus.prior, info.TextEntities
		}
		if e.Stored.Sketches != nil && int64(len(e.Stored.Sketches)) != e.SketchBytes() ||
			e.Candidates() != c.entities.Len() || e.Candidates() != c.known.Entities() || e.Links.Rows != 2*c.relations.Len() {
			return nil, fmt.Errorf("%s is damaged: its names and weights do not match; train it again", path)
		}
	}
	if c.auto != nil {
		shape(c.auto.network, h.Network)
	}
	var err error
	if c.logic != nil {
		c.rules, _, err = ParseRules(string(c.ruleText), path).bind(c.vocabulary, c.known)
	}
	c.connect(info)
	return c, err
}

// field ties an array of the file to its place in memory, for both reading and writing.
type field struct {
	array func() store.Array
	read  func(*store.File) error
	unmap func() // copies what was read out of the file
}

func bind[T store.Element](name string, place *[]T) field {
	return field{
		array: func() store.Array { return store.NewArray(name, *place) },
		read:  func(file *store.File) (err error) { *place, err = store.Get[T](file, name); return err },
		unmap: func() { *place = slices.Clone(*place) },
	}
}

// bindEntities leaves the largest arrays to be verified as they are used.
func bindEntities(e *embed.Model) field {
	const name = "weights.entities"
	f := bind(name, &e.Entities.Data)
	f.read = func(file *store.File) (err error) {
		e.Stored = &embed.Stored{}
		e.Entities.Data, e.Stored.VerifyFloats, err = store.GetUnverified[float32](file, name)
		if err == nil && file.Has(sketchesName) {
			e.Stored.Sketches, e.Stored.VerifySketches, err = store.GetUnverified[byte](file, sketchesName)
		}
		return err
	}
	f.unmap = func() { e.Entities.Data, e.Stored = slices.Clone(e.Entities.Data), nil }
	return f
}

const sketchesName = "weights.sketches"

// usualSketchFrom is 512 MB. A smaller table is soon read.
const usualSketchFrom = 1 << 27

// sketches are made anew each time that a model is saved, so they cannot fall behind its vectors.
func (m *Model) sketches(e *embed.Model, pool *kernel.Pool) []store.Array {
	if e == nil || !e.Sketchable() || len(e.Entities.Data) < cmp.Or(m.sketchFrom, usualSketchFrom) {
		return nil
	}
	return []store.Array{store.NewStream(sketchesName, e.SketchBytes(), func(dst []byte, from int64) { e.FillSketches(pool, dst, from) })}
}

func bindNames(name string, n *graph.Names) []field {
	return []field{bind(name+".text", &n.Text), bind(name+".ends", &n.Ends), bind(name+".slots", &n.Slots)}
}

func bindGraph(name string, g *graph.Graph, more ...field) []field {
	return append([]field{bind(name+".starts", &g.Starts), bind(name+".links", &g.Links), bind(name+".targets", &g.Targets)}, more...)
}

// bindTables numbers some tables, whose widths the header holds.
func bindTables(name string, tables []kernel.Matrix) (fields []field) {
	for i := range tables {
		fields = append(fields, bind(fmt.Sprint(name, ".", i), &tables[i].Data))
	}
	return fields
}

func widthsOf(tables []kernel.Matrix) (widths []int) {
	for _, table := range tables {
		widths = append(widths, table.Cols)
	}
	return widths
}

func shape(tables []kernel.Matrix, widths []int) {
	for i, table := range tables {
		tables[i] = kernel.MatrixOf(table.Data, widths[i])
	}
}

// fields are the arrays of a model file, as docs/model-file.md lists them.
func (c *contents) fields() []field {
	h := c.habits
	fields := slices.Concat(
		bindNames("entities", c.entities), bindNames("relations", c.relations),
		bindDeferred("known", c.known, c.deferredKnown), bindDeferred("valid", c.valid, c.deferredValid),
		[]field{
			bind("habits.loops", &h.Loops), bind("habits.sizes", &h.Sizes),
			bind("habits.peer_starts", &h.Peers.Starts), bind("habits.peers", &h.Peers.Links), bind("habits.peer_shares", &h.Peers.Shares),
		})
	if p := h.Companions; p != nil {
		fields = append(fields, bind("companions.starts", &p.Starts), bind("companions.links", &p.Links),
			bind("companions.shares", &p.Shares), bind("companions.sizes", &p.Sizes))
	}
	fields = append(fields, c.annotations.fields()...)
	if l := c.logic; l != nil {
		d := l.Derived
		fields = slices.Concat(fields, bindGraph("true", l.World.True), bindGraph("false", l.World.False, bind("rules.text", &c.ruleText)),
			bindGraph("derived", &d.Graph, bind("derived.numbers", &d.Numbers), bind("derived.confidences", &d.Confidences),
				bind("derived.rules", &d.Rules), bind("derived.premise_starts", &d.PremiseStarts), bind("derived.premises", &d.Premises)))
	}
	if c.negatives != nil {
		fields = append(fields, bindGraph("negatives", c.negatives)...)
	}
	if e := c.embedding; e != nil {
		if e.Pairs != nil {
			fields = append(fields, bindGraph("pairs", &e.Pairs.Graph, bind("pairs.rows", &e.Pairs.Rows))...)
		}
		fields = append(fields, bindEntities(e), bind("weights.links", &e.Links.Data))
		fields = append(fields, bindTables("weights.encoder", e.Encoder)...)
	}
	if c.corpus != nil {
		fields = append(fields, c.corpus.fields()...)
	}
	if c.auto != nil {
		fields = append(fields, c.auto.fields(c.auto.learned != c.known)...)
	}
	return fields
}
