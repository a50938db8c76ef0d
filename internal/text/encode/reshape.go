package encode

import "github.com/lacuna/lacuna/internal/nn"

// Reshaped is an encoder of the same kind and other sizes, which need not read the phrases again.
func Reshaped(read Encoder, shape Shape) Encoder {
	switch e := read.(type) {
	case *bag:
		return over(shape, e.pieces)
	case *recurrent:
		return over(shape, e.pieces)
	}
	meanings := read.(*frozen).meanings
	return &frozen{meanings: meanings, project: nn.Dense{In: meanings.Cols, Out: shape.Floats}}
}
