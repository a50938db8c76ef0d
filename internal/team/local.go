package team

import "sync"

// Local runs so many ranks as goroutines, and waits for them. It is the obvious twin of a real transport.
func Local(size int, work func(*Team)) {
	room := &room{floats: make([][]float32, size), bytes: make([][]byte, size), size: size}
	room.left.L = &room.mutex
	var ranks sync.WaitGroup
	for rank := range size {
		ranks.Go(func() { work(New(rank, size, seat{room, rank})) })
	}
	ranks.Wait()
}

type room struct {
	floats [][]float32
	bytes  [][]byte

	mutex                   sync.Mutex
	left                    sync.Cond
	size, waiting, meetings int
}

// meet waits for all the ranks. The last to come does the work.
func (r *room) meet(work func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.waiting++; r.waiting == r.size {
		work()
		r.waiting, r.meetings = 0, r.meetings+1
		r.left.Broadcast()
		return
	}
	for meeting := r.meetings; meeting == r.meetings; {
		r.left.Wait()
	}
}

type seat struct {
	*room
	rank int
}

func (s seat) Sum(x []float32) {
	s.floats[s.rank] = x
	s.meet(func() {
		for i := range x {
			total := float32(0)
			for _, other := range s.floats {
				total += other[i]
			}
			for _, other := range s.floats {
				other[i] = total
			}
		}
	})
}

func (s seat) Share(data []byte, sizes []int) {
	s.bytes[s.rank] = data
	s.meet(func() {
		start := 0
		for rank, size := range sizes {
			for _, other := range s.bytes {
				copy(other[start:start+size], s.bytes[rank][start:])
			}
			start += size
		}
	})
}
