package server_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/internal/testbed/browser"
	"github.com/puzzleq/puzzleq/producer"
)

// These are the steps of TestDashboard that are about boards.

// eachKind has a puzzle of each kind. Some have a name, a move limit or numbers that a copy must keep.
var eachKind = []string{
	`{"kind":"marble","name":"a \"bend\"","grid":["######","#R..##","###.##","#B#.O#","######"],"max_moves":2}`,
	`{"kind":"pacman","grid":["PXP.",".G.."],"meta":{"seed":12345678901234567890}}`,
	`{"kind":"rectangle","grid":["0000","0000","1000"],"height":1,"width":2,"start":[1,1],"finish":[3,3]}`,
	`{"kind":"rushhour","grid":["ooBo","AABo","ooox","oooo"]}`,
	`{"kind":"sokoban","grid":["  ####","###  #","#@ $.#","######"],"max_moves":0}`,
}

// textsOf is JavaScript for the text of each element that a selector finds, with commas between them.
func textsOf(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join()", selector)
}

func seesAll(b browser.Tab, selector string, texts ...string) {
	b.Helper()
	b.Until(fmt.Sprintf("%s === %q", textsOf(selector), strings.Join(texts, ",")))
}

func seeThumbnails(b browser.Tab) {
	s := startWorking(b.T, testbed.AnyRedis(b))
	s.post(202, "batch=b&wait", strings.Join(eachKind, "\n")+"\n"+malformed+strings.Repeat(unsolvable, 20))
	wantQuietConsole := b.WatchConsole()
	b.Do(chromedp.Navigate(s.url + "/#/batches/b"))
	b.Click(`[value="boards"]`)
	b.Until(`document.querySelectorAll(".picture svg").length === 23`)
	equal(b, b.Eval(`[...document.querySelectorAll(".picture svg")].slice(0, 5).map(e => e.ariaLabel).join("; ")`),
		"marble, 5 x 6; pacman, 2 x 4; rectangle, 3 x 4; rushhour, 4 x 4; sokoban, 4 x 6")
	b.Sees(".thumbnails li", `a "bend"3 movesover limit`)
	b.Sees(".thumbnails li:nth-child(6) .picture", "Line 6: the board needs")

	b.Click(".next")
	seesAll(b, ".thumbnails .key", "25", "26")
	equal(b, b.Eval("location.hash"), "#/batches/b?view=boards&after=24")
	b.Click(".thumbnails a")
	b.Sees("h1", "Job 25")
	b.Eval("history.back()")
	seesAll(b, ".thumbnails .key", "25", "26")
	b.Click(".previous")
	b.Sees("footer", "Jobs 1 to 24 of 26")
	wantQuietConsole()

	b.Do(chromedp.Navigate(s.url + "/#/batches/b?view=boards&moves=few"))
	b.Sees(".alerts", "8..14")
}

func seeThumbnailAfterOutage(b browser.Tab) {
	s := start(b.T, testbed.AnyRedis(b), server.Options{})
	s.post(202, "batch=b", solvable)
	b.Do(chromedp.Navigate(s.url + "/#/batches/b"))
	b.Eval(`(window.realFetch = fetch, window.fetch = (url, options) =>
		url.includes("thumbnail") ? Promise.reject(new TypeError()) : realFetch(url, options))`)
	b.Click(`[value="boards"]`)
	b.Sees(".picture", "The server does not answer")
	b.Eval("window.fetch = realFetch")
	b.Until(`document.querySelector(".picture svg") !== null`)
}

func seeHardest(b browser.Tab) {
	redis := testbed.AnyRedis(b)
	s := start(b.T, redis, server.Options{})
	s.post(202, "batch=b", corridors(slices.Repeat([]int{1}, 30)...)+corridors(101, 2, 109))
	b.Do(chromedp.Navigate(s.url + "/#/batches/b"))
	b.Click(`[value="hardest"]`)
	b.Sees(".jobs", "No job that matches has a path")
	testbed.StartWorker(b, redis)
	b.Sees("footer", "The 24 with the most moves, of 33")
	seesAll(b, ".thumbnails li:nth-child(-n+4) .key", "33", "31", "32", "1")
	b.Click(".download")
	equal(b, b.Downloaded("b.jsonl"), s.want(200, "GET /v1/batches/b/hardest?limit=24"))

	equal(b, b.Eval("location.hash"), "#/batches/b?view=hardest")
	b.Eval("history.back()")
	b.Sees("tbody", "solved")
	b.Do(chromedp.Navigate(s.url + "/#/batches/b?view=hardest&moves=2..101"))
	seesAll(b, ".thumbnails .key", "31", "32")
}

