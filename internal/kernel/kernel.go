// Package kernel is all of Lacuna's vector and matrix code. Each routine exists as generated AVX-512 and AVX2
// assembly and as a portable twin; the fastest that the processor runs is chosen at start-up.
package kernel

//go:generate go run -C gen . -out ../routines_amd64.s -stubs ../routines_amd64.go -pkg kernel
//go:generate gofmt -w tables_amd64.go

// routines is one instruction set's inner loops. They trust their arguments; the exported functions check them.
type routines struct {
	name string

	scale, shift           func(dst []float32, a float32)
	divide, gate           func(dst, x []float32)
	addScaled              func(dst, x []float32, a float32)
	widen                  func(dst []float32, x []byte, a float32) // whole vectors only
	addProduct             func(dst, x, y []float32)
	addDifference          func(dst, x, y []float32, a float32)
	addSign                func(dst, x, y []float32, a float32)
	addSignedSquare        func(dst, x []float32, a float32)
	addComplexProduct      func(dst, x, y []float32, imaginarySign float32)
	addComplexSignedSquare func(dst, x []float32, a float32)

	pairDot, pairL1, pairSquaredL2 func(x, y []float32) float32
	sketchDots                     func(dst, x []float32, rows []byte) (coarsest float32)
	sum, highest                   func(x []float32) float32
	countFrom                      func(x []float32, level float32) (above, equal int)

	sumExp, exponentiate func(x []float32, shift float32) float32
	sigmoid              func(x []float32) float32
	summarise            func(highest, sums, x []float32) // whole runs only
	gelu                 func(x []float32)
	negateRoot           func(x []float32, floor float32)

	lstmCell         func(hidden, cell, gates, previous []float32)
	lstmCellGradient func(gates, byCell, byHidden, cell, previous []float32)

	adagrad func(weights, squares, gradient []float32, rate, floor float32)
	adam    func(weights, means, squares, gradient []float32, rate, floor, meanShare, squareShare float32)

	tileRows, tileCols             int
	tileDot, tileL1, tileSquaredL2 tile
	tileBF16                       tile // nil without bfloat16 products
	spread                         func(dst *float32, panelSize int, src *float32, panels int)
	transpose8                     func(dst *float32, dstStride int, src *float32, srcStride, quads int)
	pairBF16                       func(dst, x, y []float32)
}

// A tile compares tileRows rows of a with consecutive panels of b. A panel is depth+1 rows of tileCols floats, the
// last of them unused so that panels do not share cache sets. With resume, the sums go on from what dst holds.
type tile func(dst *float32, dstStride int, a *float32, aStride int, b *float32, depth, panels int, resume bool)

var active = supported()[0]

// HasBF16 reports whether [Fast] products run in bfloat16.
func HasBF16() bool { return active.tileBF16 != nil }
