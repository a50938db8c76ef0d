package kernel

import "math"

// A complex vector is its real parts followed by its imaginary parts.

// Scale does dst *= a.
func Scale(dst []float32, a float32) { active.scale(dst, a) }

// Fill does dst = a.
func Fill(dst []float32, a float32) {
	clear(dst)
	Shift(dst, a)
}

// Shift does dst += a.
func Shift(dst []float32, a float32) { active.shift(dst, a) }

// Divide does dst /= x, element by element.
func Divide(dst, x []float32) { active.divide(dst, x[:len(dst)]) }

// Widen does dst = a x, for bytes that hold signed numbers.
func Widen(dst []float32, x []byte, a float32) {
	whole := len(dst) / cacheLine * cacheLine
	active.widen(dst[:whole], x[:whole], a)
	portable.widen(dst[whole:], x[whole:], a)
}

// AddScaled does dst += a x.
func AddScaled(dst, x []float32, a float32) { active.addScaled(dst, x[:len(dst)], a) }

// AddDifference does dst += a (x - y).
func AddDifference(dst, x, y []float32, a float32) {
	active.addDifference(dst, x[:len(dst)], y[:len(dst)], a)
}

// AddProduct does dst += x y, element by element.
func AddProduct(dst, x, y []float32) { active.addProduct(dst, x[:len(dst)], y[:len(dst)]) }

// AddComplexProduct does dst += x y over complex vectors.
func AddComplexProduct(dst, x, y []float32) {
	active.addComplexProduct(dst, x[:len(dst)], y[:len(dst)], 1)
}

// AddConjugateProduct does dst += x conj(y) over complex vectors.
func AddConjugateProduct(dst, x, y []float32) {
	active.addComplexProduct(dst, x[:len(dst)], y[:len(dst)], -1)
}

// AddSignedSquare does dst += a |x| x, element by element.
func AddSignedSquare(dst, x []float32, a float32) { active.addSignedSquare(dst, x[:len(dst)], a) }

// AddComplexSignedSquare does dst += a |x| x over complex vectors.
func AddComplexSignedSquare(dst, x []float32, a float32) {
	active.addComplexSignedSquare(dst, x[:len(dst)], a)
}

// Gate does dst = 0 wherever x is not above 0. With x as dst that is a ReLU, and with its result as x, its gradient.
func Gate(dst, x []float32) { active.gate(dst, x[:len(dst)]) }

// ToUnitCircle scales each number of a complex vector to modulus 1.
func ToUnitCircle(x []float32) {
	re, im := x[:len(x)/2], x[len(x)/2:]
	for i := range re {
		modulus := float32(math.Sqrt(float64(re[i]*re[i] + im[i]*im[i])))
		re[i], im[i] = re[i]/modulus, im[i]/modulus
	}
}

// Sum adds up x.
func Sum(x []float32) float32 { return active.sum(x) }

// Max is the highest of x, or -Inf if x is empty.
func Max(x []float32) float32 { return active.highest(x) }

// CountFrom counts the values above level, and those equal to it.
func CountFrom(x []float32, level float32) (above, equal int) { return active.countFrom(x, level) }

// Exponentiate does x = exp(x - shift) and returns the sum. No x may exceed shift.
func Exponentiate(x []float32, shift float32) float32 { return active.exponentiate(x, shift) }

// SumExp is what Exponentiate returns, and leaves x as it is.
func SumExp(x []float32, shift float32) float32 { return active.sumExp(x, shift) }

// LogSumExp is the log of the sum of exp(x), or -Inf if there is nothing but -Inf.
func LogSumExp(x []float32) float64 {
	highest := Max(x)
	if math.IsInf(float64(highest), -1) {
		return math.Inf(-1)
	}
	return float64(highest) + math.Log(float64(SumExp(x, highest)))
}

// Sigmoid does x = 1 / (1 + exp(-x)), and returns the logistic loss of the old x as negatives: the sum of log(1 + exp(x)).
func Sigmoid(x []float32) float32 { return active.sigmoid(x) }

// GELU does x = x (1 + erf(x / √2)) / 2, to within 1e-6.
func GELU(x []float32) { active.gelu(x) }

// Adagrad takes one step.
func Adagrad(weights, squares, gradient []float32, rate float32) {
	active.adagrad(weights, squares[:len(weights)], gradient[:len(weights)], rate, 1e-20)
}

// Adam's usual decay rates.
const meanDecay, squareDecay = 0.9, 0.999

// AdamRate corrects rate for the moments' start at zero, at the given step, counted from 1.
func AdamRate(rate float32, step int64) float32 {
	t := float64(step)
	return rate * float32(math.Sqrt(1-math.Pow(squareDecay, t))/(1-math.Pow(meanDecay, t)))
}

// Adam takes one step, at a rate from [AdamRate].
func Adam(weights, means, squares, gradient []float32, rate float32) {
	n := len(weights)
	active.adam(weights, means[:n], squares[:n], gradient[:n], rate, 1e-16, 1-meanDecay, 1-squareDecay)
}
