package server_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A browser is a tab in a real Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testbed.Need(t, "chromium")), chromedp.NoSandbox, chromedp.WindowSize(1280, 1000))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), testbed.Patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{T: t, ctx: ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	testbed.Must(b, chromedp.Do(b.ctx, steps...))
}

func (b browser) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	testbed.Must(b, err)
	return value
}

func (b browser) until(condition string) {
	b.Helper()
	testbed.Eventually(b, condition, func() bool { return b.eval(condition) == "true" })
}

func (b browser) sees(selector, text string) {
	b.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (b browser) click(selector chromedp.CSS) {
	b.Helper()
	b.do(chromedp.Click(selector))
}

// TestDashboard is one visit, because starting Chromium takes most of its time.
func TestDashboard(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	s := start(t, redis, server.Options{})
	locked := start(t, redis, server.Options{Token: "open-sesame"})
	b := openBrowser(t)
	file := filepath.Join(t.TempDir(), "levels.txt")
	testbed.Must(t, os.WriteFile(file, []byte("Dear solver,\n"+mixed+strings.Repeat(solvable, 30)), 0o600))
	console := chromedp.Console(b.ctx)

	b.do(chromedp.Navigate(s.url))
	b.sees("main", "No batches yet")
	b.click(".heading .primary")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.click("#send")
	b.sees("main", "Nothing is moving")
	b.sees("main", "Skipped 1 line")
	b.click(".cancel")
	b.sees("h1", "canceled")
	testbed.StartWorker(t, redis)
	b.click(".retry")
	b.sees("h1", "done")
	b.sees("tbody", "unsolvable")

	b.click(".next")
	b.sees("footer", "Jobs 26 to 34 of 34")
	b.click(`[data-moves="3"]`)
	b.sees("footer", "Jobs 3 to 3 of 34")
	b.click(".row-link")
	b.sees("h1", "<b>bend</b>")
	b.sees("#move", "3 / 3") // It plays by itself.
	b.click("#start")
	b.sees("#move", "0 / 3")
	b.click("#forward")
	b.sees("#move", "1 / 3")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.sees("#move", "2 / 3")
	const drawing = `document.querySelector(".stage svg")`
	b.until(drawing + ".animationsPaused()")
	b.until(drawing + ".getCurrentTime() === 2 * " + drawing + ".dataset.stepSeconds")

	b.eval("history.back()")
	b.sees("footer", "Jobs 3 to 3 of 34")
	b.click(".danger")
	b.click("dialog .primary")
	b.sees("main", "No batches yet")
	b.click(".example")
	b.sees("h1", "done")
	b.sees(`[data-status="invalid"] b`, "0")

	s.post(202, "batch=cars", "ooBoAABooooxoooo")
	b.eval(`location.hash = "#/jobs/cars:1"`)
	b.sees("#move", "2 / 2")
	b.sees(".letters button:last-child", "A+2")

	b.eval(`console.log("over")`)
	for message, err := range console {
		testbed.Must(t, err)
		if message.Text == "over" {
			break
		}
		t.Errorf("the console has: %s", message)
	}

	b.do(chromedp.Navigate(locked.url), chromedp.SendKeys(chromedp.CSS("#token"), "wrong"+kb.Enter))
	b.sees("main", "Refused")
	b.do(chromedp.SendKeys(chromedp.CSS("#token"), "open-sesame"+kb.Enter))
	b.sees("tbody", "done")
	b.eval(`location.hash = "#/batches/none"`)
	b.sees("main", "Not found")
}
