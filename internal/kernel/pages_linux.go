package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// PreferHugePages saves a page-table walk on most reads of a random row.
func PreferHugePages[T any](x []T) {
	const hugePage = 2 << 20
	size := int(unsafe.Sizeof(x[0])) * len(x)
	if size < hugePage {
		return
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), size)
	toPageStart := -uintptr(unsafe.Pointer(&x[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[toPageStart:], unix.MADV_HUGEPAGE) // only advice
}
