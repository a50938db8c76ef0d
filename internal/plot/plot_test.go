package plot

import (
	"encoding/xml"
	"slices"
	"testing"
)

func TestNamesStayText(t *testing.T) {
	chart := Chart{Title: "<b>&", X: []float64{0, 0.5}, Lines: []Line{{"</text><g>\x1b", []float64{0, 1}}}}
	var svg struct {
		Texts []string `xml:"text"`
		Line  struct {
			Points string `xml:"points,attr"`
		} `xml:"polyline"`
	}
	if err := xml.Unmarshal([]byte(chart.SVG()), &svg); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(svg.Texts, "<b>&") || !slices.Contains(svg.Texts, "</text><g>\ufffd") {
		t.Errorf("the texts are %q", svg.Texts)
	}
	if want := "60.0,340.0 480.0,40.0"; svg.Line.Points != want {
		t.Errorf("the line is %q, not from corner to corner, %q", svg.Line.Points, want)
	}
}

func TestFittedAxesHoldTheLines(t *testing.T) {
	for _, y := range [][]float64{{0.576, 0.578}, {0, 0}, {1, 1}, {0.31, 0.52}, {0.05, 0.9}} {
		lastX, low, high := Chart{X: []float64{1, 12}, Lines: []Line{{"", y}}, Fitted: true}.limits()
		if lastX != 15 || low < 0 || low > y[0]+1e-9 || high < y[1] || high > 1 || high-low > 3*(y[1]-y[0])+0.006 {
			t.Errorf("%v gets %v to %v, over %v", y, low, high, lastX)
		}
	}
}
