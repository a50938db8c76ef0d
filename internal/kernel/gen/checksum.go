package main

import (
	"hash/crc32"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// foldCRC emits the loop of Gopal and others' "Fast CRC computation using PCLMULQDQ", for CRC-32C. It leaves in state
// 256 bytes that have the same checksum as state followed by data.
func foldCRC() {
	const step, width, line, ahead = 256, 32, 64, 2048
	factors := GLOBL("crcFactors", RODATA|NOPTR)
	DATA(0, U64(crcPower(8*step+32)))
	DATA(8, U64(crcPower(8*step-32)))

	TEXT("foldCRC", NOSPLIT, "func(state *[256]byte, data []byte)")
	Pragma("noescape")
	state, data, end, factor := integer("state"), base("data"), length("data"), YMM()
	ADDQ(data, end)
	VBROADCASTI128(factors, factor)
	var parts [step / width]vector
	for i := range parts {
		parts[i] = YMM()
		VMOVDQU(Mem{Base: state, Disp: width * i}, parts[i])
	}
	Label("fold")
	for i, part := range parts {
		if width*i%line == 0 {
			PREFETCHT0(Mem{Base: data, Disp: ahead + width*i})
		}
		high := YMM()
		VPCLMULQDQ(U8(0x11), factor, part, high)
		VPCLMULQDQ(U8(0x00), factor, part, part)
		VPXOR(Mem{Base: data, Disp: width * i}, high, high)
		VPXOR(high, part, part)
	}
	ADDQ(U32(step), data)
	CMPQ(data, end)
	JB(LabelRef("fold"))
	for i, part := range parts {
		VMOVDQU(part, Mem{Base: state, Disp: width * i})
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
