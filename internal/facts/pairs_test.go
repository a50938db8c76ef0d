package facts

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestReadPairs(t *testing.T) {
	want := [][2]string{{"Q1", "Washington, D.C."}, {"Q1", "Café"}}
	for name, text := range map[string]string{
		"tabs":        "Q1\tWashington, D.C.\n Q1 \tCafe\u0301",
		"commas":      "\ufeffID,Name\r\nQ1,\"Washington, D.C.\"\r\n\r\nID,Name\r\nQ1,Café\r\n",
		"semicolons":  "Q1;Washington, D.C.\nQ1;Café\n",
		"declared":    "sep=|\nQ1|Washington, D.C.\nQ1|Café\n",
		"description": "Q1\tWashington, D.C.\nQ1\tCafé\tsmall, warm, cheap\n",
		"wide CSV":    "Q1,\"Washington, D.C.\",city\nQ1,Café,shop\n",
		"by name":     "Our names\n# a remark\ntype,label,entity_id\ncity,\"Washington, D.C.\",Q1\n,Café,Q1\n",
		"types":       "entity\ttype\nQ1\tWashington, D.C.\nQ1\tCafé\n",
		"pandas":      ",id,name\n0,Q1,\"Washington, D.C.\"\n1,Q1,Café\n",
		"R":           "\"id\",\"name\"\n\"1\",\"Q1\",\"Washington, D.C.\"\n\"2\",\"Q1\",\"Café\"\n",
		"margins":     ",Q1,\"Washington, D.C.\",\n,Q1,Café,\n",
	} {
		if got, err := ReadPairs(strings.NewReader(text), "names"); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBadPairs(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "names: there are no rows",
		"id,name\n":                        "names: there are no rows",
		"Paris\nLyon\n":                    "names:1: the row has 1 cell",
		"a,b\nc\n":                         "names:2: the row has 1 cell",
		"a,b\nc,d\ne,Washington, D.C.\n":   "names:3: the row has 3 cells",
		"a,b\nc,\n":                        `names:2: the cell for "c" is empty`,
		"a,b\n,c\n":                        "names:2: the id is empty",
		"a,b\nc,\"d\n":                     "names:2: a quote",
		"a,b\nc,caf\xe9\n":                 "names:2: the text is not UTF-8",
		`{"Q1": "Paris", "Q2": "Lyon"}`:    "names: this looks like JSON",
		"Q1 New York\nQ2 Paris\nQ3 Lyon\n": "names:1: the row has 3 cells",
	} {
		_, err := ReadPairs(strings.NewReader(text), "names")
		if e, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(e.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
