//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// The bar appears only once work has lasted a while. These tests make it last by holding back input or workers.

const (
	easyBoard    = "1 4\nP.PX\n" // Its answer is "2 EE".
	invalidBoard = "1 3\nP.G\n"

	noWorkerNote = `puzzleq: nothing is moving: no worker is alive.*\n`
	emptyBar     = `solving ░{20}   0%  0 of 3`
)

// checkScreen checks all of a screen against a regular expression.
func checkScreen(t *testing.T, screen, pattern string) {
	t.Helper()
	if !regexp.MustCompile(`^` + pattern + `$`).MatchString(screen) {
		t.Errorf("the screen is\n%s\nwant it to match %q", screen, pattern)
	}
}

// feedUntilDrawn sends easy boards until the command has drawn a pattern, and returns how many it sent.
func (term *terminal) feedUntilDrawn(pattern string) int {
	term.t.Helper()
	const atOnce = 500
	drawn := regexp.MustCompile(pattern)
	sent := 0
	testbed.Eventually(term.t, "it has drawn "+pattern, func() bool {
		term.send(strings.Repeat(easyBoard, atOnce))
		sent += atOnce
		return drawn.MatchString(term.raw.String())
	})
	return sent
}

func TestSolveClearsItsBarForResults(t *testing.T) {
	t.Parallel()
	term := newUser(t, nowhere(t)).onTerminal("solve", "--format", "judge")
	// The length of a pipe is unknown, so the bar has only a count and a rate.
	sent := term.feedUntilDrawn(`\rsolving [\d,]+  [\d,.]+/s\x1b\[K`)
	term.send(easyBoard)
	term.endInput()
	testbed.SameLines(t, term.leaves(0), strings.Repeat("2 EE\n", sent+1))
}

func TestSolveClearsItsBarForANote(t *testing.T) {
	t.Parallel()
	// The filter holds back all other output, so the bar is on the screen when the note comes.
	term := newUser(t, nowhere(t)).onTerminalOf(200, "solve", "--format", "judge", "--status", "invalid")
	term.feedUntilDrawn(`solving \d`)
	term.send(invalidBoard)
	term.endInput()
	checkScreen(t, term.leaves(1), `puzzleq: job local:\d+ is invalid: stdin:\d+: .*\nINVALID\n`)
}

func TestSubmitClearsItsBarForTheID(t *testing.T) {
	u, _ := setUp(t)
	term := u.onTerminal("submit", "--batch", "b")
	term.feedUntilDrawn(`submitting \d`)
	term.shows(`^submitting [\d,]+  [\d,.]+/s$`)
	term.endInput()
	checkScreen(t, term.leaves(0), `b\npuzzleq: nothing is moving yet: no worker is alive.*\n`)
}

func TestWaitingClearsItsBar(t *testing.T) {
	t.Parallel()
	for command, final := range map[string]string{
		"submit --batch b --wait --format judge boards.txt": `(2 EE\n){3}`,
		"results b --wait --format judge":                   `(2 EE\n){3}`,
		"get b:3 --wait --format judge":                     `2 EE\n`,
		"status b --wait":                                   `batch +b\nstate +done\n[^░]*`,
	} {
		t.Run(strings.Fields(command)[0], func(t *testing.T) {
			u, _ := setUp(t)
			u.write("boards.txt", strings.Repeat(easyBoard, 3))
			u.submit()
			term := u.onTerminal(strings.Fields(command)...)
			term.shows(`^` + noWorkerNote + emptyBar + `$`)
			u.worker()
			checkScreen(t, term.leaves(0), noWorkerNote+final)
		})
	}
}

func TestTheBarShowsTheShareThatIsFinished(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", invalidBoard+strings.Repeat(easyBoard, 3))
	worker := u.worker()
	u.want(1, "submit", "--batch", "b", "--wait", "--max-states", "1", "boards.txt")
	worker.signal(syscall.SIGTERM).exits(0)
	u.want(0, "retry", "b") // The three jobs that failed now wait again.

	u.onTerminal("status", "b", "--wait").shows(`\nsolving █{5}░{15}  25%  1 of 4$`)
}

