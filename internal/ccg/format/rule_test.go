package format

import (
	"strings"
	"testing"

	"github.com/lacuna/lacuna/internal/ccg"
)

func TestRulesFollowFromCategories(t *testing.T) {
	// Each key is the children and then their parent.
	for node, want := range map[string]string{
		`NP/N N NP`:           `fa(NP NP/N N)`,
		`NP S[dcl]\NP S[dcl]`: `ba(S[dcl] NP S[dcl]\NP)`,
		`S[b]\NP (S[dcl]\NP)\(S[dcl]\NP) S[b]\NP`: `ba(S[b]\NP S[b]\NP (S[dcl]\NP)\(S[dcl]\NP))`,
		`N/N N/N N/N`:                       `fc(N/N N/N N/N)`,
		`S/S (S/PP)/NP (S/PP)/NP`:           `gfc((S/PP)/NP S/S (S/PP)/NP)`,
		`S\NP S\S S\NP`:                     `bc(S\NP S\NP S\S)`,
		`S/S S\S S\S`:                       `fx(S\S S/S S\S)`,
		`S/S S\S S/S`:                       `bx(S/S S/S S\S)`,
		`(S/PP)/NP S\S (S/PP)/NP`:           `gbx((S/PP)/NP (S/PP)/NP S\S)`,
		`conj NP NP\NP`:                     `conj(NP\NP conj NP)`,
		`, S[ng]\NP (S[ng]\NP)\(S[ng]\NP)`:  `conj((S[ng]\NP)\(S[ng]\NP) , S[ng]\NP)`,
		`conj PP NP\NP`:                     `conj(NP\NP conj lex(NP PP))`,
		`, NP\NP NP\NP`:                     `lp(NP\NP , NP\NP)`,
		`S[dcl] RQU S[dcl]`:                 `rp(S[dcl] S[dcl] RQU)`,
		`, NP (S\NP)\(S\NP)`:                `lp((S\NP)\(S\NP) , lex((S\NP)\(S\NP) NP))`,
		`, S[ng]\NP (S\NP)\(S\NP)`:          `lp((S\NP)\(S\NP) , lex((S\NP)\(S\NP) S[ng]\NP))`,
		`NP , S/S`:                          `rp(S/S lex(S/S NP) ,)`,
		`NP S[X]/(S[X]\NP)`:                 `tr(S/(S\NP) NP)`,
		`PP (S\NP)\((S\NP)/PP)`:             `tr((S\NP)\((S\NP)/PP) PP)`,
		`NP S/(S/NP)`:                       `lex(S/(S/NP) NP)`,
		`NP S[dcl] S[dcl]`:                  `frag(S[dcl] NP S[dcl])`,
		`NP PP S`:                           `lex(S frag(NP NP PP))`,
		`((S/PP)/NP)/NP S\S ((S/PP)/NP)/NP`: `frag(((S/PP)/NP)/NP ((S/PP)/NP)/NP S\S)`,
	} {
		var trees []*ccg.Tree
		for text := range strings.FieldsSeq(node) {
			c, err := categories{}.parse(text)
			if err != nil {
				t.Fatal(err)
			}
			trees = append(trees, &ccg.Tree{Category: c})
		}
		last := len(trees) - 1
		tree, _ := categories{}.node(trees[last].Category.String(), trees[:last], 0)
		if got := strings.ReplaceAll(show(tree), ":||", ""); got != want {
			t.Errorf("%s\n got %s\nwant %s", node, got, want)
		}
	}
}
