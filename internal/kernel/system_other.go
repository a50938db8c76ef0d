//go:build !amd64 || purego

package kernel

const foldsCRC = false

func foldCRC(*[256]byte, []byte) {}
func supported() []routines      { return []routines{portable} }
func flushDenormals() uint32     { return 0 }
func restoreDenormals(uint32)    {}
func prefetch([]float32)         {}
