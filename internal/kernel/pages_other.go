//go:build !linux

package kernel

// PreferHugePages does nothing on this system.
func PreferHugePages[T any]([]T) {}
