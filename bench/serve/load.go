package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// load is an open loop: a request's time is set beforehand, and its latency counts from then.
type load struct {
	rate             float64
	duration, period time.Duration
	address          string
	bodies           [][]byte

	mutex     sync.Mutex
	idle      []*connection
	latencies []time.Duration
	failures  int
}

// connection spares the goroutines of http.Client, which would take their share of the server's processors.
type connection struct {
	net.Conn
	answers *bufio.Reader
}

// moment is how far a run had come.
type moment struct {
	time               time.Time
	answered, failures int
	seconds, bytes     float64 // the server's processor time and resident memory
}

func (l *load) run() error {
	first, err := l.now()
	if err != nil {
		return err
	}
	sent := make(chan struct{})
	go func() { l.send(first.time); close(sent) }()
	fmt.Println("until\tanswered/s\tfailed\tp50 ms\tp90 ms\tp99 ms\tp99.9 ms\tmax ms\tCPU ms each\tmemory MB")
	last := first
	for until := l.period; until <= l.duration; until += l.period {
		time.Sleep(time.Until(first.time.Add(until)))
		next, err := l.now()
		if err != nil {
			return err
		}
		l.report(until.String(), last, next)
		last = next
	}
	<-sent
	if last, err = l.now(); err == nil {
		l.report("all", first, last)
	}
	return err
}

func (l *load) send(start time.Time) {
	var requests sync.WaitGroup
	defer requests.Wait()
	random := rand.New(rand.NewPCG(2, 2))
	for i, due := 0, start; due.Sub(start) < l.duration; i++ {
		time.Sleep(time.Until(due))
		from := due
		requests.Go(func() {
			status, err := l.ask(l.bodies[i%len(l.bodies)])
			l.mutex.Lock()
			defer l.mutex.Unlock()
			if err != nil || status != http.StatusOK {
				l.failures++
			} else {
				l.latencies = append(l.latencies, time.Since(from))
			}
		})
		due = due.Add(time.Duration(random.ExpFloat64() / l.rate * float64(time.Second)))
	}
}

func (l *load) ask(body []byte) (status int, err error) {
	c, err := l.connect()
	if err != nil {
		return 0, err
	}
	defer func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if err != nil {
			_ = c.Close()
		} else {
			l.idle = append(l.idle, c)
		}
	}()
	const request = "POST /api/predict HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(c, request, l.address, len(body), body); err != nil {
		return 0, err
	}
	answer, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return 0, err
	}
	_, err = io.Copy(io.Discard, answer.Body)
	return answer.StatusCode, err
}

// connect takes the connection that has been idle longest, so that the server closes none for being unused.
func (l *load) connect() (*connection, error) {
	l.mutex.Lock()
	if len(l.idle) > 0 {
		defer l.mutex.Unlock()
		c := l.idle[0]
		l.idle = l.idle[1:]
		return c, nil
	}
	l.mutex.Unlock()
	c, err := net.Dial("tcp", l.address)
	return &connection{c, bufio.NewReaderSize(c, 16<<10)}, err
}

func (l *load) now() (moment, error) {
	l.mutex.Lock()
	m := moment{time: time.Now(), answered: len(l.latencies), failures: l.failures}
	l.mutex.Unlock()
	answer, err := http.Get("http://" + l.address + "/metrics")
	if err != nil {
		return m, err
	}
	defer func() { _ = answer.Body.Close() }()
	text, err := io.ReadAll(answer.Body)
	m.seconds, m.bytes = metric(text, "process_cpu_seconds_total"), metric(text, "process_resident_memory_bytes")
	return m, err
}

func metric(text []byte, name string) float64 {
	for line := range bytes.Lines(text) {
		if rest, found := strings.CutPrefix(string(line), name+" "); found {
			value, _ := strconv.ParseFloat(strings.TrimSpace(rest), 64)
			return value
		}
	}
	return math.NaN()
}

func (l *load) report(label string, from, to moment) {
	l.mutex.Lock()
	latencies := slices.Clone(l.latencies[from.answered:to.answered])
	l.mutex.Unlock()
	slices.Sort(latencies)
	count := float64(len(latencies))
	fmt.Printf("%s\t%.0f\t%d", label, count/to.time.Sub(from.time).Seconds(), to.failures-from.failures)
	for _, share := range []float64{0.5, 0.9, 0.99, 0.999, 1} {
		milliseconds := math.NaN()
		if count > 0 {
			milliseconds = 1000 * latencies[int(math.Ceil(share*count))-1].Seconds()
		}
		fmt.Printf("\t%.1f", milliseconds)
	}
	fmt.Printf("\t%.2f\t%.0f\n", 1000*(to.seconds-from.seconds)/count, to.bytes/1e6)
}
