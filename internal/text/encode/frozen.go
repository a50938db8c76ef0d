package encode

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lacuna/lacuna/internal/kernel"
	"github.com/lacuna/lacuna/internal/nn"
)

// Pretrained is a sentence encoder whose own weights never change.
type Pretrained interface {
	Dim() int
	Encode(ctx context.Context, pool *kernel.Pool, texts []string, progress func(done int)) (kernel.Matrix, error)
}

// frozen runs a pretrained model once on each phrase, and learns a projection of the results.
type frozen struct {
	model           Pretrained
	progress        func(done int)
	project         nn.Dense
	meanings, batch kernel.Matrix
}

// Project makes an encoder of a pretrained model. Read tells progress, unless it is nil, how many phrases are done.
func Project(model Pretrained, floats int, progress func(done int)) Encoder {
	return &frozen{model: model, progress: progress, project: nn.Dense{In: model.Dim(), Out: floats}}
}

func (f *frozen) NewWeights(rng *rand.Rand) []kernel.Matrix { return newProjection(rng, &f.project) }

func (f *frozen) Read(ctx context.Context, pool *kernel.Pool, phrases []string) (err error) {
	f.meanings, err = f.model.Encode(ctx, pool, phrases, f.progress)
	for i := range f.meanings.Rows { // to one length, so that one rate suits every model
		row := f.meanings.Row(i)
		kernel.Scale(row, 1/float32(math.Sqrt(float64(kernel.Dot.Score(row, row))+1e-12)))
	}
	return err
}

func (f *frozen) Forward(pool *kernel.Pool, weights []kernel.Matrix, phrases []int32) kernel.Matrix {
	pool.Gather(&f.batch, f.meanings, phrases)
	return f.project.Forward(pool, weights, f.batch)
}

func (f *frozen) Backward(pool *kernel.Pool, weights []kernel.Matrix, byVectors *kernel.Matrix, add Gradient) {
	_, byWeights := f.project.Backward(pool, weights, *byVectors)
	addWhole(add, 0, byWeights)
}
