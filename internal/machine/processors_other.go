//go:build !linux

package machine

// Processors is the same text for processes that may run on the same processors.
func Processors() string { return "" }
