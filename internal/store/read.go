package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/lacuna/lacuna/internal/kernel"
)

var errUnreadable = errors.New("the model file can no longer be read: it was overwritten while open, or its disk failed; try again")

// File is an open model file. It is safe for concurrent use.
type File struct {
	path   string
	size   int64
	meta   json.RawMessage
	arrays map[string]storedArray

	mu      sync.RWMutex // keeps Close from unmapping an array that is being verified
	mapping mmap.MMap    // nil once closed
}

type storedArray struct {
	Array
	verify func(lo, hi int) error // of its bytes
}

// IsModel reports whether path is a regular file that starts like a model file. It never reads from a pipe.
func IsModel(path string) bool {
	file, _, err := openRegular(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var start [len(magic)]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == magic
}

// Open maps a model file into memory. It verifies the header and the index, and leaves the arrays to Get.
func Open(path string) (*File, error) { return openWith(path, mapShared) }

// Load is Open for a private copy in memory, which no later change to the file can reach.
func Load(path string) (*File, error) { return openWith(path, mapCopy) }

// mapper puts a file of some size in memory.
type mapper func(file *os.File, size int64) (mmap.MMap, error)

func openWith(path string, how mapper) (*File, error) {
	mapping, err := mapFile(path, how)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	f := &File{path: path, size: int64(len(mapping)), mapping: mapping}
	if faults(func() { err = f.readIndex() }) {
		err = errUnreadable
	}
	if err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// OpenEmbedded reads a model file that is part of the binary, in place. Its arrays are trusted as the code is, so
// they cost nothing until they are read. It must not be closed.
func OpenEmbedded(name, contents string) (*File, error) {
	if bigEndian() {
		return nil, errBigEndian
	}
	f := &File{path: name, size: int64(len(contents)), mapping: unsafe.Slice(unsafe.StringData(contents), len(contents))}
	if err := f.readIndex(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for name, a := range f.arrays {
		f.arrays[name] = storedArray{a.Array, func(int, int) error { return nil }}
	}
	return f, nil
}

func mapFile(path string, how mapper) (mmap.MMap, error) {
	if bigEndian() {
		return nil, errBigEndian
	}
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // the mapping outlives the descriptor
	if size == 0 {
		return nil, errNotModel
	}
	return how(file, size)
}

func mapCopy(file *os.File, size int64) (mmap.MMap, error) {
	mapping, err := mmap.MapRegion(nil, int(size), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot copy the file into memory: %w; raise the memory limit", err)
	}
	kernel.PreferHugePages(mapping)
	if _, err := io.ReadFull(file, mapping); err != nil {
		_ = mapping.Unmap()
		return nil, errUnreadable
	}
	return mapping, nil
}

func mapShared(file *os.File, _ int64) (mmap.MMap, error) {
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot map the file into memory: %w; copy it to a local disk, or raise the memory limit", err)
	}
	return mapping, nil
}

// openRegular looks before it opens, because opening a named pipe blocks and disturbs its writer.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("it is %s, %w", describe(info.Mode()), errNotModel)
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

func (f *File) readIndex() error {
	h, err := decodeHeader(f.mapping)
	if err != nil {
		return err
	}
	end := headerSize + int64(h.indexSize)
	indexJSON := f.mapping[headerSize:end]
	if checksum(indexJSON) != h.indexChecksum {
		return damaged("its index fails its checksum")
	}
	var contents index
	if err := json.Unmarshal(indexJSON, &contents); err != nil {
		return damaged("its index is not valid")
	}
	f.meta = contents.Meta
	f.arrays = map[string]storedArray{}
	for _, e := range contents.Arrays {
		start := align(end)
		if e.Bytes > f.size-start || !e.valid() || f.Has(e.Name) {
			return damaged("the index entry of array %q is not valid", e.Name)
		}
		end = start + e.Bytes
		data := f.mapping[start:end]
		v := &verifier{e, data, make([]atomic.Bool, len(e.Checksums))}
		f.arrays[e.Name] = storedArray{Array{name: e.Name, elementType: e.Type, data: data}, v.verify}
	}
	if end != f.size {
		return damaged("its index does not account for all its bytes")
	}
	return nil
}

// Get returns the named array, verifying it on first use. The result is a view of the file: writing to it, or using
// it after Close, crashes the program. An empty array gives nil.
func Get[T Element](f *File, name string) ([]T, error) {
	values, verify, err := GetUnverified[T](f, name)
	if err == nil {
		err = verify(0, len(values))
	}
	if err != nil {
		return nil, err
	}
	return values, nil
}

// GetUnverified is Get for a caller who verifies each range of the array just before using it, and so reads it from
// memory only once.
func GetUnverified[T Element](f *File, name string) (values []T, verify func(lo, hi int) error, err error) {
	a, err := f.array(name, elementType[T]())
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", f.path, err)
	}
	size := int(elementSizes[a.elementType])
	return reinterpret[T](a.data), func(lo, hi int) error {
		f.mu.RLock()
		defer f.mu.RUnlock()
		err := fs.ErrClosed
		if f.mapping != nil {
			err = a.verify(lo*size, hi*size)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
		return nil
	}, nil
}

func (f *File) array(name, elementType string) (storedArray, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	a, found := f.arrays[name]
	switch {
	case f.mapping == nil:
		return a, fs.ErrClosed
	case !found:
		return a, fmt.Errorf("the model has no array %q; train it again with this version of Lacuna", name)
	case a.elementType != elementType:
		return a, fmt.Errorf("array %q holds %s, not %s; train the model again with this version of Lacuna",
			name, a.elementType, elementType)
	}
	return a, nil
}

// Meta decodes the value that was given to Write, as json.Unmarshal does.
func (f *File) Meta(into any) error {
	if err := json.Unmarshal(f.meta, into); err != nil {
		return fmt.Errorf("%s: cannot read the model's settings (%w); train it again with this version of Lacuna", f.path, err)
	}
	return nil
}

// Has reports whether the file holds an array of that name.
func (f *File) Has(name string) bool {
	_, found := f.arrays[name]
	return found
}

// Size is the length of the file in bytes.
func (f *File) Size() int64 { return f.size }

// Close unmaps the file, which ends the life of every slice from Get. Closing again does nothing.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.mapping == nil {
		return nil
	}
	if err := f.mapping.Unmap(); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}
