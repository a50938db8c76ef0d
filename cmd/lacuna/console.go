package main

import (
	"encoding/json"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/rows"
)

// console writes notes and progress to standard error: a bar on a terminal, a line now and then in a log, and events
// for a program.
type console struct {
	terminal bool
	cluster  *lacuna.Cluster // nil unless under mpirun
	events   *json.Encoder   // nil unless supervised
	first    lacuna.Progress // of the stage under way
	began    time.Time
	shown    time.Time

	bars   *mpb.Progress
	bar    *mpb.Bar
	status atomic.Pointer[string]
}

const barSteps = 1000

func newConsole() *console {
	if os.Getenv(supervisedVariable) != "" {
		return &console{events: json.NewEncoder(os.Stderr)}
	}
	return &console{terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (c *console) observer(budget *time.Duration) lacuna.Observer {
	return lacuna.Observer{Note: c.note, Progress: func(p lacuna.Progress) { c.progress(p, budgetFlag{budget}.left()) }}
}

func (c *console) fail(message string) {
	if c.events != nil {
		_ = c.events.Encode(event{Error: message})
		return
	}
	c.note("lacuna: " + message)
}

func (c *console) note(text string) {
	if c.follows() {
		return
	}
	if c.events != nil {
		_ = c.events.Encode(event{Note: text})
		return
	}
	c.endBar()
	fmt.Fprintln(os.Stderr, rows.Printable(text))
}

func (c *console) noteRepeats(count int) {
	if count > 0 {
		c.note(fmt.Sprintf("repeated rows, counted once: %d", count))
	}
}

func (c *console) progress(p lacuna.Progress, budgetLeft time.Duration) {
	if c.follows() {
		return
	}
	if p.Stage != c.first.Stage {
		c.endBar()
		c.first, c.began, c.shown = p, time.Now(), time.Now()
	}
	gap := 10 * time.Second
	if c.terminal || c.events != nil {
		gap = 200 * time.Millisecond
	}
	if time.Since(c.shown) < gap || p.Done <= c.first.Done {
		return
	}
	c.shown = time.Now()

	spent := time.Since(c.began)
	left := time.Duration(float64(spent) * (p.Total - p.Done) / (p.Done - c.first.Done))
	if budgetLeft > 0 {
		left = min(left, budgetLeft)
	}
	status := fmt.Sprintf("%.0f queries", p.Done)
	switch p.Stage {
	case "training":
		status = fmt.Sprintf("epoch %.1f", p.Done)
	case "tuning":
		status = fmt.Sprintf("%.1f trials", p.Done)
	case "blending", "auditing":
		status = fmt.Sprintf("%.0f%%", 100*p.Done)
	case "encoding":
		status = fmt.Sprintf("%.0f phrases", p.Done)
	}
	if p.MRR > 0 {
		status += fmt.Sprintf(", validation MRR %.3f", p.MRR)
	}
	status += fmt.Sprintf(", about %v left", left.Round(time.Second))
	switch share := float64(spent) / float64(spent+left); {
	case c.events != nil:
		_ = c.events.Encode(event{Stage: p.Stage, Status: status, Share: share})
	case c.terminal:
		c.drawBar(p.Stage, status, share)
	default:
		c.note(p.Stage + ": " + status)
	}
}

func (c *console) drawBar(stage, status string, share float64) {
	c.status.Store(&status)
	if c.bar == nil {
		c.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(24))
		c.bar = c.bars.AddBar(barSteps, mpb.PrependDecorators(decor.Name(stage)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *c.status.Load() })))
	}
	c.bar.SetCurrent(min(int64(share*barSteps), barSteps-1))
}

// endBar takes the bar off the screen.
func (c *console) endBar() {
	if c.bar != nil {
		c.bar.Abort(true)
		c.bars.Wait()
		c.bar = nil
	}
}
