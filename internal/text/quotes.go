package text

import "strconv"

// Quotes holds the first sentence that gave each triple, and where it stands. Its arrays go into a model file as they are.
type Quotes struct {
	Sentences []int32 // for each triple

	// For each sentence:
	Text    []byte
	Ends    []int64
	Lines   []int32
	Origins []int32

	// For each origin, its file and then its title, which may be empty:
	OriginText []byte
	OriginEnds []int64
}

// Of returns the sentence behind a triple as it was written, and its source, such as notes/a.md:12.
func (q *Quotes) Of(triple int) (sentence, source string) {
	s := int(q.Sentences[triple])
	file, title := q.origin(int(q.Origins[s]))
	source = string(file) + ":" + strconv.Itoa(int(q.Lines[s]))
	if len(title) > 0 {
		source += " (" + string(title) + ")"
	}
	return string(piece(q.Text, q.Ends, s)), source
}

func (q *Quotes) origin(i int) (file, title []byte) {
	return piece(q.OriginText, q.OriginEnds, 2*i), piece(q.OriginText, q.OriginEnds, 2*i+1)
}

func piece(text []byte, ends []int64, i int) []byte {
	if i == 0 {
		return text[:ends[0]]
	}
	return text[ends[i-1]:ends[i]]
}

// quote is a sentence and where it stands.
type quote struct {
	text, file, title string
	line              int
}

// cover gives a sentence, whose text is held apart, to those of so many triples that have none yet.
// It keeps the sentence only if there are some.
func (q *Quotes) cover(triples int, text []byte, s quote) {
	if len(q.Sentences) == triples {
		return
	}
	for len(q.Sentences) < triples {
		q.Sentences = append(roomy(q.Sentences), int32(len(q.Ends)))
	}
	if !q.endsWithOrigin(s) {
		for _, part := range [2]string{s.file, s.title} {
			q.OriginText = append(q.OriginText, part...)
			q.OriginEnds = append(q.OriginEnds, int64(len(q.OriginText)))
		}
	}
	q.Text = append(roomFor(q.Text, len(text)), text...)
	q.Ends = append(roomy(q.Ends), int64(len(q.Text)))
	q.Lines = append(roomy(q.Lines), int32(s.line))
	q.Origins = append(roomy(q.Origins), int32(len(q.OriginEnds)/2-1))
}

func (q *Quotes) endsWithOrigin(s quote) bool {
	if len(q.OriginEnds) == 0 {
		return false
	}
	file, title := q.origin(len(q.OriginEnds)/2 - 1)
	return string(file) == s.file && string(title) == s.title
}
