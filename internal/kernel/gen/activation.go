package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (t *target) polynomial(x vector, highestFirst ...float32) vector {
	value := t.constant(highestFirst[0])
	for _, c := range highestFirst[1:] {
		VFMADD213PS(t.constant(c), x, value)
	}
	return value
}

// exp is 2^n * e^r with |r| <= ln(2)/2, for x <= 88. It is exactly 0 from -88 down, and NaN stays NaN.
func (t *target) exp(x vector) vector {
	// Adding this rounds to a whole number and leaves its biased exponent in the low bits.
	const rounder = 1<<23 + 1<<22 + 127
	const ln2High = 355.0 / 512 // few enough bits that n * ln2High is exact
	r := t.apply(VMAXPS, x, t.constant(-88))
	power := t.constant(rounder)
	VFMADD231PS(r, t.constant(math.Log2E), power)
	n := t.apply(VSUBPS, t.constant(rounder), power)
	VFNMADD231PS(n, t.constant(ln2High), r)
	VFNMADD231PS(n, t.constant(math.Ln2-ln2High), r)
	VPSLLD(U8(23), power, power)
	return t.apply(VMULPS, power, t.polynomial(r, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1))
}

// log1p is 2 atanh(x / (2 + x)), for x from 0 to 1.
func (t *target) log1p(x vector) vector {
	z := t.apply(VDIVPS, t.apply(VADDPS, t.constant(2), x), x)
	return t.apply(VMULPS, z, t.polynomial(t.apply(VMULPS, z, z), 2./11, 2./9, 2./7, 2./5, 2./3, 2))
}

// normalTail is the chance that a standard normal number exceeds x >= 0: Abramowitz and Stegun's formula 7.1.26.
func (t *target) normalTail(x vector) vector {
	u := t.apply(VDIVPS, t.polynomial(x, 0.3275911/math.Sqrt2, 1), t.constant(1))
	series := t.polynomial(u, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
	bell := t.exp(t.apply(VMULPS, x, t.apply(VMULPS, x, t.constant(-0.5))))
	return t.apply(VMULPS, bell, t.apply(VMULPS, u, series))
}

// ifNegative picks by the sign bit of x.
func (t *target) ifNegative(x, then, otherwise vector) vector {
	v := t.vector()
	if t.wide() {
		negative := K()
		VPMOVD2M(x, negative)
		VBLENDMPS(then, otherwise, negative, v)
	} else {
		VBLENDVPS(x, then, otherwise, v)
	}
	return v
}

func (t *target) activations() {
	for _, name := range []string{"sumExp", "exponentiate"} {
		t.routine(name, "(x []float32, shift float32) float32", func() {
			x, shift, sums := base("x"), t.scalar("shift"), totals(t.zero)
			t.each(length("x"), func(at position) {
				v := t.exp(t.apply(VSUBPS, shift, at.load(x)))
				if name == "exponentiate" {
					at.store(v, x)
				}
				at.fold(VADDPS, v, sums[at.slot])
			})
			result(t.reduce(VADDPS, sums), 0)
		})
	}
	t.routine("sigmoid", "(x []float32) float32", func() {
		x, sums := base("x"), totals(t.zero)
		t.each(length("x"), func(at position) {
			v, one := at.load(x), t.constant(1)
			small := t.exp(t.apply(VORPS, t.bits(signBit), v))
			at.store(t.apply(VDIVPS, t.apply(VADDPS, one, small), t.ifNegative(v, small, one)), x)
			at.fold(VADDPS, t.apply(VADDPS, t.log1p(small), t.apply(VMAXPS, v, t.zero())), sums[at.slot])
		})
		result(t.reduce(VADDPS, sums), 0)
	})
	t.routine("gelu", "(x []float32)", func() {
		x := base("x")
		t.each(length("x"), func(at position) {
			v := at.load(x)
			size, value := t.apply(VANDPS, t.bits(signBit-1), v), t.apply(VMAXPS, v, t.zero())
			VFNMADD231PS(size, t.normalTail(size), value)
			at.store(value, x)
		})
	})
	t.routine("negateRoot", "(x []float32, floor float32)", func() {
		x, floor, sign := base("x"), t.scalar("floor"), t.bits(signBit)
		t.each(length("x"), func(at position) {
			v := t.apply(VADDPS, floor, at.load(x))
			VSQRTPS(v, v)
			at.store(t.apply(VXORPS, sign, v), x)
		})
	})
}

// descend emits weights -= rate * direction / sqrt(squares + floor). The approximate root is ample for a step size.
func (at position) descend(weights Op, direction, squares, rate, floor vector) vector {
	inverse := at.apply(VADDPS, floor, squares)
	if at.wide() {
		VRSQRT14PS(inverse, inverse)
	} else {
		VRSQRTPS(inverse, inverse)
	}
	step := at.apply(VMULPS, rate, direction)
	VFNMADD213PS(weights, inverse, step)
	return step
}

func (t *target) optimisers() {
	t.routine("adagrad", "(weights, squares, gradient []float32, rate, floor float32)", func() {
		weights, squares, gradient := base("weights"), base("squares"), base("gradient")
		rate, floor := t.scalar("rate"), t.scalar("floor")
		t.each(length("weights"), func(at position) {
			g, s := at.load(gradient), at.load(squares)
			VFMADD231PS(g, g, s)
			at.store(s, squares)
			at.store(at.descend(at.load(weights), g, s, rate, floor), weights)
		})
	})
	t.routine("adam", "(weights, means, squares, gradient []float32, rate, floor, meanShare, squareShare float32)", func() {
		weights, means, squares, gradient := base("weights"), base("means"), base("squares"), base("gradient")
		rate, floor := t.scalar("rate"), t.scalar("floor")
		meanShare, squareShare := t.scalar("meanShare"), t.scalar("squareShare")
		t.each(length("weights"), func(at position) {
			g, m, s := at.load(gradient), at.load(means), at.load(squares)
			VFMADD231PS(meanShare, t.apply(VSUBPS, m, g), m)
			VFMSUB213PS(s, g, g)
			VFMADD231PS(squareShare, g, s)
			at.store(m, means)
			at.store(s, squares)
			at.store(at.descend(at.load(weights), m, s, rate, floor), weights)
		})
	})
}
