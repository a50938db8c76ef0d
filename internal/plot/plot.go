// Package plot draws line charts as SVG.
//
// It stands in for gonum's plot, whose fonts and image formats would add megabytes to the program for one chart.
package plot

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lacuna/lacuna/internal/store"
)

// Chart is some lines over the same values of X, which rise from 0. Y goes from 0 to 1.
type Chart struct {
	Title, XLabel, YLabel string
	X                     []float64
	Lines                 []Line
	Fitted                bool    // X is counts, and Y spans only what the lines need
	LastX                 float64 // where the axis ends, if not at the last X
	Dots                  bool    // mark each point
}

// Line has one Y for each X of its chart.
type Line struct {
	Name string
	Y    []float64
}

// MostLines is how many lines have a colour of their own.
const MostLines = len(colours)

// colours are Okabe and Ito's, which colour-blind readers can tell apart, with grey for their faint yellow.
var colours = [...]string{"#000000", "#d55e00", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#999999"}

// The frame of the lines, in pixels.
const (
	left, right = 60, 480
	top, bottom = 40, 340
)

// ticks is the cells of the grid, each way.
const ticks = 5

// PrecisionRecall is a chart for lines of precision at recalls of 0, 0.1 and so on to 1.
func PrecisionRecall(title string, lines []Line) Chart {
	return Chart{Title: title, XLabel: "Recall", YLabel: "Interpolated precision", X: []float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}, Lines: lines}
}

// Save writes the chart. If that fails, a file already at path is untouched.
func (c Chart) Save(path string) error {
	return store.WriteAtomically(path, func(w io.Writer) error {
		_, err := io.WriteString(w, c.SVG())
		return err
	})
}

// limits are the ends of the axes. Fitted ones put every tick on a round number.
func (c Chart) limits() (lastX, lowY, highY float64) {
	if lastX = max(c.X[len(c.X)-1], c.LastX); !c.Fitted {
		return lastX, 0, 1
	}
	lastX, lowY = ticks*math.Ceil(lastX/ticks), 1
	for _, line := range c.Lines {
		lowY, highY = min(lowY, slices.Min(line.Y)), max(highY, slices.Max(line.Y))
	}
	for _, step := range []float64{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1} {
		if from := min(step*math.Floor(lowY/step), 1-ticks*step); from+ticks*step >= highY {
			return lastX, from, from + ticks*step
		}
	}
	return lastX, 0, 1
}

// SVG is the chart as one element, for a file or a page.
func (c Chart) SVG() string {
	var out strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	lastX, lowY, highY := c.limits()
	across := func(x float64) float64 { return left + x/lastX*(right-left) }
	down := func(y float64) float64 { return bottom - (y-lowY)/(highY-lowY)*(bottom-top) }

	const legend, letterWidth = right + 50, 8
	width := legend
	for _, line := range c.Lines {
		width = max(width, legend+letterWidth*(len(line.Name)+1))
	}
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">`, width, bottom+50)
	add(`<rect width="100%%" height="100%%" fill="white"/>`)
	add(`<text x="%d" y="%d" font-weight="bold">%s</text>`, left, top-16, escape(c.Title))
	add(`<text x="%d" y="%d" text-anchor="middle">%s</text>`, (left+right)/2, bottom+40, escape(c.XLabel))
	add(`<text transform="translate(%d %d) rotate(-90)" text-anchor="middle">%s</text>`, left-40, (top+bottom)/2, escape(c.YLabel))
	for tick := range ticks + 1 {
		share := float64(tick) / ticks
		level := lowY + share*(highY-lowY)
		x, y := across(share*lastX), down(level)
		add(`<path d="M%.1f %dV%dM%d %.1fH%d" stroke="#dddddd"/>`, x, top, bottom, left, y, right)
		add(`<text x="%.1f" y="%d" text-anchor="middle">%.6g</text>`, x, bottom+18, share*lastX)
		add(`<text x="%d" y="%.1f" text-anchor="end">%.3g</text>`, left-8, y+4, level)
	}
	for i, line := range c.Lines {
		points := make([]string, len(c.X))
		for j, x := range c.X {
			points[j] = fmt.Sprintf("%.1f,%.1f", across(x), down(line.Y[j]))
		}
		colour, y := colours[i%MostLines], top+10+20*i
		add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, strings.Join(points, " "), colour)
		for j := 0; c.Dots && j < len(c.X); j++ {
			add(`<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, across(c.X[j]), down(line.Y[j]), colour)
		}
		add(`<path d="M%d %dh24" stroke="%s" stroke-width="2"/>`, legend-30, y, colour)
		add(`<text x="%d" y="%d">%s</text>`, legend, y+4, escape(line.Name))
	}
	add(`</svg>`)
	return out.String()
}

// escape also replaces the characters that XML cannot hold in any form.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}