// No job is finished while these commands run, so any rate that they showed would be that of earlier work.
func TestTheBarDoesNotCountEarlierWork(t *testing.T) {
	u, _ := setUp(t)
	const earlier = 3000
	feeder := u.start("submit", "--batch", "b")
	feeder.send(strings.Repeat(easyBoard, earlier))
	u.worker()
	testbed.Eventually(t, "the jobs are finished", func() bool { return u.status().Finished == earlier })

	results := u.onTerminalTo("results.txt", "results", "b", "--wait")
	resumed := u.onTerminal("submit", "--batch", "b")
	testbed.Eventually(t, "the resumed submit has its bar", func() bool {
		resumed.send(easyBoard)
		return resumed.screen() != ""
	})
	resumed.shows(`^comparing .* of 3,000`)
	results.shows(`^solving .* 3,000 of 3,000`)
	checkScreen(t, results.screen(), `solving █{20} 100%  3,000 of 3,000`)
}

// Each new stage erases the bar and holds it back for a while, so printing must not begin one.
// The hard board keeps the bar going after the first results are printed.
func TestSubmitKeepsItsBarWhileResultsGoToAFile(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", strings.Repeat(easyBoard, 3000)+hardPacman(180, 0.05))
	term := u.onTerminalTo("results.txt", "submit", "--wait", "--max-states", "8000000", "boards.txt")
	term.shows(`\nsolving .* 0 of 3,001$`)
	u.worker()
	term.shows(`3,001 jobs: 3,000 solved`)
	_, sinceFirstBar, _ := strings.Cut(term.raw.String(), " 0 of 3,001")
	if erased := strings.Count(sinceFirstBar, "\r\x1b[K"); erased != 1 {
		t.Errorf("the bar was erased %d times, and not only at the end: %q", erased, sinceFirstBar)
	}
}

func TestAnInterruptClearsTheBar(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", strings.Repeat(easyBoard, 3))
	u.submit()
	submit := u.onTerminal("submit", "--batch", "b", "--wait", "boards.txt")
	status := u.onTerminal("status", "b", "--wait")
	for _, term := range []*terminal{submit, status} {
		term.shows(emptyBar)
		term.signal(syscall.SIGINT)
	}
	checkScreen(t, submit.leaves(130), noWorkerNote+`puzzleq: the batch goes on; .* b\n`)
	checkScreen(t, status.leaves(130), noWorkerNote)
}

// A bar that wrapped could not be erased.
func TestTheBarFitsANarrowTerminal(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", strings.Repeat(easyBoard, 3))
	u.submit()
	term := u.onTerminalOf(20, "results", "b", "--wait", "--format", "judge")
	term.shows(`\nsolving ░{11}$`)
	u.worker()
	checkScreen(t, term.leaves(0), `puzzleq: [^░]*\n(2 EE\n){3}`)
}

func TestNoBarOnAPipeOrADumbTerminal(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", strings.Repeat(easyBoard, 3))
	u.submit()
	piped := u.start("results", "b", "--wait").says("no worker")
	dumb := u.with("TERM=dumb").onTerminal("results", "b", "--wait")
	dumb.shows("no worker")
	// Once a later command has its bar, the other two have waited long enough for theirs.
	u.onTerminal("results", "b", "--wait").shows(emptyBar)

	u.worker()
	piped.exits(0)
	dumb.leaves(0)
	for _, written := range []string{piped.out.String() + piped.err.String(), dumb.raw.String()} {
		if strings.ContainsAny(written, "\x1b░") || !strings.Contains(written, "3 solved") {
			t.Errorf("got %q, want the results in plain text", written)
		}
	}
}

