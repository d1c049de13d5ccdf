package server_test

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/internal/testbed/browser"
)

// These are the steps of TestDashboard that are about its tables.

func filterBatches(b browser.Tab) {
	s := start(b.T, testbed.AnyRedis(b), server.Options{})
	s.post(202, "batch=old", solvable)
	for n := 1; n <= 21; n++ {
		s.post(202, fmt.Sprintf("batch=c%02d", n), solvable)
		s.want(200, fmt.Sprintf("POST /v1/batches/c%02d/cancel", n))
	}
	s.post(202, "batch=new", solvable)

	b.Do(chromedp.Navigate(s.url))
	seesAll(b, "tr:nth-child(-n+3) .row-link", "new", "old", "c21")
	b.Click(".older")
	seesAll(b, ".row-link", "c02", "c01", "old")

	b.Click(`[value="submitting,running"]`)
	seesAll(b, ".row-link", "new", "old")
	b.Click(`[value="done"]`)
	b.Sees(".batches", "No such batches")
	b.Click(`[value="canceled"]`)
	seesAll(b, "tr:first-child .row-link", "c21")
	b.Click(".older")
	seesAll(b, ".row-link", "c01")
	equal(b, b.Eval("location.hash"), "#/?state=canceled&after=c02")
	b.Eval("history.go(-3)")
	seesAll(b, ".row-link", "new", "old")
	seesAll(b, `[aria-pressed="true"]`, "Unfinished")

	// The list starts again if the batch that a page follows is gone.
	b.Do(chromedp.Navigate(s.url + "/#/?state=canceled&after=gone"))
	seesAll(b, "tr:first-child .row-link", "c21")
	equal(b, b.Eval("location.hash"), "#/?state=canceled")

	for n := 1; n <= 19; n++ {
		s.want(200, fmt.Sprintf("POST /v1/batches/c%02d/retry", n))
	}
	b.Click(`[value=""]`)
	b.Click(".unfinished")
	seesAll(b, `[aria-pressed="true"]`, "Unfinished")

	// An upload that broke off is newer, but comes after the running batches.
	zipped := zip(b.T, manyBoards)
	s.post(400, "batch=broken", zipped[:len(zipped)-4])
	b.Click(`[value=""]`)
	seesAll(b, "tr:first-child .row-link, tr:nth-child(21) .row-link", "new", "broken")
	b.Click(`[value="running"]`)
	seesAll(b, "tr:nth-child(-n+2) .row-link", "new", "c19")
}

// showsEnd is JavaScript that tells whether the last character of an element can be seen on the screen.
func showsEnd(selector string) string {
	return fmt.Sprintf(`((element) => {
		const range = new Range();
		range.setStart(element.lastChild, element.lastChild.length - 1);
		range.setEnd(element.lastChild, element.lastChild.length);
		const end = range.getBoundingClientRect();
		const cell = element.closest("td").getBoundingClientRect();
		return end.width > 0 && end.left >= cell.left && end.right <= Math.min(cell.right + 1, innerWidth);
	})(document.querySelector(%q))`, selector)
}

func lookOnPhone(b browser.Tab) {
	s := startWorking(b.T, testbed.AnyRedis(b))
	source := strings.Repeat("folder/", 20) + "levels.txt"
	s.post(202, "batch=b&wait&source="+source, corridors(20)+malformed+strings.Join(eachKind, "\n"))
	b.Do(chromedp.EmulateViewport(320, 800), chromedp.Navigate(s.url+"/#/batches/b"))
	defer b.Do(chromedp.EmulateReset())

	b.Sees("tbody", "20 moves")
	b.Sees("tbody tr:nth-child(2) .grow", "line 2: the board needs")
	for _, selector := range []string{".source bdi", "td.grow code", "tbody tr:nth-child(2) .grow"} {
		if b.Eval(showsEnd(selector)) != "true" {
			b.Errorf("the end of %s is hidden", selector)
		}
	}

	for page, selector := range map[string]string{
		"":                       ".batches table",
		"submit":                 "#send",
		"batches/b":              ".jobs table",
		"batches/b?view=hardest": ".picture svg",
		"jobs/b:1":               ".stage",
		"jobs/b:2":               ".empty",
	} {
		b.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(s.url+"/#/"+page))
		b.Do(chromedp.WaitVisible(chromedp.CSS(selector)))
		const overflowing = `[...document.querySelectorAll("html, .scroll, .card > header, button")]
			.filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName).join()`
		if elements := b.Eval(overflowing); elements != "" {
			b.Errorf("on the page #/%s, these are narrower than their content: %s", page, elements)
		}
	}
}
