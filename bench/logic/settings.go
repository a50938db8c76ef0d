package main

import "github.com/lacuna/lacuna"

// Chosen with tune, on held-out training cells. Every method of an experiment has the same, and the curve of few
// labels keeps those of its first point.
var (
	zeroShotSettings = lacuna.Options{Epochs: 100, Dim: 256, L2: new(0.05), RuleWeight: new(3.0)}
	completeSettings = lacuna.Options{Epochs: 100, Dim: 256, L2: new(0.07), RuleWeight: new(10.0), Samples: 4}
)
