package embed

import (
	"slices"
	"strconv"

	"github.com/lacuna/lacuna/internal/kernel"
)

// Tables is all the weights: the entities, the links, and then the encoder's.
func (m *Model) Tables() []kernel.Matrix {
	return append([]kernel.Matrix{m.Entities, m.Links}, m.Encoder...)
}

// TableName is what files call one of Tables.
func TableName(i int) string {
	if i < 2 {
		return [...]string{"entities", "links"}[i]
	}
	return "encoder." + strconv.Itoa(i-2)
}

// Size is the number of weights.
func (m *Model) Size() (floats int) {
	for _, table := range m.Tables() {
		floats += len(table.Data)
	}
	return floats
}

// Clone is a copy with tables of its own.
func (m *Model) Clone() *Model {
	c, tables := *m, m.Tables()
	for i, table := range tables {
		tables[i] = kernel.NewMatrix(table.Rows, table.Cols)
	}
	c.Entities, c.Links, c.Encoder = tables[0], tables[1], tables[2:]
	c.Shared, c.Stored = nil, nil
	c.CopyFrom(m)
	return &c
}

// CopyFrom takes the weights of a model of the same size.
func (m *Model) CopyFrom(other *Model) {
	for i, table := range other.Tables() {
		copy(m.Tables()[i].Data, table.Data)
	}
}

// MoveTowards takes each weight the given share of the way to that of other.
func (m *Model) MoveTowards(pool *kernel.Pool, other *Model, share float32) {
	for i, table := range m.Tables() {
		own, goal := table.Data, other.Tables()[i].Data
		pool.For(len(own), func(_, lo, hi int) { kernel.AddDifference(own[lo:hi], goal[lo:hi], own[lo:hi], share) })
	}
	for row := 0; m.Unit && row < m.Links.Rows; row++ {
		kernel.ToUnitCircle(m.Links.Row(row))
	}
}

// Finite reports that the weights are numbers, and small enough for every score to be one too.
func (m *Model) Finite() bool {
	const most = 1e20
	return !slices.ContainsFunc(m.Tables(), func(t kernel.Matrix) bool { return !(kernel.Dot.Score(t.Data, t.Data) < most) })
}
