package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// sketchTrailer is the bytes that follow a row's numbers: its step, and a checksum.
const sketchTrailer = 8

func (t *target) sketches() {
	t.routine("sketchDots", "(dst, x []float32, rows []byte) (coarsest float32)", func() {
		const line, ahead = 64, 1024
		dst, rows, coarsest := base("dst"), base("rows"), t.zero().AsX()
		repeat("row", length("dst"), 1, func() {
			x, count, sums := base("x"), length("x"), totals(t.zero)
			vectors := func(copies int) func() {
				return func() {
					for i := range copies {
						if i*t.lanes%line == 0 {
							PREFETCHT0(Mem{Base: rows, Disp: ahead})
						}
						v := t.vector()
						VPMOVSXBD(Mem{Base: rows, Disp: i * t.lanes}, v)
						VCVTDQ2PS(v, v)
						VFMADD231PS(Mem{Base: x, Disp: i * t.bytes()}, v, sums[i%unroll])
					}
					ADDQ(U8(copies*t.lanes), rows)
					ADDQ(U32(copies*t.bytes()), x)
				}
			}
			repeat("line", count, line, vectors(line/t.lanes))
			repeat("single", count, t.lanes, vectors(1))
			total := t.reduce(VADDPS, sums)
			VMULSS(Mem{Base: rows}, total, total)
			VMOVSS(total, Mem{Base: dst})
			VMAXSS(Mem{Base: rows}, coarsest, coarsest)
			ADDQ(U8(sketchTrailer), rows)
			ADDQ(U8(4), dst)
		})
		result(coarsest, 0)
	})
}
