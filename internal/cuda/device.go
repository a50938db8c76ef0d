// Package cuda runs a training step's operations, and ranking's product, on an NVIDIA GPU. It loads the driver and
// cuBLAS at run time.
package cuda

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/lacuna/lacuna/internal/native"
)

// ErrAbsent is behind the error on a machine that has no NVIDIA GPU to offer.
var ErrAbsent = errors.New("there is no NVIDIA GPU")

// ErrMemory is behind the error of work that does not fit the GPU.
var ErrMemory = errors.New("the GPU has too little free memory; lower --dim or --batch, or use --device cpu")

// Device is the first GPU that CUDA_VISIBLE_DEVICES leaves. Its work is queued, and done in order. After a call has
// failed all others do nothing, and [Device.Err] tells why. One goroutine uses it at a time.
type Device struct {
	Name string

	driver, blas            *library
	context, handle, module uintptr
	kernels                 map[string]uintptr
	buffers                 map[Address]bool
	staging                 staging
	ranking                 ranking
	fault                   *int32 // in pinned memory, which kernels write to
	err                     error
}

// library remembers where its functions are.
type library struct {
	*native.Library
	functions map[string]uintptr
}

func (l *library) function(name string) uintptr {
	if l.functions[name] == 0 {
		l.functions[name] = l.Symbol(name)
	}
	return l.functions[name]
}

// Open starts the GPU. The caller must Close it.
func Open() (*Device, error) {
	driver, err := native.Open("libcuda.so.1")
	if err != nil {
		return nil, fmt.Errorf("%w, or its driver cannot be loaded (%v)", ErrAbsent, err)
	}
	d := &Device{driver: &library{driver, map[string]uintptr{}}, kernels: map[string]uintptr{}, buffers: map[Address]bool{}}
	const noDevice, stubLibrary = 100, 34
	if code := d.call(d.driver, "cuInit", 0); code == noDevice || code == stubLibrary {
		return nil, fmt.Errorf("%w that this process may use", ErrAbsent)
	}
	const computeMajor, ampere = 75, 8
	name, major := make([]byte, 256), int32(0)
	d.call(d.driver, "cuDeviceGetName", uintptr(unsafe.Pointer(&name[0])), uintptr(len(name)), 0)
	d.call(d.driver, "cuDeviceGetAttribute", uintptr(unsafe.Pointer(&major)), computeMajor, 0)
	if d.Name = string(bytes.TrimRight(name, "\x00")); d.err == nil && major < ampere {
		return nil, fmt.Errorf("the %s has no bfloat16, which came with Ampere", d.Name)
	}
	blas, err := native.Open("libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so")
	if d.err == nil && err != nil {
		return nil, fmt.Errorf("cuBLAS 12 or 13 cannot be loaded (%v); install it, and put its folder in LD_LIBRARY_PATH", err)
	}
	d.blas = &library{blas, map[string]uintptr{}}
	d.call(d.driver, "cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&d.context)), 0)
	d.call(d.driver, "cuModuleLoadData", uintptr(unsafe.Pointer(&d.module)), uintptr(unsafe.Pointer(native.Text(ptx))))
	d.call(d.blas, "cublasCreate_v2", uintptr(unsafe.Pointer(&d.handle)))
	if flag := d.pinned(4); d.err == nil {
		d.fault = (*int32)(unsafe.Pointer(&flag[0]))
		d.Reset()
		return d, nil
	}
	err = d.err
	d.Close()
	return nil, err
}

// Reset frees every buffer and forgets a divergence, for another run.
func (d *Device) Reset() {
	for address := range d.buffers {
		d.free(address)
	}
	d.staging.free(d)
	d.ranking = ranking{}
	if d.fault != nil {
		atomic.StoreInt32(d.fault, 0)
	}
}

// Close lets the GPU go.
func (d *Device) Close() {
	d.err = nil
	d.Reset()
	if d.fault != nil {
		d.call(d.driver, "cuMemFreeHost", uintptr(unsafe.Pointer(d.fault)))
	}
	if d.handle != 0 {
		d.call(d.blas, "cublasDestroy_v2", d.handle)
	}
	if d.context != 0 {
		d.err = nil
		d.call(d.driver, "cuDevicePrimaryCtxRelease_v2", 0)
	}
	d.context, d.handle, d.fault, d.err = 0, 0, nil, errors.New("the GPU is closed")
}

// Err is the first failure.
func (d *Device) Err() error { return d.err }

// Wait returns when the queued work is done.
func (d *Device) Wait() error {
	d.call(d.driver, "cuCtxSynchronize")
	return d.err
}

//go:uintptrescapes
func (d *Device) call(l *library, name string, arguments ...uintptr) (code int32) {
	if d.err != nil {
		return 0
	}
	function := l.function(name)
	if d.err = l.Err(); d.err != nil {
		return 0
	}
	runtime.LockOSThread() // a context is current for one thread
	defer runtime.UnlockOSThread()
	if d.context != 0 {
		native.Call(d.driver.function("cuCtxSetCurrent"), d.context)
	}
	if code = native.Call(function, arguments...); code != 0 {
		d.err = d.describe(l, name, code)
	}
	return code
}

func (d *Device) describe(l *library, name string, code int32) error {
	const outOfMemory, blasOutOfMemory = 2, 3
	if l == d.driver && code == outOfMemory || l == d.blas && code == blasOutOfMemory {
		return ErrMemory
	}
	var text *byte
	if l == d.driver {
		native.Call(l.function("cuGetErrorString"), uintptr(code), uintptr(unsafe.Pointer(&text)))
	}
	return fmt.Errorf("the GPU failed in %s with error %d (%s); try again, update its driver, or use --device cpu", name, code, native.String(text))
}
