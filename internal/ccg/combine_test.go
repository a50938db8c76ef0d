package ccg

import "testing"

func TestCombine(t *testing.T) {
	for _, c := range []struct {
		rule              Rule
		left, right, want string // want is empty where the rule does not fit
	}{
		{ForwardApply, `NP/N`, `N`, `NP`},
		{ForwardApply, `NP\N`, `N`, ``},
		{ForwardApply, `(S[dcl]\NP)/(S[ng]\NP)`, `S[pss]\NP`, ``},
		{ForwardApply, `S/(S\NP)`, `S[dcl]\NP`, `S[dcl]`},
		{ForwardApply, `(S/S)/S[dcl]`, `S[dcl]`, `S/S`},
		{BackwardApply, `S[dcl]\NP[thr]`, `(S\NP)\(S\NP)`, `S[dcl]\NP[thr]`},
		{ForwardCompose, `S/(S\NP)`, `(S[dcl]\NP)/NP`, `S[dcl]/NP`},
		{ForwardCompose, `(S[dcl]\NP)/(S[b]\NP)`, `((S[b]\NP)/PP)/NP`, `((S[dcl]\NP)/PP)/NP`},
		{ForwardCompose, `S/S`, `S[dcl]\NP`, ``},
		{ForwardCrossCompose, `S/S`, `S[dcl]\NP`, `S[dcl]\NP`},
		{BackwardCompose, `S[dcl]\NP`, `S\S`, `S[dcl]\NP`},
		{BackwardCrossCompose, `(S[dcl]\NP)/NP`, `(S\NP)\(S\NP)`, `(S[dcl]\NP)/NP`},
		{BackwardCrossCompose, `(S[q]/(S[b]\NP))/NP`, `S\S`, `(S[q]/(S[b]\NP))/NP`},
		{Conjoin, `conj`, `N`, ``},
	} {
		got := ""
		if result := Combine(c.rule, MustCategory(c.left), MustCategory(c.right)); result != nil {
			got = result.String()
		}
		if got != c.want {
			t.Errorf("rule %d of %s and %s: got %q, want %q", c.rule, c.left, c.right, got, c.want)
		}
	}
}
