package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// logistic is height / (1 + exp(-slope x)).
func (t *target) logistic(x vector, slope, height float32) vector {
	power := t.apply(VMINPS, t.apply(VMULPS, x, t.constant(-slope)), t.constant(87))
	return t.apply(VDIVPS, t.apply(VADDPS, t.exp(power), t.constant(1)), t.constant(height))
}

func (t *target) tanh(x vector) vector { return t.apply(VSUBPS, t.constant(1), t.logistic(x, 2, 2)) }

// logisticSlope is y (1 - y).
func (t *target) logisticSlope(y vector) vector {
	return t.apply(VMULPS, y, t.apply(VSUBPS, y, t.constant(1)))
}

// tanhSlope is 1 - y².
func (t *target) tanhSlope(y vector) vector {
	slope := t.constant(1)
	VFNMADD231PS(y, y, slope)
	return slope
}

func (t *target) times(product vector, factors ...vector) vector {
	for _, factor := range factors {
		product = t.apply(VMULPS, factor, product)
	}
	return product
}

// gateQuarters gives the parts of the parameter gates, of count floats each.
func gateQuarters(count reg.Register) (input, forget, output, candidate reg.Register) {
	after := func(part reg.Register) reg.Register {
		next := GP64()
		LEAQ(Mem{Base: part, Index: count, Scale: 4}, next)
		return next
	}
	input = base("gates")
	forget = after(input)
	output = after(forget)
	return input, forget, output, after(output)
}

func (t *target) lstm() {
	t.routine("lstmCell", "(hidden, cell, gates, previous []float32)", func() {
		count, hidden, cell, previous := length("cell"), base("hidden"), base("cell"), base("previous")
		input, forget, output, candidate := gateQuarters(count)
		t.each(count, func(at position) {
			g := t.tanh(at.load(candidate))
			i, f, o := t.logistic(at.load(input), 1, 1), t.logistic(at.load(forget), 1, 1), t.logistic(at.load(output), 1, 1)
			c := t.times(i, g)
			VFMADD231PS(f, at.load(previous), c)
			at.store(i, input)
			at.store(f, forget)
			at.store(o, output)
			at.store(g, candidate)
			at.store(c, cell)
			at.store(t.times(o, t.tanh(c)), hidden)
		})
	})
	t.routine("lstmCellGradient", "(gates, byCell, byHidden, cell, previous []float32)", func() {
		count, cell, previous := length("cell"), base("cell"), base("previous")
		byCell, byHidden := base("byCell"), base("byHidden")
		input, forget, output, candidate := gateQuarters(count)
		t.each(count, func(at position) {
			squashed := t.tanh(at.load(cell))
			i, f, o, g := at.load(input), at.load(forget), at.load(output), at.load(candidate)
			byH, byC := at.load(byHidden), at.load(byCell)
			VFMADD231PS(t.times(byH, o), t.tanhSlope(squashed), byC)
			at.store(t.times(t.logisticSlope(f), at.load(previous), byC), forget)
			at.store(t.times(t.logisticSlope(i), g, byC), input)
			at.store(t.times(t.logisticSlope(o), byH, squashed), output)
			at.store(t.times(t.tanhSlope(g), i, byC), candidate)
			at.store(t.times(f, byC), byCell)
		})
	})
}
