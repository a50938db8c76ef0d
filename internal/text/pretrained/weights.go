package pretrained

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
	"golang.org/x/sys/cpu"

	"github.com/lacuna/lacuna/internal/kernel"
)

const weightsFile = "model.safetensors"

// weights is a mapped file of tensors. After a failure it gives out nothing, and err says why.
type weights struct {
	mapping   mmap.MMap // nil once closed
	tensors   map[string]safetensors.TensorView
	checksums []uint32 // of the tensors given out
	err       error
}

// openWeights drops from each name the prefix that it has in a model saved with a task's head.
func openWeights(ctx context.Context, from source, prefix string) (*weights, error) {
	path, err := from.Path(ctx, weightsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (pytorch_model.bin and weights in several files are not supported)", err)
	}
	if err != nil {
		return nil, err
	}
	mapping, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	w := &weights{mapping: mapping, tensors: map[string]safetensors.TensorView{}}
	file, err := safetensors.Deserialize(mapping)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is damaged or cut short (%w); delete it and fetch it again", resolved(path), err), w.close())
	}
	modern := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	for _, tensor := range file.Tensors() {
		w.tensors[modern.Replace(strings.TrimPrefix(tensor.Name, prefix))] = tensor.TensorView
	}
	return w, nil
}

// resolved names the file behind a link, as deleting only the link would leave the damage in the cache.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// mapFile gives nil for an empty file, which cannot be mapped.
func mapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // the mapping outlives the descriptor
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		return nil, err
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot map %s into memory: %w", path, err)
	}
	return mapping, nil
}

func (w *weights) close() error {
	if w.mapping == nil {
		return nil
	}
	return w.mapping.Unmap()
}

func (w *weights) matrix(name string, rows, cols int) kernel.Matrix {
	return kernel.MatrixOf(w.floats(name, rows, cols), cols)
}

func (w *weights) floats(name string, shape ...int) []float32 {
	tensor, found := w.tensors[name]
	switch {
	case w.err != nil:
	case !found:
		w.err = fmt.Errorf("%s has no tensor %s, which config.json calls for; take all files from one model", weightsFile, name)
	case !slices.EqualFunc(tensor.Shape(), shape, func(has uint64, want int) bool { return has == uint64(want) }):
		w.err = fmt.Errorf("%s: %s has the shape %v, but config.json calls for %v; take all files from one model",
			weightsFile, name, tensor.Shape(), shape)
	default:
		w.checksums = append(w.checksums, crc32.Checksum(tensor.Data(), crc32.MakeTable(crc32.Castagnoli)))
		if values := toFloats(tensor.DType(), tensor.Data()); values != nil {
			return values
		}
		w.err = fmt.Errorf("%s: %s is of type %v, which is not supported, only F32, F16 and BF16", weightsFile, name, tensor.DType())
	}
	return nil
}

// toFloats gives nil for a type that it does not know. It copies only what cannot be used as it lies.
func toFloats(kind safetensors.DType, data []byte) []float32 {
	order := binary.LittleEndian
	var decode func([]byte) float32
	switch kind {
	case safetensors.F32:
		if start := unsafe.Pointer(&data[0]); uintptr(start)%4 == 0 && !cpu.IsBigEndian {
			return unsafe.Slice((*float32)(start), len(data)/4)
		}
		decode = func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) }
	case safetensors.BF16:
		decode = func(b []byte) float32 { return math.Float32frombits(uint32(order.Uint16(b)) << 16) }
	case safetensors.F16:
		decode = func(b []byte) float32 { return fromFloat16(order.Uint16(b)) }
	default:
		return nil
	}
	size := int(kind.Size())
	values := make([]float32, len(data)/size)
	for i := range values {
		values[i] = decode(data[i*size:])
	}
	return values
}

func fromFloat16(bits uint16) float32 {
	sign, rest := uint32(bits>>15)<<31, uint32(bits&0x7FFF)<<13
	if rest >= 0x1F<<23 { // infinite or not a number
		return math.Float32frombits(sign | 0xFF<<23 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference between the exponents' biases
}
