package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/internal/testbed/browser"
	"github.com/puzzleq/puzzleq/tasks"
)

// TestDashboard has one Chromium for all its steps. Each step has a Redis and a server of its own.
func TestDashboard(t *testing.T) {
	t.Parallel()
	b := browser.Open(t)
	b.Step("a batch from submit to delete", followBatch)
	b.Step("token", enterToken)
	b.Step("thumbnails", seeThumbnails)
	b.Step("a thumbnail after an outage", seeThumbnailAfterOutage)
	b.Step("hardest", seeHardest)
	b.Step("copy and download", copyAndDownload)
	b.Step("trail", stepAlongTrail)
	b.Step("unknown kind", seeUnknownKind)
	b.Step("list of batches", filterBatches)
	b.Step("phone", lookOnPhone)
}

func followBatch(b browser.Tab) {
	redis := testbed.AnyRedis(b)
	s := start(b.T, redis, server.Options{})
	file := filepath.Join(b.TempDir(), "levels.txt")
	testbed.Must(b, os.WriteFile(file, []byte("Dear solver,\n"+mixed+strings.Repeat(solvable, 30)), 0o600))
	wantQuietConsole := b.WatchConsole()

	b.Do(chromedp.Navigate(s.url))
	b.Sees("main", "No batches yet")
	b.Click(".heading .primary")
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.Click("#send")
	b.Sees("main", "Nothing is moving")
	b.Sees("main", "Skipped 1 line")
	b.Click(".cancel")
	b.Sees("h1", "canceled")
	testbed.StartWorker(b, redis)
	b.Click(".retry")
	b.Sees("h1", "done")
	b.Sees("tbody", "unsolvable")

	b.Click(".next")
	b.Sees("footer", "Jobs 25 to 34 of 34")
	b.Click(`[data-moves="3"]`)
	b.Sees("footer", "Jobs 3 to 3 of 34")
	b.Click(".row-link")
	b.Sees("h1", "<b>bend</b>")
	b.Sees("#move", "3 / 3") // It plays by itself.
	b.Click("#start")
	b.Sees("#move", "0 / 3")
	b.Click("#forward")
	b.Sees("#move", "1 / 3")
	b.Do(chromedp.KeyEvent(kb.ArrowRight))
	b.Sees("#move", "2 / 3")
	const drawing = `document.querySelector(".stage svg")`
	b.Until(drawing + ".animationsPaused()")
	b.Until(drawing + ".getCurrentTime() === 2 * " + drawing + ".dataset.stepSeconds")

	b.Eval("history.back()")
	b.Sees("footer", "Jobs 3 to 3 of 34")
	b.Click(".danger")
	b.Click("dialog .primary")
	b.Sees("main", "No batches yet")
	b.Click(".example")
	b.Sees("h1", "done")
	b.Sees(`[data-status="invalid"] b`, "0")

	s.post(202, "batch=cars", "ooBoAABooooxoooo")
	b.Eval(`location.hash = "#/jobs/cars:1"`)
	b.Sees("#move", "2 / 2")
	b.Sees(".letters button:last-child", "A+2")

	workers := decode[tasks.Overview](b, s.want(200, "GET /v1/workers")).Workers
	b.Click(".brand")
	b.Sees(".workers b", workers[0].ID) // The status command names it so too.
	wantQuietConsole()
}

func enterToken(b browser.Tab) {
	redis := testbed.AnyRedis(b)
	start(b.T, redis, server.Options{}).post(202, "batch=secret", solvable)
	locked := start(b.T, redis, server.Options{Token: "open-sesame"})
	b.Do(chromedp.Navigate(locked.url), chromedp.SendKeys(chromedp.CSS("#token"), "wrong"+kb.Enter))
	b.Sees("main", "Refused")
	b.Do(chromedp.SendKeys(chromedp.CSS("#token"), "open-sesame"+kb.Enter))
	b.Sees("tbody", "secret")
	b.Eval(`location.hash = "#/batches/secret?view=boards"`)
	b.Until(`document.querySelector(".picture svg") !== null`)
	b.Eval(`location.hash = "#/batches/none"`)
	b.Sees("main", "Not found")
}
