package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/lacuna/lacuna/internal/server"
	"github.com/lacuna/lacuna/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a real server on loopback, whose requests a test can hold up.
type site struct {
	*httptest.Server
	stop  func()
	holds sync.Map // from a part of a URL to a channel
}

func serve(t *testing.T, opt server.Options) *site {
	opt.Threads = 1
	handler, s := must(server.New(opt)), &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for part, released := range s.holds.Range {
			if strings.Contains(r.URL.String(), part.(string)) {
				<-released.(<-chan struct{})
			}
		}
		handler.ServeHTTP(w, r)
	}))
	s.stop = sync.OnceFunc(func() { s.Close(); handler.Close() })
	t.Cleanup(s.stop)
	return s
}

func (s *site) hold(t *testing.T, part string) (release func()) {
	ctx, release := context.WithCancel(t.Context())
	s.holds.Store(part, ctx.Done())
	return release
}

// browser is a tab of Chromium. It fails the test on any console error, and on any request to another origin.
type browser struct {
	*testing.T
	ctx context.Context
}

// launch takes the pattern of the failed requests that the test provokes, which the browser logs as errors.
func launch(t *testing.T, provoked *regexp.Regexp) browser {
	path, err := exec.LookPath("chromium")
	testenv.Need(t, err, "install chromium")
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WindowSize(1280, 900))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := browser{t, ctx}
	b.do()

	var watchers sync.WaitGroup
	t.Cleanup(watchers.Wait)
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for m, err := range messages {
			if err == nil && (m.Type == chromedp.ConsoleError || m.IsException()) && !provoked.MatchString(m.Text+" "+m.URL) {
				t.Errorf("the console says %v (%s:%d)", m, m.URL, m.Line)
			}
		}
	})
	watchers.Go(func() {
		for event, err := range requests {
			if err == nil && must(url.Parse(event.Request.URL)).Host != must(url.Parse(event.DocumentURL)).Host {
				t.Errorf("the page asks for %s", event.Request.URL)
			}
		}
	})
	return b
}

func (b browser) run(name string, test func(browser)) {
	b.Run(name, func(t *testing.T) {
		b.T = t
		test(b)
	})
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b browser) eval(format string, args ...any) string {
	b.Helper()
	for i, arg := range args {
		args[i] = must(json.Marshal(arg))
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+fmt.Sprintf(format, args...)+")"))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// texts joins with | the text of all that a selector finds.
func (b browser) texts(selector string) string {
	b.Helper()
	return b.eval(`[...document.querySelectorAll(%s)].map(e => e.textContent).join("|")`, selector)
}

// await waits until what a selector finds is as wanted, and checks that none of the names has become an element.
func (b browser) await(selector, description string, wanted func(texts string) bool) string {
	b.Helper()
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		got := b.texts(selector)
		if wanted(got) {
			if b.eval(`document.querySelectorAll(":is(main, dialog, #search) :is(img, script, u)").length`) != "0" {
				b.Fatal("a name became markup")
			}
			return got
		} else if time.Since(start) > 20*time.Second {
			b.Fatalf("%s is %q, not %s; the page reads:\n%s", selector, got, description, b.eval("document.body.innerText"))
		}
	}
}

func (b browser) sees(selector, want string) {
	b.Helper()
	b.await(selector, fmt.Sprintf("%q", want), func(got string) bool { return got == want })
}

func (b browser) seesPart(selector, part string) string {
	b.Helper()
	return b.await(selector, fmt.Sprintf("something with %q", part), func(got string) bool { return got != "" && strings.Contains(got, part) })
}

func (b browser) click(selector string) {
	b.Helper()
	b.seesPart(selector, "")
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// repeat is what a key sends while it is held.
func (b browser) repeat(key string) {
	must(chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, AutoRepeat: new(true)}))
}
