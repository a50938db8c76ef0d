package store

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

type settings struct {
	Model string
	Dim   int
}

type id int32

var (
	sampleMeta    = settings{"complex", 8}
	sampleNames   = []byte("paris france")
	sampleIDs     = []id{0, -1, math.MaxInt32}
	sampleOffsets = []int64{0, 5, math.MinInt64}
	sampleWeights = []float32{0.5, -2, float32(math.Inf(1))}
	sampleScales  = []float64{math.Pi}
	sampleArrays  = []Array{
		NewArray("names", sampleNames),
		NewArray("ids", sampleIDs),
		NewArray("empty", []float32{}),
		NewArray("offsets", sampleOffsets),
		NewArray("weights", sampleWeights),
		NewArray("scales", sampleScales),
	}
)

// samplePath is the sample in format 1. Never regenerate it: every later version must open it.
const samplePath = "testdata/format1.lacuna"

var errWrongValues = errors.New("wrong values and no error")

// readSample uses everything in a file that should hold the sample.
func readSample(path string) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	var meta settings
	if err = f.Meta(&meta); err == nil && meta != sampleMeta {
		err = errWrongValues
	}
	return errors.Join(err, compare(f, "names", sampleNames), compare(f, "ids", sampleIDs),
		compare(f, "empty", []float32{}), compare(f, "offsets", sampleOffsets), compare(f, "weights", sampleWeights),
		compare(f, "scales", sampleScales), f.Close())
}

func compare[T Element](f *File, name string, want []T) error {
	got, err := Get[T](f, name)
	if err == nil && !slices.Equal(got, want) {
		return errWrongValues
	}
	return err
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func wantError(t fataler, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "model") }

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// put removes the old file first, because truncating one makes some file systems wait for the disk.
func put(t testing.TB, path string, data []byte) {
	t.Helper()
	must(t, os.RemoveAll(path))
	must(t, os.WriteFile(path, data, 0o666))
}

func open(t testing.TB, path string) *File {
	t.Helper()
	f, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, f.Close()) })
	return f
}

func counting(length int) []int32 {
	values := make([]int32, length)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

// forge gives any index valid checksums, so that it reaches the checks behind them.
func forge(version uint32, indexJSON string, data []byte) []byte {
	body := []byte(indexJSON)
	if len(data) > 0 {
		end := int64(headerSize + len(body))
		body = slices.Concat(body, make([]byte, align(end)-end), data)
	}
	h := header{version, uint32(len(indexJSON)), uint64(headerSize + len(body)), checksum([]byte(indexJSON))}
	return append(h.encode(), body...)
}

func TestFormat1Opens(t *testing.T) {
	must(t, readSample(samplePath))
	f := open(t, samplePath)
	if !f.Has("empty") || f.Has("other") {
		t.Errorf("Has gives %v for an empty array and %v for a missing one", f.Has("empty"), f.Has("other"))
	}
	if want := int64(len(read(t, samplePath))); f.Size() != want {
		t.Errorf("Size is %d, want %d", f.Size(), want)
	}
}

func TestSameInputGivesSameBytes(t *testing.T) {
	path := tempPath(t)
	must(t, Write(path, sampleMeta, sampleArrays))
	if !bytes.Equal(read(t, path), read(t, samplePath)) {
		t.Errorf("the sample differs from %s", samplePath)
	}
}

func TestArraysComeBackAligned(t *testing.T) {
	path := tempPath(t)
	rapid.Check(t, func(rt *rapid.T) {
		contents := rapid.MapOf(rapid.StringN(1, -1, -1), rapid.SliceOf(rapid.Byte())).Draw(rt, "arrays")
		var arrays []Array
		for name, values := range contents {
			arrays = append(arrays, NewArray(name, values))
		}
		var file bytes.Buffer
		must(rt, encode(&file, nil, arrays))
		put(t, path, file.Bytes())
		f, err := Open(path)
		must(rt, err)
		defer func() { must(rt, f.Close()) }()
		for name, want := range contents {
			got, err := Get[byte](f, name)
			must(rt, err)
			if !bytes.Equal(got, want) || cap(got) != len(got) || uintptr(unsafe.Pointer(unsafe.SliceData(got)))%64 != 0 {
				rt.Fatalf("%q is %v at %p with capacity %d, want %v", name, got, got, cap(got), want)
			}
		}
	})
}

func TestSizesAroundBlockEnds(t *testing.T) {
	const perBlock = blockSize / 4
	for _, length := range []int{perBlock - 1, perBlock, perBlock + 1, 5*perBlock + 3} {
		path, values := tempPath(t), counting(length)
		must(t, Write(path, nil, []Array{NewArray("a", values)}))
		f := open(t, path)
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if err := compare(f, "a", values); err != nil {
					t.Errorf("length %d: %v", length, err)
				}
			})
		}
		readers.Wait()
	}
}

