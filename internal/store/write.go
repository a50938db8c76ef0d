package store

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"unicode/utf8"
)

// Write saves meta, as JSON, and the arrays to path, by WriteAtomically. The same input gives the same bytes.
func Write(path string, meta any, arrays []Array) error {
	return WriteAtomically(path, func(w io.Writer) error { return encode(w, meta, arrays) })
}

func encode(w io.Writer, meta any, arrays []Array) error {
	if bigEndian() {
		return errBigEndian
	}
	indexJSON, err := encodeIndex(meta, arrays)
	if err != nil {
		return err
	}
	size := int64(headerSize + len(indexJSON))
	written := size
	for _, a := range arrays {
		size = align(size) + a.bytes()
	}
	h := header{version, uint32(len(indexJSON)), uint64(size), checksum(indexJSON)}
	if _, err := w.Write(append(h.encode(), indexJSON...)); err != nil {
		return err
	}
	var padding [alignment]byte
	for _, a := range arrays {
		if _, err := w.Write(padding[:align(written)-written]); err != nil {
			return err
		}
		for piece := range a.pieces {
			if _, err := w.Write(piece); err != nil {
				return err
			}
		}
		written = align(written) + a.bytes()
	}
	return nil
}

func encodeIndex(meta any, arrays []Array) ([]byte, error) {
	metaJSON, err := json.Marshal(meta)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(arrays))
	seen := map[string]bool{}
	for i, a := range arrays {
		if a.name == "" || !utf8.ValidString(a.name) {
			return nil, fmt.Errorf("%q is not a valid name for an array", a.name)
		}
		if seen[a.name] {
			return nil, fmt.Errorf("two arrays are named %q", a.name)
		}
		seen[a.name] = true
		entries[i] = entry{a.name, a.elementType, a.bytes(), []uint32{}}
		for piece := range a.pieces {
			sums, readable := blockChecksums(piece)
			if !readable {
				return nil, fmt.Errorf("array %q comes from a file that can no longer be read", a.name)
			}
			entries[i].Checksums = append(entries[i].Checksums, sums...)
		}
	}
	indexJSON, err := json.Marshal(index{metaJSON, entries})
	if uint64(len(indexJSON)) > math.MaxUint32 {
		return nil, fmt.Errorf("the index takes %d bytes and the limit is 4 GiB", len(indexJSON))
	}
	return indexJSON, err
}
