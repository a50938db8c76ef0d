//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supported lists the routines that this processor runs, fastest first.
// GODEBUG=cpu.avx512=off or cpu.avx2=off hides a set.
func supported() []routines {
	x86 := cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA {
		return []routines{portable}
	}
	if !x86.HasAVX512 || !x86.HasAVX512DQ || !x86.HasAVX512VL {
		return []routines{avx2, portable}
	}
	if !x86.HasAVX512BF16 {
		return []routines{avx512, avx2, portable}
	}
	bf16 := avx512
	bf16.name, bf16.tileBF16 = "AVX512-BF16", tileBF16AVX512
	return []routines{bf16, avx512, avx2, portable}
}

var foldsCRC = cpu.X86.HasAVX2 && cpu.X86.HasVPCLMULQDQ

// flushDenormals makes this thread treat denormal numbers as zero: softmax makes many, and each costs a hundred cycles.
func flushDenormals() (before uint32) {
	const flushResults, flushOperands = 1 << 15, 1 << 6
	readMXCSR(&before)
	restoreDenormals(before | flushResults | flushOperands)
	return before
}

func restoreDenormals(state uint32) { writeMXCSR(&state) }