func TestWriteDoesNotCopyArrays(t *testing.T) {
	path, values := tempPath(t), make([]byte, 8*blockSize)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(t, Write(path, nil, []Array{NewArray("a", values)}))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > blockSize {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func TestWriteRefusesBadInput(t *testing.T) {
	path, a := tempPath(t), NewArray("a", sampleIDs)
	wantError(t, Write(path, nil, []Array{a, a}), path, `two arrays are named "a"`)
	wantError(t, Write(path, nil, []Array{{}}), path, "not a valid name")
	wantError(t, Write(path, nil, []Array{NewArray("\xff", sampleIDs)}), path, "not a valid name")
	wantError(t, Write(path, math.NaN(), nil), path, "NaN")
	wantFiles(t, filepath.Dir(path))
}

func TestEveryFlippedBitIsCaught(t *testing.T) {
	path, file := tempPath(t), read(t, samplePath)
	h, err := decodeHeader(file)
	must(t, err)
	padding := map[int]bool{}
	end := headerSize + int(h.indexSize)
	for _, a := range sampleArrays {
		for ; end%alignment != 0; end++ {
			padding[end] = true
		}
		end += len(a.data)
	}
	for i := range file {
		for bit := range 8 {
			file[i] ^= 1 << bit
			put(t, path, file)
			file[i] ^= 1 << bit
			switch err := readSample(path); {
			case padding[i]:
				must(t, err)
			case errors.Is(err, errWrongValues):
				t.Fatalf("byte %d, bit %d: %v", i, bit, err)
			case i < len(magic):
				wantError(t, err, path, "not a Lacuna model file")
			default:
				wantError(t, err, path, "damaged", "copy it again")
			}
		}
	}
}

func TestDamageInAnyBlockSpoilsOnlyItsArray(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	path, large := tempPath(t), make([]byte, 6*blockSize+1)
	must(t, Write(path, nil, []Array{NewArray("ids", sampleIDs), NewArray("large", large)}))
	file := read(t, path)
	for i := len(file) - len(large); i < len(file); i += blockSize {
		damagedPath := tempPath(t)
		file[i]++
		put(t, damagedPath, file)
		file[i]--
		f := open(t, damagedPath)
		for range 2 {
			wantError(t, compare(f, "large", large), damagedPath, `array "large" fails its checksum`)
		}
		must(t, compare(f, "ids", sampleIDs))
	}
}

func TestARangeIsVerifiedByItsOwnBlocks(t *testing.T) {
	const perBlock = blockSize / 4
	path := tempPath(t)
	must(t, Write(path, nil, []Array{NewArray("large", counting(3*perBlock))}))
	file := read(t, path)
	file[len(file)-blockSize-1]++
	put(t, path, file)
	_, verify, err := GetUnverified[int32](open(t, path), "large")
	must(t, err)
	must(t, verify(0, perBlock))
	must(t, verify(2*perBlock, 3*perBlock))
	for _, r := range [][2]int{{0, perBlock + 1}, {2*perBlock - 1, 2 * perBlock}, {0, 3 * perBlock}} {
		wantError(t, verify(r[0], r[1]), path, "fails its checksum")
	}
}

func TestEveryTruncationIsCaught(t *testing.T) {
	path, file := tempPath(t), read(t, samplePath)
	for size := 1; size < len(file); size++ {
		put(t, path, file[:size])
		_, err := Open(path)
		wantError(t, err, path, "truncated")
	}
}

func TestOpenRefusesBadFiles(t *testing.T) {
	withArrays := func(entries string) []byte { return forge(1, `{"arrays":[`+entries+`]}`, make([]byte, 8)) }
	const empty = `{"name":"a","type":"uint8"}`
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":          {nil, "not a Lacuna model file"},
		"facts":          {[]byte("paris\tcapital_of\tfrance\n"), "not a Lacuna model file"},
		"newer":          {forge(version+1, "anything", nil), "upgrade Lacuna"},
		"format 0":       {forge(0, "{}", nil), "no format 0"},
		"appended to":    {append(read(t, samplePath), 0), "should have"},
		"huge index":     {header{1, math.MaxUint32, headerSize, 0}.encode(), "index does not fit"},
		"not JSON":       {forge(1, "{", nil), "index is not valid"},
		"unlisted bytes": {withArrays(""), "does not account"},
		"same name":      {withArrays(empty + "," + empty), "index entry"},
		"unknown type":   {withArrays(`{"type":"bool","bytes":8,"checksums":[0]}`), "index entry"},
		"half a number":  {withArrays(`{"type":"int64","bytes":4,"checksums":[0]}`), "index entry"},
		"no checksum":    {withArrays(`{"type":"int64","bytes":8}`), "index entry"},
		"negative size":  {withArrays(`{"type":"int64","bytes":-8}`), "index entry"},
		"past the end":   {withArrays(`{"type":"int64","bytes":16,"checksums":[0]}`), "index entry"},
		"overflow":       {withArrays(`{"type":"uint8","bytes":9223372036854775807}`), "index entry"},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempPath(t)
			put(t, path, c.file)
			_, err := Open(path)
			wantError(t, err, path, c.want)
		})
	}
	_, err := Open(t.TempDir())
	wantError(t, err, "it is a folder, not a Lacuna model file")
	if _, err := Open(tempPath(t)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWrongRequests(t *testing.T) {
	f := open(t, samplePath)
	wantError(t, compare(f, "other", sampleIDs), samplePath, `no array "other"`)
	wantError(t, compare(f, "ids", sampleWeights), samplePath, "holds int32, not float32")
	wantError(t, f.Meta(new(int)), samplePath, "settings")
	must(t, f.Close())
	wantError(t, compare(f, "ids", sampleIDs), samplePath, "closed")
}

func TestIsModel(t *testing.T) {
	path := tempPath(t)
	if IsModel(path) || IsModel(filepath.Dir(path)) || !IsModel(samplePath) {
		t.Error("wrong for a missing file, a folder or the sample")
	}
	for content, want := range map[string]bool{"": false, "a\tb\tc\nd\te\tf\n": false, magic[:7]: false, magic: true} {
		put(t, path, []byte(content))
		if IsModel(path) != want {
			t.Errorf("%q: want %v", content, want)
		}
	}
}

// FuzzRead takes its input both as a whole file and as an index with valid checksums.
func FuzzRead(f *testing.F) {
	file := read(f, samplePath)
	h, err := decodeHeader(file)
	must(f, err)
	end := headerSize + int64(h.indexSize)
	f.Add(string(file), []byte{})
	f.Add(string(file[headerSize:end]), file[align(end):])
	f.Fuzz(func(t *testing.T, start string, rest []byte) {
		for _, data := range [][]byte{append([]byte(start), rest...), forge(version, start, rest)} {
			model := &File{path: "fuzzed", size: int64(len(data)), mapping: data}
			if model.readIndex() != nil {
				continue
			}
			total := 0
			for _, a := range model.arrays {
				total += len(a.data)
				if err := a.verify(0, len(a.data)); err != nil {
					wantError(t, err, "fails its checksum")
				}
			}
			if total > len(data) {
				t.Errorf("%d bytes of arrays in a file of %d", total, len(data))
			}
		}
	})
}

// BenchmarkGet pays for mapping, page faults and checksums each time, as a new process does. "unmapped" less "mapped"
// is the cost of the first two.
func BenchmarkGet(b *testing.B) {
	for _, megabytes := range []int{1, 30} {
		path, values := tempPath(b), counting(megabytes<<20/4)
		must(b, Write(path, sampleMeta, []Array{NewArray("a", values)}))
		b.Run(strconv.Itoa(megabytes)+"MiB/unmapped", func(b *testing.B) {
			b.SetBytes(int64(megabytes << 20))
			for b.Loop() {
				f, err := Open(path)
				must(b, err)
				_, err = Get[int32](f, "a")
				must(b, errors.Join(err, f.Close()))
			}
		})
		b.Run(strconv.Itoa(megabytes)+"MiB/mapped", func(b *testing.B) {
			b.SetBytes(int64(megabytes << 20))
			data := open(b, path).arrays["a"].data
			for b.Loop() {
				blockChecksums(data)
			}
		})
	}
}
