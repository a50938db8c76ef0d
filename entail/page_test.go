package entail_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lacuna/lacuna/entail"
	"github.com/lacuna/lacuna/internal/testenv"
)

func TestThePageInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	testenv.Need(t, err, "install chromium")
	problem := entail.NewProblem("A poodle with a <b>red</b> collar is sleeping in the kitchen", "A dog is sleeping")
	problem.ID = "<img src=x>"
	var page entail.Page
	page.Add(proverWith(t, entail.Options{}).Prove(problem))
	page.Add(proverWith(t, entail.Options{}).Prove(entail.NewProblem("A poodle is sleeping", "A dog is sleeping")))
	path := filepath.Join(t.TempDir(), "page.html")
	if err := page.Save(path); err != nil {
		t.Fatal(err)
	}

	ctx, stop := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser), chromedp.NoSandbox)...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	type sight struct {
		Title                             string
		Foreign, Nodes, Misplaced, Proved int
	}
	const look = `(() => {
		const all = query => [...document.querySelectorAll(query)], box = e => e.getBoundingClientRect()
		const under = (part, result) => box(part).bottom <= box(result).top + 1 && box(part).left >= box(result).left - 1 && box(part).right <= box(result).right + 1
		return {
			Title: document.querySelector("summary b").textContent,
			Foreign: all("img, h2 b").length,
			Nodes: all(".result code").filter(e => box(e).width > 50 && e.scrollWidth <= e.clientWidth + 1).length,
			Misplaced: all(".node").filter(node => !under(node.firstElementChild, node.lastElementChild)).length,
			Proved: all("ol li").length,
		}
	})()`
	if err := chromedp.Do(ctx, chromedp.Navigate("file://"+path)); err != nil {
		t.Fatal(err)
	}
	seen := must(chromedp.Run(ctx, chromedp.Evaluate[sight](look)))
	if seen.Title != "Problem <img src=x>" || seen.Foreign != 0 || seen.Nodes < 30 || seen.Misplaced != 0 || seen.Proved < 5 {
		t.Errorf("%+v", seen)
	}
}
