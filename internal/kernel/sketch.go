package kernel

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"unsafe"
)

// A vector's sketch takes about a quarter of its bytes. It is each number as a signed byte, filled up with zeros to a
// multiple of 16; then the step that those count, as a float32; and then the CRC-32C of the vector itself.
const sketchUnit, sketchTrailer = 16, 8

// SketchBytes is the size of the sketch of a vector of so many floats.
func SketchBytes(floats int) int { return ceilDiv(floats, sketchUnit)*sketchUnit + sketchTrailer }

// Sketch sets dst to the sketch of x.
func Sketch(dst []byte, x []float32) {
	largest := uint32(0)
	for _, v := range x {
		largest = max(largest, math.Float32bits(v)&^signBit)
	}
	step := max(math.Float32frombits(largest)/math.MaxInt8, 1e-30)
	numbers, trailer := dst[:len(x)], dst[SketchBytes(len(x))-sketchTrailer:]
	clear(dst[len(x):SketchBytes(len(x))])
	const rounder = 3 << 22 // a sum with it has the nearest integer in its last bits
	for i, perStep := 0, 1/step; i < len(x); i++ {
		numbers[i] = byte(math.Float32bits(float32(x[i]*perStep) + rounder))
	}
	binary.LittleEndian.PutUint32(trailer, math.Float32bits(step))
	binary.LittleEndian.PutUint32(trailer[4:], checksumOfFloats(x))
}

// IsSketchOf reports that x has the checksum of the vector that a sketch was made from.
func IsSketchOf(sketch []byte, x []float32) bool {
	return binary.LittleEndian.Uint32(sketch[SketchBytes(len(x))-4:]) == checksumOfFloats(x)
}

func checksumOfFloats(x []float32) uint32 {
	return crc32.Checksum(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), 4*len(x)), crc32.MakeTable(crc32.Castagnoli))
}

// Probe is a vector to compare with sketches.
type Probe struct {
	padded   []float32
	halfSize float32 // of the sum of its absolute values
}

// NewProbe copies x.
func NewProbe(x []float32) Probe {
	p := Probe{padded: make([]float32, SketchBytes(len(x))-sketchTrailer)}
	for i, v := range x {
		p.padded[i], p.halfSize = v, p.halfSize+abs(v)/2
	}
	return p
}

// Dots sets dst to the probe's dot products with the first sketches of some. None differs from the product with the
// vector itself by more than doubt.
func (p Probe) Dots(dst []float32, sketches []byte) (doubt float32) {
	const rounding = 1.01
	return rounding * p.halfSize * active.sketchDots(dst, p.padded, sketches[:len(dst)*(len(p.padded)+sketchTrailer)])
}

func sketchDotsPortably(dst, x []float32, rows []byte) (coarsest float32) {
	for i := range dst {
		row, sum := rows[i*(len(x)+sketchTrailer):], float32(0)
		for k, v := range x {
			sum += v * float32(int8(row[k]))
		}
		step := math.Float32frombits(binary.LittleEndian.Uint32(row[len(x):]))
		dst[i], coarsest = sum*step, max(coarsest, step)
	}
	return coarsest
}
