package input_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/solver/grid"
	"github.com/puzzleq/puzzleq/tasks"
)

var rewrite = flag.Bool("rewrite", false, "write what is read into testdata, for review")

// A textCase is one case from a file in testdata, whose README gives the form.
type textCase struct {
	header string
	text   string // as written
	want   string

	title     string
	rule      string // the rule that must decide something, if any
	kind      *grid.Kind
	moreKinds []*grid.Kind
}

const (
	caseStart = "=== "
	caseSplit = "----\n"
)

func caseFiles(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return files
}

func loadCases(t testing.TB, file string) []textCase {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []textCase
	for _, block := range strings.Split("\n"+string(data), "\n"+caseStart)[1:] {
		header, body, _ := strings.Cut(block, "\n")
		text, want, ok := strings.Cut(body+"\n", "\n"+caseSplit)
		if !ok {
			t.Fatalf("%s: %q has no %q", file, header, caseSplit)
		}
		c := textCase{header: header, text: text + "\n", want: strings.TrimSpace(want)}
		c.parseHeader(t)
		cases = append(cases, c)
	}
	return cases
}

func (c *textCase) parseHeader(t testing.TB) {
	t.Helper()
	title, options, _ := strings.Cut(c.header, " | ")
	c.title = title
	if rule, ok := strings.CutPrefix(title, "rule: "); ok {
		c.rule, _, _ = strings.Cut(rule, "; ")
	}
	for option := range strings.FieldsSeq(options) {
		switch key, name, _ := strings.Cut(option, "="); key {
		case "kind":
			c.kind = kindNamed(t, name)
		case "with":
			c.moreKinds = append(c.moreKinds, kindNamed(t, name))
		default:
			t.Fatalf("%q has an unknown option", c.header)
		}
	}
}

func kindNamed(t testing.TB, name string) *grid.Kind {
	t.Helper()
	kinds := slices.Concat(solver.Kinds(), carefulKinds, []*grid.Kind{greedy})
	at := slices.IndexFunc(kinds, func(kind *grid.Kind) bool { return kind.Name == name })
	if at < 0 {
		t.Fatalf("there is no kind %q", name)
	}
	return kinds[at]
}

var repetition = regexp.MustCompile(`\$\{(.)\*(\d+)\}`)

// input returns the case's text with its repetitions written out.
func (c *textCase) input() string {
	return repetition.ReplaceAllStringFunc(c.text, func(text string) string {
		match := repetition.FindStringSubmatch(text)
		count, _ := strconv.Atoi(match[2])
		return strings.Repeat(match[1], count)
	})
}

// transcript reads r, and returns a line for each job, warning and error.
func transcript(r io.Reader, opts input.Options) string {
	var lines []string
	opts.Warn = func(warning string) { lines = append(lines, "warning: "+warning) }
	for job, err := range input.Read("f", r, opts) {
		if err != nil {
			lines = append(lines, "error: "+err.Error())
			break
		}
		lines = append(lines, fmt.Sprintf("%d: %s%s", job.Line, describe(&job), describeLabels(&job)))
	}
	return strings.Join(lines, "\n")
}

func describeLabels(job *tasks.Job) string {
	text := ""
	if job.Name != "" {
		text += fmt.Sprintf(" name=%q", job.Name)
	}
	if job.MaxMoves != 0 {
		text += fmt.Sprintf(" max_moves=%d", job.MaxMoves)
	}
	if job.Meta != nil {
		text += fmt.Sprintf(" meta=%s", job.Meta)
	}
	return text
}

func (c *textCase) read(r io.Reader, config input.Config) string {
	config.MoreKinds = slices.Concat(config.MoreKinds, c.moreKinds)
	return transcript(r, input.Options{Kind: c.kind}.With(config))
}

// forEachCase runs a subtest for every case in testdata.
func forEachCase(t *testing.T, test func(*testing.T, *textCase)) {
	t.Helper()
	for _, file := range caseFiles(t) {
		for _, c := range loadCases(t, file) {
			t.Run(filepath.Base(file)+"/"+c.title, func(t *testing.T) { test(t, &c) })
		}
	}
}

