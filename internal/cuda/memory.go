package cuda

import "unsafe"

// Address is a place in the GPU's memory; 0 is none.
type Address uintptr

// Plus is so many floats further.
func (a Address) Plus(floats int) Address { return a + Address(4*floats) }

// FreeBytes is the memory that no process has taken.
func (d *Device) FreeBytes() float64 {
	var free, total uint64
	d.call(d.driver, "cuMemGetInfo_v2", uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return float64(free)
}

// Buffer is memory on the GPU that grows as needed. The zero value is empty.
type Buffer struct {
	Address
	bytes int
}

// Reserve gives at least so many bytes. Growing loses what they held, and leaves zeros.
func (d *Device) Reserve(b *Buffer, bytes int) Address {
	if bytes > b.bytes {
		if b.bytes > 0 {
			d.free(b.Address) // which waits for the work that uses it
			bytes += bytes / 8
		}
		d.call(d.driver, "cuMemAlloc_v2", uintptr(unsafe.Pointer(&b.Address)), uintptr(bytes))
		if d.call(d.driver, "cuMemsetD8_v2", uintptr(b.Address), 0, uintptr(bytes)); d.err == nil {
			b.bytes, d.buffers[b.Address] = bytes, true
		}
	}
	return b.Address
}

func (d *Device) free(a Address) {
	d.call(d.driver, "cuMemFree_v2", uintptr(a))
	delete(d.buffers, a)
}

// Send copies floats to the GPU, after the queued work.
func (d *Device) Send(to Address, from []float32) {
	if len(from) > 0 {
		d.call(d.driver, "cuMemcpyHtoD_v2", uintptr(to), uintptr(unsafe.Pointer(&from[0])), uintptr(4*len(from)))
	}
}

// Fetch copies floats from the GPU, after the queued work.
func (d *Device) Fetch(to []float32, from Address) {
	if len(to) > 0 {
		d.call(d.driver, "cuMemcpyDtoH_v2", uintptr(unsafe.Pointer(&to[0])), uintptr(from), uintptr(4*len(to)))
	}
}

// pinned is host memory that the GPU reads and writes by itself.
func (d *Device) pinned(bytes int) []byte {
	var start *byte
	if d.call(d.driver, "cuMemAllocHost_v2", uintptr(unsafe.Pointer(&start)), uintptr(bytes)); d.err != nil {
		return nil
	}
	return unsafe.Slice(start, bytes)
}

// staging takes lists to the GPU without waiting for it. Its slots are used in turn, which keeps the processor a step
// or two ahead.
type staging struct {
	slots [8]slot
	next  int
}

type slot struct {
	host   []byte
	device Buffer
	copied uintptr // an event
}

// Parcel is some lists on their way to the GPU.
type Parcel struct {
	bytes  []byte
	places []*Address
}

// Pack adds a list without pointers, whose address Post will put in place.
func Pack[T any](p *Parcel, place *Address, list []T) {
	if *place = 0; len(list) > 0 {
		*place, p.places = Address(len(p.bytes)), append(p.places, place)
		p.bytes = append(p.bytes, unsafe.Slice((*byte)(unsafe.Pointer(&list[0])), len(list)*int(unsafe.Sizeof(list[0])))...)
		p.bytes = append(p.bytes, make([]byte, -len(p.bytes)&15)...)
	}
}

// Post queues the copy and empties the parcel. Its lists are there for the work that is queued before the next few.
func (d *Device) Post(p *Parcel) {
	const withoutTiming = 2
	s := &d.staging.slots[d.staging.next]
	d.staging.next = (d.staging.next + 1) % len(d.staging.slots)
	if s.copied == 0 {
		d.call(d.driver, "cuEventCreate", uintptr(unsafe.Pointer(&s.copied)), withoutTiming)
	}
	d.call(d.driver, "cuEventSynchronize", s.copied)
	if len(p.bytes) > len(s.host) {
		s.freeHost(d)
		s.host = d.pinned(2 * len(p.bytes))
	}
	start := d.Reserve(&s.device, len(s.host))
	if copy(s.host, p.bytes) > 0 {
		d.call(d.driver, "cuMemcpyHtoDAsync_v2", uintptr(start), uintptr(unsafe.Pointer(&s.host[0])), uintptr(len(p.bytes)), 0)
		d.call(d.driver, "cuEventRecord", s.copied, 0)
	}
	for _, place := range p.places {
		*place += start
	}
	p.bytes, p.places = p.bytes[:0], p.places[:0]
}

func (s *slot) freeHost(d *Device) {
	if s.host != nil {
		d.call(d.driver, "cuMemFreeHost", uintptr(unsafe.Pointer(&s.host[0])))
	}
	s.host = nil
}

func (s *staging) free(d *Device) {
	for i := range s.slots {
		s.slots[i].freeHost(d)
		s.slots[i].device = Buffer{}
	}
}
