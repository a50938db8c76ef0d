//go:build linux && (amd64 || arm64) && !static

package native

import "github.com/ebitengine/purego"

// Open MPI's plugins need its symbols to be global.
func open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
}

func symbol(handle uintptr, name string) (uintptr, error) { return purego.Dlsym(handle, name) }

// Call runs a function that takes integers and pointers, and returns an int. A pointer must be converted in the call itself.
//
//go:uintptrescapes
func Call(function uintptr, arguments ...uintptr) int32 {
	result, _, _ := purego.SyscallN(function, arguments...)
	return int32(result)
}