func TestCases(t *testing.T) {
	if *rewrite {
		rewriteCases(t)
	}
	t.Parallel()
	forEachCase(t, func(t *testing.T, c *textCase) {
		var decided []string
		trace := func(rule string) { decided = append(decided, rule) }
		got := c.read(strings.NewReader(c.input()), input.Config{Trace: trace})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("reading\n%s(-want +got):\n%s", c.text, diff)
		}
		if c.rule != "" && !slices.Contains(decided, c.rule) {
			t.Errorf("the rule decided nothing; these did: %q", decided)
		}
	})
}

func rewriteCases(t *testing.T) {
	t.Helper()
	for _, file := range caseFiles(t) {
		var blocks []string
		for _, c := range loadCases(t, file) {
			got := c.read(strings.NewReader(c.input()), input.Config{})
			blocks = append(blocks, caseStart+c.header+"\n"+c.text+caseSplit+got+"\n")
		}
		if err := os.WriteFile(file, []byte(strings.Join(blocks, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	t.Parallel()
	hasCase := map[string]bool{}
	for _, file := range caseFiles(t) {
		for _, c := range loadCases(t, file) {
			hasCase[c.rule] = true
		}
	}
	seen := map[string]bool{}
	for _, name := range input.RuleNames() {
		if !hasCase[name] {
			t.Errorf("the rule %q has no case in testdata", name)
		}
		if seen[name] {
			t.Errorf("two rules are named %q", name)
		}
		seen[name] = true
	}
}

// A choppyReader returns a random few bytes at a time.
type choppyReader struct {
	text   io.Reader
	random *rand.Rand
}

func (r choppyReader) Read(p []byte) (int, error) {
	return r.text.Read(p[:min(len(p), 1+r.random.IntN(40))])
}

func TestCasesReadTheSameInEveryConfiguration(t *testing.T) {
	t.Parallel()
	forEachCase(t, func(t *testing.T, c *textCase) {
		text := c.input()
		whole := func() io.Reader { return strings.NewReader(text) }
		choppy := choppyReader{text: whole(), random: rand.New(rand.NewPCG(3, 3))}
		withCRLF := strings.NewReader(strings.ReplaceAll(text, "\n", "\r\n"))
		want := c.read(whole(), input.Config{})
		for name, got := range map[string]string{
			"without the strict reader": c.read(whole(), input.Config{TolerantOnly: true}),
			"byte by byte":              c.read(iotest.OneByteReader(whole()), input.Config{}),
			"in reads of any size":      c.read(choppy, input.Config{}),
			"with CRLF":                 c.read(iotest.OneByteReader(withCRLF), input.Config{}),
		} {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	})
}

func TestMoreKindsChangeNoCase(t *testing.T) {
	t.Parallel()
	forEachCase(t, func(t *testing.T, c *textCase) {
		if c.moreKinds != nil {
			return
		}
		got := c.read(strings.NewReader(c.input()), input.Config{MoreKinds: carefulKinds})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestACarelessFormatChangesNoValidCase(t *testing.T) {
	t.Parallel()
	forEachCase(t, func(t *testing.T, c *textCase) {
		if c.moreKinds != nil || strings.Contains(c.want, "invalid") || strings.Contains(c.want, "error") {
			return
		}
		got := c.read(strings.NewReader(c.input()), input.Config{MoreKinds: []*grid.Kind{greedy}})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestMalformedPuzzlesSpareTheNext(t *testing.T) {
	t.Parallel()
	nextPuzzles := map[string]string{marbleText: marble, rectangleText: rectangle, pacmanJSON: pacman}
	for _, c := range loadCases(t, "testdata/malformed.txt") {
		t.Run(c.title, func(t *testing.T) {
			firstLine, _, _ := strings.Cut(c.want, "\n")
			_, want, _ := strings.Cut(firstLine, ": ")
			for text, next := range nextPuzzles {
				expect(t, c.input()+text, want, next)
			}
		})
	}
}