// A solvedPuzzle is all of a result that follows from its puzzle.
type solvedPuzzle struct {
	Kind, Name, Status, Path string
	Grid                     []string
	Height, Width            int
	Start, Finish            []int
	MaxMoves                 *int `json:"max_moves"`
}

func copyAndDownload(b browser.Tab) {
	redis := testbed.AnyRedis(b)
	testbed.StartWorker(b, redis)
	s := start(b.T, redis, server.Options{Hosts: []string{browser.PlainHost}})
	s.post(202, "batch=b&wait", strings.Join(eachKind, "\n"))

	// copyBoard returns what the button has put on the clipboard, having checked that it is the job's puzzle.
	copyBoard := func(url string, number int) string {
		id := fmt.Sprintf("b:%d", number)
		b.Do(chromedp.Navigate(url + "/#/jobs/" + id))
		b.Sees(".facts", id)
		b.Click(".copy")
		b.Sees("footer", "Copied")
		text := paste(b)
		// A call reads its body as the solve command reads a file.
		again := s.check(200, s.request("POST /v1/solve?with_puzzles", strings.NewReader(text)))
		stored := s.want(200, "GET /v1/jobs/"+id+"?with_puzzles")
		equal(b, decode[solvedPuzzle](b, again.body), decode[solvedPuzzle](b, stored))
		equal(b, again.header.Get("Puzzleq-Warning"), "")
		equal(b, strings.Contains(text, `"path"`), false)
		return text
	}
	for i := range eachKind {
		copied := copyBoard(s.url, i+1)
		b.Click(".download")
		equal(b, b.Downloaded(fmt.Sprintf("b-%d.json", i+1)), copied)
	}

	copyBoard(strings.Replace(s.url, "127.0.0.1", browser.PlainHost, 1), 2)
	equal(b, b.Eval("navigator.clipboard"), "undefined")
	b.Sees(".facts", `{"seed":12345678901234567890}`)
}

// paste returns the text on the clipboard.
func paste(b browser.Tab) string {
	b.Helper()
	b.Eval(`document.querySelector("main").appendChild(document.createElement("textarea")).focus()`)
	b.Do(chromedp.KeyEvent("v", chromedp.KeyModifiers(kb.ModifierCtrl)))
	b.Until(`document.activeElement.value.length > 1`)
	return b.Eval("document.activeElement.value")
}

func stepAlongTrail(b browser.Tab) {
	s := startWorking(b.T, testbed.AnyRedis(b))
	s.post(202, "batch=b&wait", eachKind[1]) // A pacman goes right, and then across the edge.
	b.Do(chromedp.Navigate(s.url + "/#/jobs/b:1"))

	// Chromium tells which points of the first row are on a dash. A cell is 10 wide, and the trail starts at 20.
	const drawnPoints = `[28, 33, -3].filter(x =>
		[...document.querySelectorAll(".stage [stroke-dasharray]")].some(e => e.isPointInStroke(new DOMPoint(x, 0))))`
	b.Click("#start")
	b.Until(drawnPoints + `.join() === ""`)
	b.Click("#forward")
	b.Until(drawnPoints + `.join() === "28"`)
	b.Click("#end")
	b.Until(drawnPoints + `.join() === "28,33,-3"`)
	b.Click("#back")
	b.Until(drawnPoints + `.join() === "28"`)
}

func seeUnknownKind(b browser.Tab) {
	redis := testbed.AnyRedis(b)
	jobs := testbed.Jobs(b, "marble", 6, 2)
	newKind := *jobs[0].Puzzle.Kind
	newKind.Name = "pinball"
	jobs[0].Puzzle.Kind = &newKind
	_, err := testbed.Connect(b, redis).Submit(b.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: "b"})
	testbed.Must(b, err)

	b.Do(chromedp.Navigate(start(b.T, redis, server.Options{}).url + "/#/batches/b?view=boards"))
	b.Sees(".picture", `unknown kind "pinball"`)
	b.Until(`document.querySelectorAll(".picture svg").length === 1`)
	b.Click(".thumbnails a")
	b.Sees(".facts", "pinball")
	b.Sees(".empty", `unknown kind "pinball"`)
	seesAll(b, ".copy")
}
