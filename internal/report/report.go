// Package report writes one self-contained HTML page about a run.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/lacuna/lacuna/internal/plot"
	"github.com/lacuna/lacuna/internal/rows"
)

// Page is what the report shows. Any list may be empty.
type Page struct {
	Figures   []Figure
	Warnings  []string
	Epochs    []float64
	MRRs      []float64 // after each of Epochs
	Bins      []Bin
	Relations []Relation
	Rules     []Rule
}

// Figure is a headline.
type Figure struct{ Label, Value string }

// Bin is some proposed facts of about the same probability, and the share of them that seems true.
type Bin struct {
	Stated, Observed float64
	HeldOut          int
}

// Relation is how well one relation's held-out facts rank.
type Relation struct {
	Name                   string
	Facts, Measured        int
	MRR, HitsAt1, HitsAt10 float64
}

// Rule is a mined rule.
type Rule struct {
	Text       string
	Confidence float64
}

//go:embed page.html
var source string

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"text":  rows.Printable,
		"share": func(x float64) string { return fmt.Sprintf("%.3f", x) },
	}).Parse(source)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

// Curve is the learning curve.
func (p Page) Curve() template.HTML {
	return drawn(plot.Chart{XLabel: "Epoch", YLabel: "MRR", X: p.Epochs, Lines: []plot.Line{{Name: "embedding", Y: p.MRRs}}, Fitted: true, Dots: true})
}

// Reliability sets the observed shares against the stated ones.
func (p Page) Reliability() template.HTML {
	var stated, observed []float64
	for _, b := range p.Bins {
		stated, observed = append(stated, b.Stated), append(observed, b.Observed)
	}
	return drawn(plot.Chart{
		XLabel: "Stated probability", YLabel: "Share that is true", X: stated, LastX: 1, Dots: true,
		Lines: []plot.Line{{Name: "ideal", Y: stated}, {Name: "observed", Y: observed}},
	})
}

func drawn(c plot.Chart) template.HTML { return template.HTML(c.SVG()) } // which escapes its text
