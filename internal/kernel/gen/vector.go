package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (t *target) arithmetic() {
	t.scalarRoutine("scale", VMULPS)
	t.scalarRoutine("shift", VADDPS)
	t.routine("divide", "(dst, x []float32)", func() {
		dst, x := base("dst"), base("x")
		t.each(length("dst"), func(at position) { at.store(t.apply(VDIVPS, at.load(x), at.load(dst)), dst) })
	})
	t.routine("addScaled", "(dst, x []float32, a float32)", func() {
		dst, x, a := base("dst"), base("x"), t.scalar("a")
		t.each(length("dst"), func(at position) { at.accumulate(dst, at.load(x), a) })
	})
	t.routine("widen", "(dst []float32, x []byte, a float32)", func() {
		dst, x, a := base("dst"), base("x"), t.scalar("a")
		repeat("vector", length("dst"), t.lanes, func() {
			v := t.vector()
			VPMOVSXBD(Mem{Base: x}, v)
			VCVTDQ2PS(v, v)
			VMOVUPS(t.apply(VMULPS, a, v), Mem{Base: dst})
			ADDQ(U8(t.lanes), x)
			ADDQ(U8(t.bytes()), dst)
		})
	})
	t.routine("addProduct", "(dst, x, y []float32)", func() {
		dst, x, y := base("dst"), base("x"), base("y")
		t.each(length("dst"), func(at position) { at.accumulate(dst, at.load(x), at.load(y)) })
	})
	t.routine("addDifference", "(dst, x, y []float32, a float32)", func() {
		dst, x, y, a := base("dst"), base("x"), base("y"), t.scalar("a")
		t.each(length("dst"), func(at position) { at.accumulate(dst, t.apply(VSUBPS, at.load(y), at.load(x)), a) })
	})
	t.routine("addSign", "(dst, x, y []float32, a float32)", func() {
		dst, x, y, a, sign := base("dst"), base("x"), base("y"), t.scalar("a"), t.bits(signBit)
		t.each(length("dst"), func(at position) {
			signs := t.apply(VANDPS, sign, t.apply(VSUBPS, at.load(y), at.load(x)))
			at.store(t.apply(VADDPS, t.apply(VXORPS, signs, a), at.load(dst)), dst)
		})
	})
	t.routine("addSignedSquare", "(dst, x []float32, a float32)", func() {
		dst, x, a, magnitude := base("dst"), base("x"), t.scalar("a"), t.bits(signBit-1)
		t.each(length("dst"), func(at position) {
			v := at.load(x)
			at.accumulate(dst, t.apply(VMULPS, a, v), t.apply(VANDPS, magnitude, v))
		})
	})
	t.routine("gate", "(dst, x []float32)", func() {
		dst, x, zero, one, huge := base("dst"), base("x"), t.zero(), t.constant(1), t.constant(1e30)
		t.each(length("dst"), func(at position) { // a steep ramp, which needs no masks
			open := t.apply(VMINPS, one, t.apply(VMAXPS, zero, t.apply(VMULPS, huge, at.load(x))))
			at.store(t.apply(VMULPS, open, at.load(dst)), dst)
		})
	})
	t.complexArithmetic()
}

func (t *target) scalarRoutine(name string, instruction func(...Op)) {
	t.routine(name, "(dst []float32, a float32)", func() {
		dst, a := base("dst"), t.scalar("a")
		t.each(length("dst"), func(at position) { at.store(t.apply(instruction, at.load(dst), a), dst) })
	})
}

// halves gives the real and imaginary parts of a slice of count complex numbers.
func halves(name string, count reg.Register) (re, im reg.Register) {
	re, im = base(name), GP64()
	LEAQ(Mem{Base: re, Index: count, Scale: 4}, im)
	return re, im
}

func complexCount(name string) reg.Register {
	count := length(name)
	SHRQ(U8(1), count)
	return count
}

