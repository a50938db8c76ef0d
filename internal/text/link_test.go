package text

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLinking(t *testing.T) {
	for _, c := range []struct{ names, text, want string }{
		{"New_York New_York_City York", "New York City, new  york and York's Yorkshire.", "New_York_City New_York York"},
		{"http://x.org/r/S%C3%A3o_Paulo <http://x.org/o#Lima> dbr:Quito", "São Paulo, Lima, Quito", "http://x.org/r/S%C3%A3o_Paulo <http://x.org/o#Lima> dbr:Quito"},
		{"Mercury_(planet) Austin,_Texas Apple_Inc.", "Mercury, Austin and Apple Inc are far apart.", "Mercury_(planet) Austin,_Texas Apple_Inc."},
		{"Paris Paris_(band)", "Paris is big.", "Paris"},
		{"Mercury_(planet) Mercury_(god)", "See Mercury. See Mercury (god). See Mercury.\n# Next\nSee Mercury.", "Mercury_(god) Mercury_(god)"},
		{"Café O'Neil Washington_,_D.C. NHK", "Cafe\u0301, O’Neil, Washington, D.C. and ＮＨＫ", "Café O'Neil Washington_,_D.C. NHK"},
		{"US It May in The_Who", "It may tell us who in the US read It in May, or heard the Who.", "US It May The_Who"},
		{"AIDS PARIS Tomato", "A tomato aids Paris.", "Tomato PARIS"},
		{"State Life,_Love_and_Art Life", "The state of Penn State, the State, and life.", "State"},
		{"NASA Paris", "nasa is not in paris", "NASA Paris"},
		{"Turkey turkey", "A turkey in Turkey.", "turkey Turkey"},
		{"3 14 Don", "Don't take 3.14 for 3, Don.", "3 Don"},
		{"東京 東京都 日本 インド 米", "東京都は日本の首都で、インドネシアや米国や米を見る。", "東京都 日本 米"},
		{"北京 中国 서울 한국", "北京是中国的首都。서울은 한국의 수도", "北京 中国 서울 한국"},
		{"Barack_Obama", "Obama? Barack Obama won. Obama's wife Michelle Obama met President Obama.\n# Next\nObama", "Barack_Obama Barack_Obama Barack_Obama"},
		{"Marie_Curie Pierre_Curie", "Marie Curie wed Pierre Curie. Curie won.", "Marie_Curie Pierre_Curie"},
		{"John_F._Kennedy", "John F. Kennedy, or John Kennedy.", "John_F._Kennedy John_F._Kennedy"},
		{"New_Mexico Mexico Yale_University", "New Mexico, Mexico, Yale University and the University.", "New_Mexico Mexico Yale_University"},
		{"World_Health_Organization", "The World Health Organization (WHO) asks who trusts the WHO.", strings.Repeat("World_Health_Organization ", 3)},
	} {
		wantSame(t, c.text, mentioned(mustRead(t, knowing(strings.Fields(c.names)...), "a.md", c.text)), strings.Fields(c.want))
	}
}

func TestShortFormsFade(t *testing.T) {
	text := "Marie Curie won. " + strings.Repeat("Oslo. ", shortFormReach) + "Curie left. Pierre Curie came. Curie stayed."
	got := mentioned(mustRead(t, knowing("Marie_Curie", "Pierre_Curie", "Oslo"), "a.txt", text))
	wantSame(t, "the last mentions", got[1+shortFormReach:], []string{"Pierre_Curie", "Pierre_Curie"})
}

func TestAliases(t *testing.T) {
	opt := knowing("7", "Q90")
	opt.Aliases = []Alias{{"7", "Lyon"}, {"Q90", "Paris"}, {"Q90", "PARIS"}, {"Q90", "City of Light"}, {"Q142", "France"}, {"a", "Nice"}, {"b", "Nice"}}
	c := mustRead(t, opt, "a.txt", "Lyon, 7, paris, the City of Light, Nice, France")
	wantSame(t, "mentions", mentioned(c), []string{"7", "Q90", "Q90", "Q142"})
	if c.Stats.AmbiguousMentions != 1 || opt.Known.Len() != 2 {
		t.Errorf("got %+v, and %d known entities", c.Stats, opt.Known.Len())
	}
}

// slowTriples tries every alias at every word of one sentence, and then pairs every mention with every later one.
func slowTriples(aliases []Alias, words []string) (entities, triples []string) {
	var spans [][2]int
	for first := 0; first < len(words); {
		end, owners := first+1, []string(nil)
		for _, a := range aliases {
			name := strings.Fields(a.Name)
			if stop := first + len(name); stop >= end && stop <= len(words) && slices.Equal(name, words[first:stop]) {
				if stop > end {
					end, owners = stop, nil
				}
				owners = append(owners, a.Entity)
			}
		}
		slices.Sort(owners)
		owners = slices.Compact(owners)
		for _, earlier := range slices.Backward(entities) {
			if slices.Contains(owners, earlier) {
				owners = []string{earlier}
			}
		}
		if len(owners) == 1 {
			entities, spans = append(entities, owners[0]), append(spans, [2]int{first, end})
		}
		first = end
	}
	for i, head := range entities {
		for j := i + 1; j < len(entities); j++ {
			triple := head + "|" + strings.Join(words[spans[i][1]:spans[j][0]], " ") + "|" + entities[j]
			if head != entities[j] && !slices.Contains(triples, triple) {
				triples = append(triples, triple)
			}
		}
	}
	return entities, triples
}

func TestLinkerAgainstSlowTwin(t *testing.T) {
	word := rapid.SampledFrom([]string{"ab", "abc", "c", "bc", "é", "42"})
	alias := rapid.Custom(func(t *rapid.T) Alias {
		return Alias{rapid.StringMatching(`Q[0-5]`).Draw(t, "entity"), strings.Join(rapid.SliceOfN(word, 1, 3).Draw(t, "name"), " ")}
	})
	rapid.Check(t, func(t *rapid.T) {
		aliases, words := rapid.SliceOf(alias).Draw(t, "aliases"), rapid.SliceOfN(word, 1, maxMentions).Draw(t, "words")
		text := strings.Join(words, rapid.SampledFrom([]string{" ", "_", " \u00a0"}).Draw(t, "gap"))
		c := mustRead(t, Options{Aliases: aliases}, "a.txt", text)
		entities, triples := slowTriples(aliases, words)
		wantSame(t, text, mentioned(c), entities)
		wantSame(t, text, tripleRows(c), triples)
	})
}
