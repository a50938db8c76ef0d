package graph

import "github.com/lacuna/lacuna/internal/kernel"

// array is make for what may be large and is read at random.
func array[T any](size int) []T {
	x := make([]T, size)
	kernel.PreferHugePages(x)
	return x
}

// withRoom is slices.Grow for an array. It copies a large one less often.
func withRoom[T any](x []T, more int) []T {
	if len(x)+more <= cap(x) {
		return x
	}
	return append(array[T](len(x) + max(len(x)/2, more, 8))[:0], x...)
}
