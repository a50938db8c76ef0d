// Package native calls C libraries that are found at run time, so that one binary runs with and without them.
package native

import "fmt"

// Library is an open shared library. It is never closed.
type Library struct {
	name   string
	handle uintptr
	err    error // of the first symbol that it lacked
}

// Open loads the first of the names that the system's loader finds.
func Open(names ...string) (*Library, error) {
	var first error
	for _, name := range names {
		handle, err := open(name)
		if err == nil {
			return &Library{name: name, handle: handle}, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// Symbol is the address of a function or a variable. If there is none, [Library.Err] says so.
func (l *Library) Symbol(name string) uintptr {
	address, err := symbol(l.handle, name)
	if err != nil && l.err == nil {
		l.err = fmt.Errorf("%s has no %s", l.name, name)
	}
	return address
}

// Err reports a symbol that was missing.
func (l *Library) Err() error { return l.err }
