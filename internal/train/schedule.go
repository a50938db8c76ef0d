package train

import (
	"math"
	"time"
)

// When to average, check and stop. Only the deadline looks at the clock, so a run without one is repeatable.

// clearRise is the share by which MRR must rise to count as progress.
const clearRise = 0.001

// averagingDue is true eight times an epoch at most, and at its end.
func (t *Trainer) averagingDue(steps int) bool {
	const workPerFloat = 4000                                              // of training between two passes over the weights, which then cost a few percent
	size := t.current.Size() + (t.rows-t.current.Entities.Rows)*t.Floats() // over all ranks
	times := max(min(steps/32, int(t.epochWork(t.shape)/workPerFloat)/size, 8), 1)
	return t.Step*times/steps != (t.Step-1)*times/steps
}

// checkEvery is the epochs between checks that keep them to about a tenth of the work.
func (t *Trainer) checkEvery() int {
	work := 2 * float64(t.data.Check.Len()) * t.QueryWork(t.shape.Entities)
	return min(int(10*work/t.epochWork(t.shape))+1, 5)
}

// stalled reports that MRR has not risen for so long that it is unlikely to.
func (t *Trainer) stalled(epoch int) bool {
	const fewestSteps = 400
	patience := max(3*t.checkEvery(), t.RiseEpoch/2, fewestSteps/t.stepsPerEpoch())
	return t.data.Check.Len() > 0 && epoch-t.RiseEpoch > patience
}

// closingEpochs is as many epochs again as the best weights took if they cost little, and else a quarter.
func (t *Trainer) closingEpochs(best int) int {
	const little, enough = 2e11, 10
	again := max(best, min(enough, t.Epochs))
	return max(min(again, int(little/t.epochWork(t.shape))), best/4, 1)
}

func (t *Trainer) planned() float64 {
	switch {
	case t.LastEpoch > 0:
		return float64(t.LastEpoch)
	case t.data.Absorb:
		return float64(t.Epochs + t.closingEpochs(t.Epochs))
	}
	return float64(t.Epochs)
}

// outOfTime reports that what must still follow needs all the time that is left.
func (t *Trainer) outOfTime() bool {
	if t.Deadline.IsZero() {
		return false
	}
	step := float64(t.Stepping) / float64(max(t.stepped, 1))
	needed := step
	if !t.Stopped {
		needed += float64(t.Checking)
		if t.data.Absorb {
			epoch := 1.2 * step * float64(t.stepsPerEpoch())
			needed += math.Max(min(epoch, float64(t.Stepping)), float64(t.Stepping)/6)
		}
	}
	return time.Until(t.Deadline) < time.Duration(needed)
}
