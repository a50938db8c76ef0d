// Package store reads and writes the model file: named arrays of numbers and one JSON value.
//
// The file is versioned and holds no code. It is mapped into memory, and an array is checked against its checksums
// only when first used, so a file of any size opens at once. The layout is in docs/model-file.md.
package store

import (
	"reflect"
	"unsafe"
)

// Element is a type that an array can hold.
type Element interface {
	~byte | ~int32 | ~int64 | ~float32 | ~float64
}

// elementSizes is keyed by the names that elementType gives, which are the names in the file.
var elementSizes = map[string]int64{"uint8": 1, "int32": 4, "int64": 8, "float32": 4, "float64": 8}

func elementType[T Element]() string {
	return reflect.TypeFor[T]().Kind().String()
}

// Array is a named slice of numbers, ready to be written.
type Array struct {
	name        string
	elementType string
	data        []byte

	// Of an array that is made as it is written.
	size int64
	fill func(dst []byte, from int64)
}

// NewArray names values without copying them. They must not change while Write runs.
func NewArray[T Element](name string, values []T) Array {
	return Array{name: name, elementType: elementType[T](), data: reinterpret[byte](values)}
}

// NewStream is an array of bytes that is never held whole. Write calls fill twice for each part of it.
func NewStream(name string, size int64, fill func(dst []byte, from int64)) Array {
	return Array{name: name, elementType: elementType[byte](), size: size, fill: fill}
}

func (a Array) bytes() int64 { return a.size + int64(len(a.data)) }

// pieces yields the array's bytes in whole blocks, each piece valid until the next.
func (a Array) pieces(yield func([]byte) bool) {
	if a.fill == nil {
		yield(a.data)
		return
	}
	room := make([]byte, min(a.size, 16*blockSize))
	for from := int64(0); from < a.size; from += int64(len(room)) {
		piece := room[:min(int64(len(room)), a.size-from)]
		if a.fill(piece, from); !yield(piece) {
			return
		}
	}
}

// reinterpret views the same memory as another type. The view has no spare capacity, so appending to it copies.
func reinterpret[To, From Element](values []From) []To {
	var from From
	var to To
	length := uintptr(len(values)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&values[0])), length)
}
