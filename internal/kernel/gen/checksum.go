package main

import (
	"hash/crc32"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// foldCRC emits the loop of Gopal and others' "Fast CRC computation using PCLMULQDQ", for CRC-32C. It leaves in state
// 256 bytes that have the same checksum as state followed by data.
func (t *target) foldCRC() {
	const step, ahead = 256, 4096
	factors := GLOBL("crcFactors", RODATA|NOPTR)
	DATA(0, U64(crcPower(8*step+32)))
	DATA(8, U64(crcPower(8*step-32)))

	TEXT("foldCRC", NOSPLIT, "func(state *[256]byte, data []byte)")
	Pragma("noescape")
	state, data, end, factor := integer("state"), base("data"), length("data"), t.vector()
	ADDQ(data, end)
	VBROADCASTI32X4(factors, factor)
	parts := totals(t.vector)
	for i, part := range parts {
		VMOVDQU64(Mem{Base: state, Disp: 64 * i}, part)
	}
	Label("fold")
	for i, part := range parts {
		const xorOfThree = 0x96
		high := t.vector()
		PREFETCHT0(Mem{Base: data, Disp: ahead + 64*i})
		VPCLMULQDQ(U8(0x11), factor, part, high)
		VPCLMULQDQ(U8(0x00), factor, part, part)
		VPTERNLOGD(U8(xorOfThree), Mem{Base: data, Disp: 64 * i}, high, part)
	}
	ADDQ(U32(step), data)
	CMPQ(data, end)
	JB(LabelRef("fold"))
	for i, part := range parts {
		VMOVDQU64(part, Mem{Base: state, Disp: 64 * i})
	}
	VZEROUPPER()
	RET()
}

// crcPower is x to the n modulo the polynomial, with its bits reversed as the multiplication needs them.
func crcPower(n int) uint64 {
	power := uint32(1 << 31)
	for range n {
		power = power>>1 ^ crc32.Castagnoli*(power&1)
	}
	return uint64(power) << 1
}
