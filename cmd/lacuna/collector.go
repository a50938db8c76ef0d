package main

import (
	"runtime/debug"
	gauges "runtime/metrics"
	"time"
)

// paceCollector collects often: the heap is mostly tables of numbers, which cost nothing to trace, so that saves memory
// for free. A short command is over before that matters, and would spend a fifth of its time collecting.
func paceCollector() {
	const mostGarbage = 150 << 20
	debug.SetGCPercent(400)
	go func() {
		live, percent := []gauges.Sample{{Name: "/gc/heap/live:bytes"}}, 0
		for time.Sleep(80 * time.Millisecond); ; time.Sleep(time.Second) {
			gauges.Read(live)
			if wanted := int(min(max(100*mostGarbage/(live[0].Value.Uint64()+1), 2), 20)); wanted != percent {
				percent = wanted
				debug.SetGCPercent(percent)
			}
		}
	}()
}
