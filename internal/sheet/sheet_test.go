package sheet_test

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/puzzleq/puzzleq/internal/sheet"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/internal/testbed/browser"
	"github.com/puzzleq/puzzleq/tasks"
)

func result(t *testing.T, kind, rows string, outcome tasks.Outcome) tasks.Result {
	t.Helper()
	return tasks.Result{Job: tasks.Job{Puzzle: testbed.Puzzle(t, kind, rows)}, Outcome: outcome}
}

func solved(path string) tasks.Outcome { return tasks.Outcome{Status: tasks.Solved, Path: path} }

// square returns an empty pacman board with that side.
func square(t *testing.T, side int) tasks.Result {
	t.Helper()
	rows := "PP" + strings.Repeat(".", side-2) + strings.Repeat(" "+strings.Repeat(".", side), side-1)
	return result(t, "pacman", rows, tasks.Outcome{Status: tasks.Unsolvable})
}

// A viewer looks at sheets.
type viewer struct{ browser.Tab }

// open shows the sheet of some results, which it numbers.
func (b viewer) open(title string, results ...tasks.Result) {
	b.Helper()
	var s sheet.Sheet
	for i, r := range results {
		r.ID.Number = i + 1
		testbed.Must(b, s.Add(&r))
	}
	var page bytes.Buffer
	testbed.Must(b, s.Write(&page, title))
	file := url.URL{Scheme: "file", Path: filepath.Join(b.TempDir(), "sheet.html")}
	testbed.Must(b, os.WriteFile(file.Path, page.Bytes(), 0o600))
	b.Do(chromedp.Navigate(file.String()))
}

func (b viewer) want(expression, want string) {
	b.Helper()
	if got := b.Eval(expression); got != want {
		b.Errorf("%s:\ngot  %q\nwant %q", expression, got, want)
	}
}

// sees checks the text of each element that a selector finds.
func (b viewer) sees(selector string, texts ...string) {
	b.Helper()
	const textOfEach = `.map(e => e.textContent.trim().replace(/\s+/g, " ")).join("\n")`
	b.want(`[...document.querySelectorAll("`+selector+`")]`+textOfEach, strings.Join(texts, "\n"))
}

func (b viewer) printsOn(pages int) {
	b.Helper()
	for _, paper := range []chromedp.PaperSize{chromedp.PaperA4, chromedp.PaperLetter} {
		pdf := browser.Get(b.Tab, chromedp.PrintToPDF(chromedp.PDFPaper(paper)))
		if got := bytes.Count(pdf, []byte("/Type /Page\n")); got != pages {
			b.Errorf("paper %v: got %d pages, want %d", paper, got, pages)
		}
	}
}

// TestSheet is one visit, because starting Chromium takes most of its time.
func TestSheet(t *testing.T) {
	b := viewer{browser.Open(t)}
	const markup = `</title><img src=x>&amp;"`
	named := result(t, "pacman", "P......PX", solved("EEEEEEE"))
	named.Name = markup + "\u202e"
	overLimit := result(t, "pacman", "P.PX", tasks.Outcome{Status: tasks.OverLimit, Path: "EE"})
	overLimit.MaxMoves = 1
	b.open(markup,
		named,
		overLimit,
		result(t, "rushhour", "ooBo AABo ooox oooo", solved("B+2 A+2")),
		result(t, "marble", "BRO", tasks.Outcome{Status: tasks.Unsolvable}),
		result(t, "marble", "BRO", tasks.Outcome{Status: tasks.Failed, Error: "no budget"}),
		tasks.Result{Outcome: tasks.Outcome{Status: tasks.Invalid, Error: markup}},
	)
	b.sees("title, h1, .no-board", markup, markup, markup)
	b.sees("img, script, link, animate, animateTransform")
	b.sees("figcaption",
		"1 "+markup+`\u202e pacman · 7 moves`,
		"2 pacman · 2 moves, over the limit of 1",
		"3 rushhour · 2 moves",
		"4 marble · no solution",
		"5 marble · solution unknown (failed)",
		"6 invalid",
	)
	b.sees(".solution",
		"1 "+markup+`\u202e 7 moves EEEEE EE`,
		"2 2 moves, over the limit of 1 EE",
		"3 2 moves B+2 A+2",
		"4 no solution",
		"5 solution unknown (failed) no budget",
		"6 invalid "+markup,
	)

	// A picture gives nothing away if it is the same without the solution.
	unsolved := named
	unsolved.Outcome = tasks.Outcome{}
	b.open("alike", named, unsolved)
	b.want(`document.querySelector("svg").isEqualNode(document.querySelectorAll("svg")[1])`, "true")

	// In each of these, the solutions take one page of their own.
	b.open("small", slices.Repeat([]tasks.Result{square(t, 16)}, 24)...)
	b.printsOn(2 + 1)
	b.open("medium", slices.Repeat([]tasks.Result{square(t, 32)}, 8)...)
	b.printsOn(2 + 1)
	large := square(t, 50)
	large.Name = strings.Repeat("W", 1000)
	b.open("large", large, large)
	b.printsOn(2 + 1)
	b.want("document.documentElement.scrollWidth <= innerWidth", "true")
}
