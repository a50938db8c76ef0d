//go:build !linux || !(amd64 || arm64) || static

package native

import "errors"

var errNoLoader = errors.New("this build loads no libraries; that takes Linux, and a build without the tag static")

func open(string) (uintptr, error) { return 0, errNoLoader }

func symbol(uintptr, string) (uintptr, error) { return 0, errNoLoader }

// Call is never reached, as no library opens.
func Call(uintptr, ...uintptr) int32 { panic(errNoLoader) }
