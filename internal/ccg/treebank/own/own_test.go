package own

import "testing"

func TestInflection(t *testing.T) {
	words := readVocabulary()
	for _, c := range [][3]string{
		{"chop", "VBG", "chopping"}, {"slice", "VBG", "slicing"}, {"see", "VBG", "seeing"}, {"lie", "VBG", "lying"},
		{"carry", "VBD", "carried"}, {"play", "VBD", "played"}, {"open", "VBN", "opened"}, {"ride", "VBN", "ridden"},
		{"hold", "VBN", "held"}, {"wash", "VBZ", "washes"}, {"puppy", "NNS", "puppies"}, {"big", "JJS", "biggest"},
	} {
		if got := words.inflect(c[0], c[1]); got != c[2] {
			t.Errorf("%s as %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
