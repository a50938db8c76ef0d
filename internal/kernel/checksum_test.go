package kernel

import (
	"hash/crc32"
	"math/rand/v2"
	"testing"
)

func TestChecksumMatchesTheStandardLibrary(t *testing.T) {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, size := range []int{0, 255, 256, 511, 512, 513, 5000, len(data) - 3} {
		part := data[3:][:size]
		if got, want := Checksum(part), crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli)); got != want {
			t.Errorf("%d bytes give %x, want %x", size, got, want)
		}
	}
}
