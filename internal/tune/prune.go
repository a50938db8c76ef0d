package tune

import "slices"

// Rise is a check of the held-out facts that beat those before it.
type Rise struct {
	Epoch int     `json:"epoch"`
	MRR   float64 `json:"mrr"`
}

// bestBy is the trial's best MRR up to an epoch; 0 before its first check.
func (t Trial) bestBy(epoch int) (mrr float64) {
	for _, rise := range t.Rises {
		if rise.Epoch <= epoch {
			mrr = rise.MRR
		}
	}
	return mrr
}

// lags reports a check that is below the median of the trials at that epoch. Some trial is then better already, so a
// pruned trial is never the best.
func lags(now Rise, trials []Trial) bool {
	const fewestRivals, graceShare = 3, 4 // a slow starter gets a quarter of the epochs that the best trial ran
	best := Best(trials)
	if best < 0 || now.Epoch < max(trials[best].Epochs/graceShare, 2) {
		return false
	}
	var rivals []float64
	for _, t := range trials {
		if t.Status == Finished || t.Status == Pruned && t.Epochs >= now.Epoch {
			rivals = append(rivals, t.bestBy(now.Epoch))
		}
	}
	slices.Sort(rivals)
	return len(rivals) >= fewestRivals && now.MRR < (rivals[(len(rivals)-1)/2]+rivals[len(rivals)/2])/2
}
