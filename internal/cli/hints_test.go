package cli

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestASpentBudgetGetsOneHint(t *testing.T) {
	t.Parallel()
	redis := testbed.AnyRedis(t)
	testbed.StartWorker(t, redis)
	alone := user{T: t}
	withRedis := newUser(t, redis)
	const (
		raise = "raise --max-states"
		retry = "puzzleq retry b --max-states N"
	)
	hard := threeMoves + threeMoves
	for _, test := range []struct {
		user    user
		command string
		code    int
		hint    string
	}{
		{user: alone, command: "solve --max-states 1", code: 1, hint: raise},
		{user: alone, command: "run --max-states 1 --json", code: 1, hint: raise},
		{user: alone, command: "show --max-states 1", code: 1, hint: raise},
		{user: alone, command: "verify - --max-states 1 --run exit", code: 2, hint: raise},
		{user: withRedis, command: "submit --batch b --max-states 1 --wait", code: 1, hint: retry},
		{user: withRedis, command: "results b --format judge", code: 1, hint: retry},
		{user: withRedis, command: "get b:1 b:2", code: 1, hint: retry},
		{user: withRedis, command: "show b:1", code: 1, hint: retry},
	} {
		got := test.user.want(test.code, test.command, hard)
		contains(t, got.stderr, test.hint)
		if strings.Count(got.stdout+got.stderr, "--max-states") != 1 {
			t.Errorf("%s should name --max-states once: %+v", test.command, got)
		}
	}
	if got := alone.want(1, "solve", malformed); got.stderr != "" {
		t.Errorf("an invalid puzzle got the hint %q", got.stderr)
	}
}

func TestStallsGetHints(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	const startWorker = `no worker is alive; start one with "puzzleq worker"`
	contains(t, s.want(0, "submit --batch b", oneMove).stderr, startWorker)
	contains(t, s.want(0, "status b", "").stdout, startWorker)
	contains(t, s.want(0, "status", "").stdout, startWorker)
	contains(t, s.want(3, "results b --wait --timeout 1s", "").stderr, startWorker)

	abandoned := tasks.Batch{ID: "half", State: tasks.StateSubmitting, Stalled: tasks.StalledAbandoned}
	contains(t, batchText(abandoned), "with --batch half")
	contains(t, systemText(system{Batches: []tasks.Batch{abandoned}}), "with --batch half")
}

func TestErrorsGetHints(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	csv := u.want(0, "solve --format csv", oneMove).stdout
	contains(t, u.want(2, "solve", csv).stderr, "--with-puzzles --format jsonl")
	contains(t, u.want(2, "gen marble --size 3x5 --distinct --tries 500", "").stderr, "more --tries")
	for _, command := range []string{"status", "submit", "worker", "serve --listen 127.0.0.1:0"} {
		contains(t, u.want(2, command+" --redis https://127.0.0.1:1", oneMove).stderr, "docs/http.md")
	}
	contains(t, withHint(server.ErrExposed).Error(), "--allow-open")

	s := startSurfaces(t, testbed.StartRedis(t, "--maxmemory-policy", "allkeys-lru").Config())
	contains(t, s.want(2, "submit", oneMove).stderr, "redis.allow_eviction")
	contains(t, s.want(2, "worker", "").stderr, "redis.allow_eviction")

	contains(t, u.want(2, "status --redis redis://"+s.server.Listener.Addr().String(), "").stderr, "docs/http.md")

	refusal := httptest.NewRecorder()
	s.server.Config.Handler.ServeHTTP(refusal, httptest.NewRequest(http.MethodGet, "http://other.example/", nil))
	contains(t, refusal.Body.String(), "add it to server.hosts")
}

// TestLowerLayersNameNoFlagOrCommand reads the string literals of the product's Go files.
func TestLowerLayersNameNoFlagOrCommand(t *testing.T) {
	t.Parallel()
	exempt := []string{"configs", "internal/cli", "internal/e2e", "internal/testbed"}
	mention := mentionOfTheCLI()
	module := os.DirFS("../..")
	literals := 0
	err := fs.WalkDir(module, ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(exempt, name) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(module, name)
		for _, literal := range stringLiterals(source) {
			literals++
			if found := mention.FindString(literal); found != "" {
				t.Errorf("%s names %q; give the cause there, and the advice in hints.go", name, found)
			}
		}
		return err
	})
	testbed.Must(t, err)
	if literals == 0 {
		t.Error("no source was found")
	}
}

// mentionOfTheCLI matches any flag, command or variable.
func mentionOfTheCLI() *regexp.Regexp {
	root := new(app).root()
	names := []string{`PUZZLEQ_\w+`}
	addFlag := func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) }
	root.LocalFlags().VisitAll(addFlag)
	for _, cmd := range root.Commands() {
		names = append(names, "puzzleq "+cmd.Name())
		cmd.LocalFlags().VisitAll(addFlag)
	}
	return regexp.MustCompile("(" + strings.Join(names, "|") + `)\b`)
}

func stringLiterals(source []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var literals []string
	for {
		_, kind, text := s.Scan()
		switch kind {
		case token.STRING:
			literals = append(literals, text)
		case token.EOF:
			return literals
		}
	}
}