func TestWatchRedrawsABatchInPlace(t *testing.T) {
	u, _ := setUp(t)
	u.write("boards.txt", strings.Repeat(easyBoard, 3))
	u.submit()
	term := u.onTerminal("status", "b", "--watch")
	term.shows(`^batch +b\nstate +running\nstalled +no worker is alive.*\nprogress +░{20}   0%  0 of 3\n`)
	piped := u.start("status", "b", "--watch")
	testbed.Eventually(t, "the pipe has a status", func() bool { return piped.out.String() != "" })

	u.worker()
	screen := term.leaves(0)
	final := u.want(0, "status", "b").out.String()
	testbed.SameLines(t, screen, final)

	// A pipe gets each status after the last.
	printed := piped.exits(0).out.String()
	hasBoth := strings.Contains(printed, "running") && strings.HasSuffix(printed, final)
	if !hasBoth || strings.Contains(printed, "\x1b") {
		t.Errorf("the pipe got %q", printed)
	}
}

func TestWatchRedrawsTheSystemInPlace(t *testing.T) {
	u, _ := setUp(t)
	const nothingYet = `^No batches\.\n\nNo worker is alive\.\n\nBacklog: 0 jobs\n$`
	term := u.onTerminal("status", "--watch")
	term.shows(nothingYet)

	u.write("boards.txt", strings.Repeat(easyBoard, 3))
	u.submit()
	worker := u.worker()
	term.shows(`^BATCH .*\nb +done +3 +3 .*\n\nWORKER .*\n.* 0 of 1 +3 .*\n\nBacklog: 0 jobs\n$`)

	// A shorter text leaves nothing of the longer one.
	u.want(0, "delete", "b")
	worker.signal(syscall.SIGTERM).exits(0)
	term.shows(nothingYet)
	term.signal(syscall.SIGINT).exits(130)
}

func TestColor(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	u.write("in.txt", threeBoards)
	piped := u.want(1, "solve", "in.txt")
	want := piped.out.String() + piped.err.String()

	colored := u.onTerminalOf(200, "solve", "in.txt")
	testbed.SameLines(t, colored.leaves(1), want)
	for _, status := range []string{"\x1b[32msolved\x1b[0m", "\x1b[36munsolvable\x1b[0m", "\x1b[31minvalid\x1b[0m"} {
		if !strings.Contains(colored.raw.String(), status) {
			t.Errorf("the terminal did not get %q", status)
		}
	}

	for name, term := range map[string]*terminal{
		"NO_COLOR":  u.with("NO_COLOR=1").onTerminalOf(200, "solve", "in.txt"),
		"TERM=dumb": u.with("TERM=dumb").onTerminalOf(200, "solve", "in.txt"),
		"JSON":      u.onTerminal("solve", "--json", "in.txt"),
		"CSV":       u.onTerminal("solve", "--format", "csv", "in.txt"),
	} {
		term.leaves(1)
		if raw := term.raw.String(); hasColor(raw) || !strings.Contains(raw, "unsolvable") {
			t.Errorf("%s: got %q, want the results without colour", name, raw)
		}
	}
}

func hasColor(raw string) bool {
	return regexp.MustCompile(`\x1b\[[\d;]*m`).MatchString(raw)
}

func TestABareBoardOnATerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	u.write("in.txt", `{"name":"a","grid":["P.PX"]}`)
	term := u.onTerminal("show", "in.txt", "--path", "", "--play")
	testbed.SameLines(t, term.leaves(0), "local:1  a  pacman\n\nP · P   \n") // A wall is two coloured spaces.
	if raw := term.raw.String(); !hasColor(raw) {
		t.Errorf("got %q, want the board in colour", raw)
	}
}

func TestPlayNeedsAColorTerminal(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	u.write("in.txt", easyBoard)
	strip := u.want(0, "show", "in.txt").out.String()
	testbed.SameLines(t, u.with("NO_COLOR=1").onTerminal("show", "--play", "in.txt").leaves(0), strip)

	// Each frame is drawn over the one before, so only the last stays.
	played := u.onTerminal("show", "--play", "in.txt")
	screen := played.leaves(0)
	if raw := played.raw.String(); !hasColor(raw) || !strings.Contains(raw, "start") {
		t.Errorf("got %q, want the first frame in colour", raw)
	}
	if strings.Contains(screen, "start") || strings.Count(screen, "\n") != strings.Count(strip, "\n") {
		t.Errorf("the screen is\n%s\nwant only the last frame", screen)
	}
}
