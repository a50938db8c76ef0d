package order

import "math"

// The features of a candidate. A stored network reads the first so many, so new ones go at the end.
const (
	// Of the query, the same for all its candidates.
	queryAnswers = iota
	queryUnanswered
	queryDegree
	queryRoom
	queryBestShare
	queryRestShare
	queryBestRule

	// From the embedding.
	logShare
	share
	place
	score
	scoreBack     // from the candidate's end
	overKnown     // the score, less the mean of the query's known answers
	overKnownBack // the same from the candidate's end
	likeAnswer    // the highest cosine with a known answer
	likeAnswers   // the mean
	likeAsker     // the same, of the query's entity with those that the candidate is a known answer for
	likeAskers
	likeEntity

	// From the rules that derive it.
	ruleOdds
	ruleLogOdds
	rulePlace
	ruleBest
	ruleSecond
	ruleSum
	ruleCount
	ruleNarrow // weights shared out among each rule's answers
	ruleDenial
	ruleByLength // one for each kind: other forms, and chains of 1, 2, and more links
	_
	_
	_

	// From the graph.
	itself
	linked
	pathsOfTwo
	narrowPathsOfTwo
	pathsOfThree
	degree
	answersBack
	unansweredBack
	roomBack
	bestFit // the share of entities that are answers under this link, among those with one of the candidate's links
	meanFit
	leastFit

	// From the text.
	nearness
	sentences
	phraseLikeness

	// From the given types.
	typeShare    // of the link's other answers, the most that have one of its types
	typeBestRate // of the entities of one of its types, the share that are answers
	typeLeastRate
	typeUnseen

	// Features is how many there are.
	Features
)

// squash keeps a count, or anything else that has no bound, to a few units.
func squash[T int | int32 | float32](x T) float32 {
	return float32(math.Copysign(math.Log1p(math.Abs(float64(x))), float64(x))) / 2
}

// faint brings out the differences between small shares.
func faint(share float32) float32 { return squash(1000*share) / 2 }

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
