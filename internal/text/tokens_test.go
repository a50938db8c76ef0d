package text

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestPhrase(t *testing.T) {
	for want, spellings := range map[string][]string{
		"":                 {"", " \t\u00a0"},
		"paris , france":   {"Paris, France", "Paris , France", "ＰＡＲＩＳ，\nFrance"},
		"men 's":           {"men's", "men’s", "MEN 'S"},
		"did n't":          {"didn't", "didn’t", "did n't", "didn 't"},
		"o ' neil":         {"O'Neil"},
		"well - known":     {"well-known", "well @-@ known", "well–known", "well -- known"},
		"1 , 000 . 5":      {"1,000.5", "1 @,@ 000 @.@ 5"},
		"( a ) [ b ]":      {"(a)[b]", "-LRB- a -RRB- -lsb- b -rsb-"},
		`" so … "`:         {"“So…”", "`` so ... ''", `"so..."`},
		"café office":      {"Café office", "cafe\u0301 oﬃce", "ca\u00adfé_office"},
		"東 京 は ガ ス 23 区 。": {"東京はガス23区。", "東京 は ｶﾞｽ ２３ 区 ｡"},
		"서 울":              {"서울", norm.NFD.String("서울")},
		"москва भारत":      {"Москва भारत"},
	} {
		for _, text := range append(spellings, want) {
			wantSame(t, text, Tokens(text), strings.Fields(want))
			wantSame(t, text, []string{Phrase(text)}, []string{want})
		}
	}
}

var awkwardText = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
	" ", " ", "\t", "\n", "'", "’", "`", `"`, `\`, ",", ";", ".", "-", "@", "=", "#", "|", "_", "-LRB-", "s", "n", "t", "É", "\u0301", "\u00ad", "7", "ｶ", "ﾞ", "東",
})), func(parts []string) string { return strings.Join(parts, "") })

func TestPhraseIsANormalForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		once := Phrase(rapid.OneOf(awkwardText, rapid.String()).Draw(t, "text"))
		wantSame(t, once, []string{Phrase(once), strings.Join(Tokens(once), " ")}, []string{once, once})
	})
}
