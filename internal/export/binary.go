package export

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
)

// NumPy is an array for each table, and the names as JSON.
func (v Vectors) NumPy(path string) []File {
	return place(path, []File{
		{"entities.npy", v.Entities.writeNumPy}, {"relations.npy", v.Relations.writeNumPy}, {"inverses.npy", v.Inverses.writeNumPy},
		{"entities.json", v.Entities.writeNames}, {"relations.json", v.Relations.writeNames},
	})
}

// writeNumPy follows version 1.0 of the format. The npyio package writes a matrix only as float64.
func (t Table) writeNumPy(w io.Writer) error {
	const magic, headerSize = "\x93NUMPY\x01\x00", 128 // a multiple of 64, so that the numbers can be mapped
	const textSize = headerSize - len(magic) - 2
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", len(t.Names), t.Width)
	if _, err := fmt.Fprintf(w, "%s%s%-*s\n", magic, binary.LittleEndian.AppendUint16(nil, uint16(textSize)), textSize-1, text); err != nil {
		return err
	}
	_, err := w.Write(t.bytes())
	return err
}

// bytes is the numbers as they lie in memory, which is little-endian wherever a model file can be read.
func (t Table) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.Values))), 4*len(t.Values))
}

// Safetensors is one file, whose metadata has the names as JSON.
func (v Vectors) Safetensors(path string) []File { return []File{{path, v.writeSafetensors}} }

func (v Vectors) writeSafetensors(w io.Writer) (err error) {
	var entities, relations strings.Builder
	if err := errors.Join(v.Entities.writeNames(&entities), v.Relations.writeNames(&relations)); err != nil {
		return err
	}
	const mostBytes = 100_000_000 // of a header that readers take
	if names := entities.String() + relations.String(); len(names)+strings.Count(names, `"`)+strings.Count(names, `\`) > mostBytes-1000 {
		return errors.New("the names take more than the 100 MB that safetensors allows; use --format npy")
	}
	tensors := map[string]safetensors.TensorView{}
	for name, t := range map[string]Table{"entities": v.Entities, "relations": v.Relations, "inverses": v.Inverses} {
		if tensors[name], err = safetensors.NewTensorView(safetensors.F32, []uint64{uint64(len(t.Names)), uint64(t.Width)}, t.bytes()); err != nil {
			return err
		}
	}
	metadata := map[string]string{"model": v.Model, "norm": strconv.Itoa(v.Norm), "entities": entities.String(), "relations": relations.String()}
	return safetensors.SerializeToWriter(tensors, metadata, w)
}
