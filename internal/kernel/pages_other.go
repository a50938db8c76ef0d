//go:build !linux

package kernel

func preferHugePages[T any]([]T) {}
