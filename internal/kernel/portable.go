package kernel

import "math"

// portable is the plain twin of every routine: what runs on other processors, and what the assembly is tested against.
var portable = routines{
	name: "portable",
	scale: func(dst []float32, a float32) {
		for i := range dst {
			dst[i] *= a
		}
	},
	shift: func(dst []float32, a float32) {
		for i := range dst {
			dst[i] += a
		}
	},
	divide: func(dst, x []float32) {
		for i := range dst {
			dst[i] /= x[i]
		}
	},
	addScaled: func(dst, x []float32, a float32) {
		for i := range dst {
			dst[i] += a * x[i]
		}
	},
	widen: func(dst []float32, x []byte, a float32) {
		for i := range dst {
			dst[i] = a * float32(int8(x[i]))
		}
	},
	addProduct: func(dst, x, y []float32) {
		for i := range dst {
			dst[i] += x[i] * y[i]
		}
	},
	addDifference: func(dst, x, y []float32, a float32) {
		for i := range dst {
			dst[i] += a * (x[i] - y[i])
		}
	},
	addSign: func(dst, x, y []float32, a float32) {
		for i := range dst {
			dst[i] += math.Float32frombits(math.Float32bits(a) ^ math.Float32bits(x[i]-y[i])&signBit)
		}
	},
	gate: func(dst, x []float32) {
		for i := range dst {
			if !(x[i] > 0) {
				dst[i] = 0
			}
		}
	},
	addSignedSquare: func(dst, x []float32, a float32) {
		for i := range dst {
			dst[i] += a * x[i] * abs(x[i])
		}
	},
	addComplexProduct: func(dst, x, y []float32, imaginarySign float32) {
		n := len(dst) / 2
		for i := range n {
			a, b, c, d := x[i], x[n+i], y[i], y[n+i]*imaginarySign
			dst[i] += a*c - b*d
			dst[n+i] += a*d + b*c
		}
	},
	addComplexSignedSquare: func(dst, x []float32, a float32) {
		n := len(dst) / 2
		for i := range n {
			modulus := a * sqrt(x[i]*x[i]+x[n+i]*x[n+i])
			dst[i] += modulus * x[i]
			dst[n+i] += modulus * x[n+i]
		}
	},

	pairDot: func(x, y []float32) (total float32) {
		for i := range x {
			total += x[i] * y[i]
		}
		return total
	},
	pairL1: func(x, y []float32) (total float32) {
		for i := range x {
			total += abs(x[i] - y[i])
		}
		return total
	},
	pairSquaredL2: func(x, y []float32) (total float32) {
		for i := range x {
			total += square(x[i] - y[i])
		}
		return total
	},
	sum: func(x []float32) (total float32) {
		for _, v := range x {
			total += v
		}
		return total
	},
	highest: func(x []float32) float32 {
		highest := float32(math.Inf(-1))
		for _, v := range x {
			highest = max(highest, v)
		}
		return highest
	},
	countFrom: func(x []float32, level float32) (above, equal int) {
		for _, v := range x {
			if v > level {
				above++
			} else if v == level {
				equal++
			}
		}
		return above, equal
	},

	sumExp: func(x []float32, shift float32) (total float32) {
		for _, v := range x {
			total += float32(math.Exp(float64(v - shift)))
		}
		return total
	},
	sketchDots: sketchDotsPortably,
	summarise:  summarisePortably,
	exponentiate: func(x []float32, shift float32) (total float32) {
		for i := range x {
			x[i] = float32(math.Exp(float64(x[i] - shift)))
			total += x[i]
		}
		return total
	},
	sigmoid: func(x []float32) (loss float32) {
		for i, v := range x {
			small := math.Exp(float64(-abs(v)))
			loss += max(v, 0) + float32(math.Log1p(small))
			if v < 0 {
				x[i] = float32(small / (1 + small))
			} else {
				x[i] = float32(1 / (1 + small))
			}
		}
		return loss
	},
	gelu: func(x []float32) {
		for i, v := range x {
			x[i] = v * float32(math.Erfc(float64(-v)/math.Sqrt2)/2)
		}
	},
	negateRoot: func(x []float32, floor float32) {
		for i := range x {
			x[i] = negatedRoot(x[i] + floor)
		}
	},

	lstmCell: portableLSTMCell, lstmCellGradient: portableLSTMCellGradient,

	adagrad: func(weights, squares, gradient []float32, rate, floor float32) {
		for i, g := range gradient {
			squares[i] += g * g
			weights[i] -= rate * g / sqrt(squares[i]+floor)
		}
	},
	adam: func(weights, means, squares, gradient []float32, rate, floor, meanShare, squareShare float32) {
		for i, g := range gradient {
			means[i] += meanShare * (g - means[i])
			squares[i] += squareShare * (g*g - squares[i])
			weights[i] -= rate * means[i] / sqrt(squares[i]+floor)
		}
	},

	pairBF16: func(dst, x, y []float32) {
		for i := range dst {
			dst[i] = joinBF16(x[i], y[i])
		}
	},

	tileRows: portableRows, tileCols: portableCols,
	tileDot: portableTile(Dot), tileL1: portableTile(L1), tileSquaredL2: portableTile(L2),
	spread: portableSpread, transpose8: portableTranspose8,
}

const signBit = 1 << 31

func abs(x float32) float32         { return math.Float32frombits(math.Float32bits(x) &^ signBit) }
func square(x float32) float32      { return x * x }
func sqrt(x float32) float32        { return float32(math.Sqrt(float64(x))) }
func logistic(x float32) float32    { return float32(1 / (1 + math.Exp(float64(-x)))) }
func tanh(x float32) float32        { return float32(math.Tanh(float64(x))) }
func negatedRoot(x float32) float32 { return -sqrt(x) }

// joinBF16 rounds two numbers to bfloat16 and puts them in the bits of one float.
func joinBF16(low, high float32) float32 {
	const half = 0x8000
	return math.Float32frombits((math.Float32bits(low)+half)>>16 | (math.Float32bits(high)+half)&0xffff0000)
}
