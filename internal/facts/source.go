package facts

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRowBytes = 1 << 20
	// lookahead is the text that a row is parsed from. A row that is cut short by it is over the limit anyway.
	lookahead = maxRowBytes + 1
)

// Source is a window that slides over the text of a file, so that rows can be parsed from a plain string.
// Its errors leave the file's name to the caller.
type Source struct {
	Advice string // if set, what to do about a file that is not text

	r      io.Reader
	closer io.Closer
	buffer bytes.Buffer
	text   string // read and checked, but not yet used
	line   int    // where text starts
	offset int64  // the same, in bytes
	atEnd  bool

	allowZero bool
}

// decompress undoes gzip and zstd, which it knows by their first bytes, since stdin has no extension.
func decompress(r io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case isGzip(start):
		return gzip.NewReader(buffered)
	case isZstd(start):
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(buffered), nil
}

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte("\x1f\x8b")) }

// isZstd also knows the skippable frame that pzstd puts first.
func isZstd(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")) || bytes.HasPrefix(start, []byte("P*M\x18"))
}

// NewSource undoes compression and UTF-16, and drops a byte-order mark.
func NewSource(r io.Reader) (*Source, *Error) {
	plain, err := decompress(r)
	if err != nil {
		return nil, unreadable(err)
	}
	return &Source{r: transform.NewReader(plain, unicode.BOMOverride(transform.Nop)), closer: plain, line: 1}, nil
}

// Close only frees memory: reading has reported any damage.
func (s *Source) Close() { _ = s.closer.Close() }

// Line is the line that the window starts on.
func (s *Source) Line() int { return s.line }

// Offset is the bytes of text before the window.
func (s *Source) Offset() int64 { return s.offset }

// Peek returns just over 1 MiB of text, or all that is left.
func (s *Source) Peek() (string, *Error) {
	if len(s.text) < lookahead && !s.atEnd {
		if err := s.fill(); err != nil {
			return "", err
		}
	}
	return s.text[:min(len(s.text), lookahead)], nil
}

// skip moves past size bytes of whole lines.
func (s *Source) skip(size, lines int) {
	s.text = s.text[size:]
	s.line += lines
	s.offset += int64(size)
}

// Skip moves past size bytes of what Peek gave.
func (s *Source) Skip(size int) {
	lines := CountLineEnds(s.text[:size])
	if size > 0 && strings.HasPrefix(s.text[size-1:], "\r\n") {
		lines-- // the other half is still to come
	}
	s.skip(size, lines)
}

// Rest returns all the text that is left, unless that is more than limit MiB.
func (s *Source) Rest(limit int) (string, *Error) {
	var all strings.Builder
	for {
		text, err := s.Peek()
		if err != nil || text == "" {
			return all.String(), err
		}
		if all.Len()+len(text) > limit<<20 {
			return "", &Error{Problem: fmt.Sprintf("the text is longer than %d MiB", limit), Advice: "split it into several files"}
		}
		all.WriteString(text)
		s.Skip(len(text))
	}
}

func (s *Source) fill() *Error {
	s.buffer.Reset()
	s.buffer.WriteString(s.text)
	_, err := io.CopyN(&s.buffer, s.r, 3*lookahead)
	s.atEnd = errors.Is(err, io.EOF)
	if err != nil && !s.atEnd {
		return unreadable(err)
	}
	s.text = s.buffer.String()
	return s.checkText()
}

func unreadable(err error) *Error {
	if errors.Is(err, syscall.EISDIR) {
		return &Error{Problem: "this is a folder", Advice: "name the files of facts in it"}
	}
	return &Error{Problem: "cannot read it: " + err.Error(), Advice: "check that the file is whole and undamaged"}
}

// checkText refuses bytes that are not text. It never guesses an encoding: a wrong guess would rename entities unseen.
func (s *Source) checkText() *Error {
	text := s.text
	if !s.atEnd {
		// The last character may be cut in two. The next fill checks it.
		end := len(text) - 1
		for end > len(text)-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	nul := -1
	if !s.allowZero {
		nul = strings.IndexByte(text, 0)
	}
	if nul < 0 && utf8.ValidString(text) {
		return nil
	}
	for _, kind := range binaryKinds {
		if s.line == 1 && strings.HasPrefix(text, kind.magic) {
			return &Error{Problem: "this is " + kind.name + ", not text", Advice: cmp.Or(s.Advice, kind.advice)}
		}
	}
	if nul >= 0 {
		return &Error{
			Line:    s.line + CountLineEnds(text[:nul]),
			Problem: "there is a zero byte, as in a binary file or in UTF-16 with no byte-order mark",
			Advice:  cmp.Or(s.Advice, "save it as CSV or TSV in UTF-8"),
		}
	}
	return &Error{
		Line:    s.line + CountLineEnds(text[:firstInvalidByte(text)]),
		Problem: "the text is not UTF-8",
		Advice:  cmp.Or(s.Advice, `save it as UTF-8 ("CSV UTF-8" in Excel), or convert it with iconv`),
	}
}

var binaryKinds = []struct{ magic, name, advice string }{
	{"\x89LACUNA\n", "a model", "a model must be given as the path of its file, not piped in or compressed"},
	{"PK\x03\x04", "a spreadsheet or a zip archive", "save the sheet as CSV in UTF-8, or unpack the archive"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook", "save the sheet as CSV in UTF-8"},
	{"%PDF-", "a PDF file", "export its table as CSV or TSV"},
	{"PAR1", "a Parquet file", "export it as CSV or TSV"},
	{"BZh", "a bzip2 file", "unpack it, or use gzip or zstd"},
	{"\xfd7zXZ", "an xz file", "unpack it, or use gzip or zstd"},
}

func firstInvalidByte(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return i
		}
	}
	return len(text)
}

// CountLineEnds knows LF, CRLF and CR.
func CountLineEnds(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}
