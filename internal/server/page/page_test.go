package page_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/lacuna/lacuna"
	"github.com/lacuna/lacuna/internal/review"
	"github.com/lacuna/lacuna/internal/server"
)

const (
	oddID   = `pt?a=1&b="2"#'%41` // Portugal's
	oddName = `<img src=x onerror="alert('Lusitania')">`
	borders = `<u>"borders"</u>`
	hub     = "http://example.org/things#The_hub"
	spokes  = 250
)

// oddModel is the example with names that a careless page would trip over, and a hub.
func oddModel(t *testing.T) string {
	const examples = "../../../examples/"
	var list []lacuna.Fact
	for f := range must(lacuna.ReadFacts(examples + "countries.csv")).All() {
		rename := strings.NewReplacer("Portugal", oddID).Replace
		list = append(list, lacuna.Fact{Head: rename(f.Head), Relation: f.Relation, Tail: rename(f.Tail)})
	}
	for i := range spokes {
		list = append(list, lacuna.Fact{Head: fmt.Sprint("spoke ", i), Relation: "joins", Tail: hub})
	}
	facts := must(lacuna.NewFacts(append(list, lacuna.Fact{Head: hub, Relation: "joins", Tail: hub})))
	opt := lacuna.Options{Model: "complex", Dim: 8, Epochs: 4, Threads: 1, Inject: "post"}
	opt.Names = append(must(lacuna.ReadNames(examples+"countries-names.csv")),
		lacuna.Name{Entity: oddID, Name: oddName}, lacuna.Name{Entity: oddID, Name: "Portugal"}, lacuna.Name{Entity: "borders", Name: borders})
	opt.Text = must(lacuna.Linking{Facts: facts, Names: opt.Names}.ReadText(t.Context(), examples+"countries.md"))
	opt.Rules = lacuna.ParseRules("borders(X, Y) => borders(Y, X)", "rules")
	path := filepath.Join(t.TempDir(), "it's a.lacuna")
	if err := must(lacuna.Train(t.Context(), facts, opt)).Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestThePageInABrowser(t *testing.T) {
	b := launch(t, regexp.MustCompile(`404 .*entity=Spian$|ERR_CONNECTION_REFUSED .*/api/review/`))
	opt := server.Options{Model: oddModel(t)}
	s := serve(t, opt)
	b.run("explore", func(b browser) { explore(b, s) })
	b.run("hub", func(b browser) { pageThroughAHub(b, s) })
	b.run("review", func(b browser) { reviewAndRestart(b, s, opt) })
	b.run("prove", prove)
}

func explore(b browser, s *site) {
	b.do(chromedp.Navigate(s.URL))
	b.sees("#tabs a", "Explore|Review|Prove")
	b.press("/lusitania")
	b.sees("#suggestions [aria-selected=true] b", oddName)
	b.press(kb.Enter)
	b.sees("#explore h1", oddName)
	b.do(chromedp.Reload())
	b.seesPart("#known li", borders+"1Spain")

	const card = "#predicted details:first-child "
	b.sees(card+".fact", "Spain "+borders+" "+oddName)
	b.sees(card+".proposed title", "proposed: Spain "+borders+" "+oddName)
	b.sees(card+".known title", "known: "+oddName+" "+borders+" Spain")
	b.click(card + ".more")
	b.sees("#evidence .sentence li:first-child mark", "Spain|Portugal") // which is only an alias
	b.seesPart("#evidence cite", "countries.md:3")
	b.press(kb.Escape)
	b.sees("#evidence-rows", "")

	// An entity that is slow to come must not replace one that was asked for later.
	release := s.hold(b.T, "entity=Spain")
	b.click(card + ".node")
	b.seesPart("#explore .loading", "Working")
	b.press("/Guinea")
	b.seesPart("#suggestions b", "Guinea|")
	b.press(kb.ArrowDown + kb.ArrowUp + kb.Enter)
	b.sees("#explore h1", "Guinea")
	release()
	b.seesPart("#predicted .fact", "Guinea")
	b.sees("#explore h1", "Guinea")
	b.eval("history.back()")
	b.sees("#explore h1", "Spain")

	b.eval("location.hash = %s", "explore?entity=Spian")
	b.click("#explore .failure a")
	b.sees("#explore h1", "Spain")
}

func pageThroughAHub(b browser, s *site) {
	b.do(chromedp.Navigate(s.URL + "/?#explore?entity=" + url.QueryEscape(hub)))
	b.sees("#explore h1", "The hub")
	b.sees("#known small", fmt.Sprintf("%d|1|%d", spokes+1, spokes))
	for _, left := range []int{spokes - 12, spokes - 212} {
		b.sees("#known button", fmt.Sprint(left, " more"))
		b.click("#known button")
	}
	listed := strings.Split(b.seesPart("#known li:last-child a", fmt.Sprint("spoke ", spokes-1)), "|")
	if distinct := slices.Compact(slices.Sorted(slices.Values(listed))); len(listed) != spokes || len(distinct) != spokes {
		b.Errorf("the hub's spokes are %v", listed)
	}
}

func reviewAndRestart(b browser, s *site, opt server.Options) {
	ready := func() (candidate string) {
		b.Helper()
		b.seesPart("#accept[aria-disabled=false]", "Accept")
		return b.texts("#candidate .fact")
	}
	b.do(chromedp.Navigate(s.URL + "/#review?relation=borders"))
	b.sees("#relation :checked", borders)
	first := ready()

	release := s.hold(b.T, "review/decide")
	b.press("aa")
	b.sees("#outcome", "Saving…")
	b.sees("#counts b, #recent .fact", "0|0|0")
	// This presses the key at the very moment that the next candidate appears.
	b.eval(`new MutationObserver((_, self) => {
		if (!document.querySelector("#candidate .fact")) return
		document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true}))
		self.disconnect()
	}).observe(document.querySelector("#candidate"), {childList: true})`)
	release()
	b.sees("#outcome", "Accepted "+first)
	second := ready()
	b.repeat("a")
	b.press("s")
	b.sees("#counts b", "1|0|1")
	third := ready()
	b.press("r")
	b.sees("#recent .fact", third+"|"+first)
	ready()
	b.press("u")
	b.sees("#candidate .fact", third)
	ready()
	b.press("u")
	b.sees("#candidate .fact", second)
	ready()
	b.press("r")
	b.sees("#counts b", "1|1|0")
	quoted := "'" + strings.ReplaceAll(opt.Model, "'", `'\''`)
	b.sees("#command pre", "lacuna update "+quoted+"' --decisions "+quoted+".decisions'")

	ready()
	s.stop()
	b.press("a")
	b.seesPart("#outcome", "Not confirmed")
	b.seesPart("#candidate .failure", "does not answer")
	b.sees("#counts b", "1|1|0")

	b.do(chromedp.Navigate(serve(b.T, opt).URL + "/#review?relation=borders"))
	b.sees("#recent .fact", second+"|"+first)
	b.sees("#candidate .fact", third)
	decisions := must(must(review.Open(opt.Model + ".decisions")).Decisions())
	if len(decisions) != 2 || decisions[0].Verdict != review.Reject || decisions[1].Verdict != review.Accept {
		b.Errorf("the log has %+v", decisions)
	}
}

// prove uses a server with a token and no model.
func prove(b browser) {
	const token = "a-token-for-this-test"
	b.do(chromedp.Navigate(strings.Replace(serve(b.T, server.Options{Token: token}).URL, "//", "//anyone:"+token+"@", 1)))
	b.sees("#tabs a", "Prove")
	for i, answer := range []string{"yes", "yes", "no", "yes"} {
		b.click(fmt.Sprintf("#examples li:nth-child(%d) a", i+1))
		b.seesPart("#certificate", []string{"_violinist", "_sailor", "_sparrow", "_oak"}[i])
		b.sees("#answer > b", answer)
	}

	const premise = `<u>"Rex"</u> & <script>alert(1)</script>`
	b.eval("location.hash = %s", "prove")
	b.sees("#result", "")
	b.do(chromedp.Focus(chromedp.CSS("#premises")))
	b.press("A poodle is sleeping\r" + premise + "\tA dog is sleeping" + kb.Enter)
	b.sees("#answer > b", "yes")
	b.do(chromedp.Reload())
	b.seesPart("#axioms tr", "poodle => dog∀x.(_poodle(x) → _dog(x))hypernym100%wordnet")
	b.seesPart(".reading summary b", "<script>alert(1)</script>")
	b.seesPart(".word", "A|poodle|is|sleeping")
	b.seesPart(".sum", "Nλx._poodle(x)")
	b.seesPart("#proof tr:last-child", "False")
	if file := b.eval(`decodeURIComponent(document.querySelector("[download]").href)`); !strings.HasSuffix(file, ","+b.seesPart("#certificate", "Qed.")) {
		b.Errorf("the download is %s", file)
	}
}
