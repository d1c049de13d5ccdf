// Package browser drives a real Chromium for tests. It is apart from package testbed so that
// only the tests of pages link chromedp.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// PlainHost is a name for 127.0.0.1 that Chromium does not trust, as it would not another machine's without TLS.
const PlainHost = "puzzleq.test"

// A Tab is a page in Chromium. Its methods end the test on an error.
type Tab struct {
	*testing.T
	ctx       context.Context
	downloads string // a folder
}

// Open starts a Chromium that ends with the test, or skips the test if none is installed.
func Open(t *testing.T) Tab {
	t.Helper()
	home := t.TempDir()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testbed.Need(t, "chromium")),
		chromedp.NoSandbox,
		chromedp.WindowSize(1280, 1000),
		chromedp.Env("HOME="+home, "XDG_CONFIG_HOME="+home),
		chromedp.Flag("host-resolver-rules", "MAP "+PlainHost+" 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
	})
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	testbed.Must(t, chromedp.Do(ctx)) // Chromium lives as long as the context of the first call.
	return Tab{T: t, ctx: ctx, downloads: filepath.Join(home, "Downloads")}
}

// Step runs a subtest in the same tab, since starting Chromium takes longer than most tests.
func (b Tab) Step(name string, test func(Tab)) {
	b.Run(name, func(t *testing.T) {
		step := Tab{T: t, ctx: b.ctx, downloads: b.downloads}
		defer step.logPageIfFailed()
		test(step)
	})
}

func (b Tab) logPageIfFailed() {
	if b.Failed() {
		b.Logf("%s shows:\n%s", b.Eval("location"), b.Eval("document.body.innerText"))
	}
}

// Get returns the result of an action.
func Get[T any](b Tab, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, testbed.Patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	testbed.Must(b, err)
	return value
}

// Do runs actions in order.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	Get(b, chromedp.Steps(steps...))
}

// Eval returns the value of some JavaScript as a string.
func (b Tab) Eval(expression string) string {
	b.Helper()
	return Get(b, chromedp.Evaluate[string]("String("+expression+")"))
}

// Until waits until some JavaScript is true.
func (b Tab) Until(condition string) {
	b.Helper()
	testbed.Eventually(b, condition, func() bool { return b.Eval(condition) == "true" })
}

// Sees waits until the first element that a selector finds holds some text.
func (b Tab) Sees(selector, text string) {
	b.Helper()
	b.Until(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

// Click waits for an element, and clicks it.
func (b Tab) Click(selector chromedp.CSS) {
	b.Helper()
	b.Do(chromedp.Click(selector))
}

// Downloaded waits for a download, and returns its text.
func (b Tab) Downloaded(name string) string {
	b.Helper()
	var content []byte
	testbed.Eventually(b, name+" is downloaded", func() bool {
		content, _ = os.ReadFile(filepath.Join(b.downloads, name)) // It is missing or empty until it is whole.
		return len(content) > 0
	})
	return string(content)
}

// WatchConsole returns a function that fails the test if the console has had any message meanwhile.
func (b Tab) WatchConsole() (wantNone func()) {
	messages := chromedp.Console(b.ctx)
	return func() {
		b.Helper()
		b.Eval(`console.log("over")`)
		for message, err := range messages {
			testbed.Must(b, err)
			if message.Text == "over" {
				return
			}
			b.Errorf("the console has: %s", message)
		}
	}
}
