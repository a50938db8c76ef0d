package blend

import "encoding/json"

// The evidence from one end of a fact.
const (
	constant   = iota
	logShare   // the log of share
	share      // the answer's part of the softmax over the candidates
	surplus    // the log of how many answers the softmax expects among the candidates, going by the known ones
	room       // the log of Habits.Room
	logAnswers // how many answers are known
	unanswered // none is
	emptyRoom  // the room of such a query
	logit      // what a plain scorer makes of the fact, which then is the only evidence
	features
)

// evidence is a value, or a weight, for each feature.
type evidence [features]float64

// Weights are stored by name, so that a feature added later weighs nothing in an older model.
var featureNames = [features]string{"constant", "log_share", "share", "surplus", "room", "log_answers", "unanswered", "empty_room", "logit"}

func (e evidence) MarshalJSON() ([]byte, error) {
	named := map[string]float64{}
	for i, name := range featureNames {
		named[name] = e[i]
	}
	return json.Marshal(named)
}

func (e *evidence) UnmarshalJSON(data []byte) error {
	var named map[string]float64
	err := json.Unmarshal(data, &named)
	for i, name := range featureNames {
		e[i] = named[name]
	}
	return err
}
