package blend

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestACurveRisesAndCanBeUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := curve(rapid.SliceOfN(rapid.Float64Range(leastWeight, 4), len(knots), len(knots)).Draw(t, "curve"))
		x := rapid.Float64Range(-20, 20).Draw(t, "x")
		if back := c.before(c.at(x)); math.Abs(back-x) > 1e-9 || c.at(x+0.1) <= c.at(x) || c.at(0) != c[0] {
			t.Fatalf("%v goes to %v and back to %v", x, c.at(x), back)
		}
	})
}
