package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// run is kernel.Run.
const run = 64

func (t *target) runs() {
	t.routine("summarise", "(highest, sums, x []float32)", func() {
		highest, sums, x := base("highest"), base("sums"), base("x")
		// over folds what term makes of each vector of a run.
		over := func(instruction func(...Op), term func(vector) vector) Op {
			var all [unroll]vector
			for i := range run / t.lanes {
				v := t.vector()
				VMOVUPS(Mem{Base: x, Disp: i * t.bytes()}, v)
				if v = term(v); i < unroll {
					all[i] = v
				} else {
					instruction(v, all[i%unroll], all[i%unroll])
				}
			}
			return t.reduce(instruction, all)
		}
		// Two loops, as one would wait for each run's highest.
		first, firstHighest := copyOf(x), copyOf(highest)
		repeat("highest", length("highest"), 1, func() {
			VMOVSS(over(VMAXPS, func(v vector) vector { return v }), Mem{Base: highest})
			ADDQ(U32(4*run), x)
			ADDQ(U8(4), highest)
		})
		x, highest = first, firstHighest
		repeat("sums", length("highest"), 1, func() {
			shift := t.broadcast(Mem{Base: highest})
			VMOVSS(over(VADDPS, func(v vector) vector { return t.exp(t.apply(VSUBPS, shift, v)) }), Mem{Base: sums})
			ADDQ(U32(4*run), x)
			ADDQ(U8(4), highest)
			ADDQ(U8(4), sums)
		})
	})
}
