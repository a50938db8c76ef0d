package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileVectors is the width of a tile and of a packed panel.
const tileVectors = 2

func (t *target) tiles() {
	for _, m := range measures {
		t.tile("tile"+m.name, m.add)
	}
}

// rowPointers reaches every row of a tile with one register for each three rows.
type rowPointers struct {
	bases  []reg.Register
	stride reg.Register
}

func (t *target) rowsFrom(first, stride reg.Register) rowPointers {
	rows := rowPointers{[]reg.Register{copyOf(first)}, stride}
	for len(rows.bases) < t.tileRows/3 {
		next := GP64()
		LEAQ(Mem{Base: rows.bases[len(rows.bases)-1], Index: stride, Scale: 2}, next)
		ADDQ(stride, next)
		rows.bases = append(rows.bases, next)
	}
	return rows
}

func (r rowPointers) at(row int) Mem {
	if row%3 == 0 {
		return Mem{Base: r.bases[row/3]}
	}
	return Mem{Base: r.bases[row/3], Index: r.stride, Scale: uint8(row % 3)}
}

// tile emits the inner loop of every product: tileRows rows of a against consecutive packed panels of b.
// Its vector registers are fixed, since an instruction given as bytes must know them.
func (t *target) tile(name string, add measure) {
	const signature = "(dst *float32, dstStride int, a *float32, aStride int, b *float32, depth, panels int, resume bool)"
	t.routine(name, signature, func() {
		dst, b, panels := integer("dst"), integer("b"), integer("panels")
		aStride := byteStride("aStride")
		total := func(row, v int) reg.Register { return t.fixed(row*tileVectors + v) }
		column := func(v int) reg.Register { return total(t.tileRows, v) }
		factor := total(t.tileRows+1, 0)
		eachTotal := func(do func(total reg.Register, cell Mem)) {
			rows := t.rowsFrom(dst, byteStride("dstStride"))
			for row := range t.tileRows {
				for v := range tileVectors {
					do(total(row, v), rows.at(row).Offset(v*t.bytes()))
				}
			}
		}

		repeat("panel", panels, 1, func() {
			eachTotal(func(total reg.Register, cell Mem) {
				VXORPS(total, total, total)
				PREFETCHT0(cell.Offset(tileVectors * t.bytes()))
			})
			resume := Load(Param("resume"), GP8())
			TESTB(resume, resume)
			JZ(LabelRef("started"))
			eachTotal(func(total reg.Register, cell Mem) { VMOVUPS(cell, total) })
			Label("started")

			a, depth := t.rowsFrom(integer("a"), aStride), integer("depth")
			steps := func(count int) {
				for k := range count {
					for v := range tileVectors {
						VMOVUPS(Mem{Base: b, Disp: (k*tileVectors + v) * t.bytes()}, column(v))
					}
					// A table that was packed beforehand comes from memory, faster than the processor foresees.
					const line, ahead = 64, 2048
					for at := 0; at < tileVectors*t.bytes(); at += line {
						PREFETCHT0(Mem{Base: b, Disp: ahead + k*tileVectors*t.bytes() + at})
					}
					for row := range t.tileRows {
						VBROADCASTSS(a.at(row).Offset(4*k), factor)
						for v := range tileVectors {
							add(t, factor, column(v), total(row, v))
						}
					}
				}
				for _, pointer := range a.bases {
					ADDQ(U8(4*count), pointer)
				}
				ADDQ(U32(count*tileVectors*t.bytes()), b)
			}
			repeat("unrolled", depth, 4, func() { steps(4) })
			repeat("single", depth, 1, func() { steps(1) })

			eachTotal(func(total reg.Register, cell Mem) { VMOVUPS(total, cell) })
			ADDQ(U32(tileVectors*t.bytes()), dst)
			ADDQ(U32(tileVectors*t.bytes()), b) // the gap between panels
		})
	})
}

func (t *target) fixed(number int) reg.Register {
	if t.wide() {
		return reg.Vector.Lookup(reg.Index(number), reg.S512)
	}
	return reg.Vector.Lookup(reg.Index(number), reg.S256)
}

// dotBF16 emits VDPBF16PS, EVEX.512.F3.0F38.W0 52 /r, which Go's assembler lacks.
func dotBF16(_ *target, x, y, total reg.Register) {
	number := func(r reg.Register) uint8 { return uint8(reg.ToPhysical(r).PhysicalIndex()) }
	not := func(number, bit uint8) uint8 { return ^number >> bit & 1 }
	to, first, second := number(total), number(y), number(x)
	Commentf("VDPBF16PS Z%d, Z%d, Z%d", second, first, to)
	emitBytes(
		0x62,
		not(to, 3)<<7|not(second, 4)<<6|not(second, 3)<<5|not(to, 4)<<4|0b10,
		^first&15<<3|0b110,
		0b10<<5|not(first, 4)<<3,
		0x52,
		0b11<<6|to&7<<3|second&7,
	)
}
