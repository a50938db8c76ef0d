package kernel

import (
	"hash/crc32"
	"math"
)

// Checksum is CRC-32C. With VPCLMULQDQ it keeps up with memory, which the standard library's does not.
func Checksum(data []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	var state [256]byte
	whole := len(data) / len(state) * len(state)
	if !foldsCRC || whole <= len(state) {
		return crc32.Checksum(data, table)
	}
	copy(state[:], data)
	for i := range 4 { // the checksum starts from all ones
		state[i] ^= math.MaxUint8
	}
	foldCRC(&state, data[len(state):whole])
	return crc32.Update(crc32.Update(math.MaxUint32, table, state[:]), table, data[whole:])
}
