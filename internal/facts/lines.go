package facts

import (
	"errors"
	"os"
)

// EachLine calls read with every line of a text file, however it was saved. It adds the file and line to an error.
func EachLine(path string, read func(line string) error) error {
	file, err := os.Open(path)
	if err != nil {
		return &Error{File: path, Problem: errors.Unwrap(err).Error()}
	}
	defer func() { _ = file.Close() }()
	src, trouble := NewSource(file)
	if trouble == nil {
		defer src.Close()
		trouble = src.eachLine(read)
	}
	if trouble == nil {
		return nil
	}
	trouble.File = path
	return trouble
}

func (s *Source) eachLine(read func(line string) error) *Error {
	for {
		text, trouble := s.Peek()
		if trouble != nil || text == "" {
			return trouble
		}
		line := FirstLine(text)
		size := len(line)
		if size >= maxRowBytes {
			return &Error{Line: s.line, Problem: "the line is longer than 1 MiB", Advice: "break it up"}
		}
		if err := read(line); err != nil {
			return &Error{Line: s.line, Problem: err.Error()}
		}
		if size < len(text) {
			size += LineEndSize(text[size:])
		}
		s.skip(size, 1)
	}
}