func (t *target) complexArithmetic() {
	t.routine("addComplexProduct", "(dst, x, y []float32, imaginarySign float32)", func() {
		count, sign := complexCount("dst"), t.scalar("imaginarySign")
		dstRe, dstIm := halves("dst", count)
		xRe, xIm := halves("x", count)
		yRe, yIm := halves("y", count)
		t.each(count, func(at position) {
			a, b, c, d := at.load(xRe), at.load(xIm), at.load(yRe), t.apply(VMULPS, at.load(yIm), sign)
			re, im := at.load(dstRe), at.load(dstIm)
			VFMADD231PS(a, c, re)
			VFNMADD231PS(b, d, re)
			VFMADD231PS(a, d, im)
			VFMADD231PS(b, c, im)
			at.store(re, dstRe)
			at.store(im, dstIm)
		})
	})
	t.routine("addComplexSignedSquare", "(dst, x []float32, a float32)", func() {
		count, a := complexCount("dst"), t.scalar("a")
		dstRe, dstIm := halves("dst", count)
		xRe, xIm := halves("x", count)
		t.each(count, func(at position) {
			re, im := at.load(xRe), at.load(xIm)
			modulus := t.apply(VMULPS, re, re)
			VFMADD231PS(im, im, modulus)
			VSQRTPS(modulus, modulus)
			VMULPS(a, modulus, modulus)
			at.accumulate(dstRe, re, modulus)
			at.accumulate(dstIm, im, modulus)
		})
	})
}

// A measure adds one term of a comparison of x and y to total. Tiles and single pairs share them.
type measure func(t *target, x, y, total reg.Register)

func dot(_ *target, x, y, total reg.Register) { VFMADD231PS(x, y, total) }

func squaredL2(t *target, x, y, total reg.Register) {
	difference := t.apply(VSUBPS, x, y)
	VFMADD231PS(difference, difference, total)
}

var magnitudeBits *Mem

// l1 takes its mask from memory: an AVX2 tile has no register to spare.
func l1(t *target, x, y, total reg.Register) {
	if magnitudeBits == nil {
		mask := GLOBL("magnitudeBits", RODATA|NOPTR)
		for i := range 16 {
			DATA(4*i, U32(signBit-1))
		}
		magnitudeBits = &mask
	}
	difference := t.apply(VSUBPS, x, y)
	VANDPS(*magnitudeBits, difference, difference)
	VADDPS(difference, total, total)
}

var measures = []struct {
	name string
	add  measure
}{{"Dot", dot}, {"L1", l1}, {"SquaredL2", squaredL2}}

func (t *target) reductions() {
	for _, m := range measures {
		t.routine("pair"+m.name, "(x, y []float32) float32", func() {
			x, y, sums := base("x"), base("y"), totals(t.zero)
			t.each(length("x"), func(at position) { m.add(t, at.load(x), at.load(y), sums[at.slot]) })
			result(t.reduce(VADDPS, sums), 0)
		})
	}
	t.foldRoutine("sum", VADDPS, 0)
	t.foldRoutine("highest", VMAXPS, float32(math.Inf(-1)))
	t.routine("countFrom", "(x []float32, level float32) (above, equal int)", func() {
		const greaterThan, equalTo = 0x1e, 0x00
		x, level := base("x"), t.scalar("level")
		above, equal := GP64(), GP64()
		XORQ(above, above)
		XORQ(equal, equal)
		t.each(length("x"), func(at position) {
			v := at.load(x)
			ADDQ(at.matches(greaterThan, level, v), above)
			ADDQ(at.matches(equalTo, level, v), equal)
		})
		Store(above, ReturnIndex(0))
		Store(equal, ReturnIndex(1))
	})
}

func (t *target) foldRoutine(name string, instruction func(...Op), start float32) {
	t.routine(name, "(x []float32) float32", func() {
		x, all := base("x"), totals(func() vector { return t.constant(start) })
		t.each(length("x"), func(at position) { at.fold(instruction, at.load(x), all[at.slot]) })
		result(t.reduce(instruction, all), 0)
	})
}

// matches is the number of existing lanes in which first stands to second as the predicate says.
func (at position) matches(predicate U8, second, first vector) reg.Register {
	lanes := GP64()
	if at.wide() {
		hits := K()
		VCMPPS(predicate, second, first, hits)
		if at.mask != nil {
			KANDW(at.mask, hits, hits)
		}
		KMOVW(hits, lanes.As32())
	} else {
		hits := at.vector()
		VCMPPS(predicate, second, first, hits)
		if at.mask != nil {
			VANDPS(at.mask, hits, hits)
		}
		VMOVMSKPS(hits, lanes.As32())
	}
	POPCNTL(lanes.As32(), lanes.As32())
	return lanes
}
