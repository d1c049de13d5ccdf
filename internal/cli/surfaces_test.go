package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// The tests in this file hold the command line and HTTP together.

// A pair is a command and the route that does the same.
type pair struct {
	command, route string
	// These are the options of one surface alone, each with the reason.
	onlyFlags, onlyParams map[string]string
}

const (
	waitHasTimeout = "over HTTP, wait itself takes the timeout"
	replyIsStatus  = "an upload is answered with its status, and the results have a route of their own"
	forFiles       = "it is for files, and the route draws a stored job"
	fileHasName    = "a file has a name already"
)

var pairs = []pair{
	{
		command: "submit", route: "POST /v1/batches",
		onlyFlags: map[string]string{
			"timeout": waitHasTimeout,
			"format":  replyIsStatus, "with-puzzles": replyIsStatus, "status": replyIsStatus, "moves": replyIsStatus,
		},
		onlyParams: map[string]string{"source": fileHasName},
	},
	{
		command: "status b", route: "GET /v1/batches/b",
		onlyFlags: map[string]string{
			"timeout": waitHasTimeout, "watch": "it is the route of events",
			"state": "it is for the list", "limit": "likewise",
		},
	},
	{
		command: "status", route: "GET /v1/batches",
		onlyFlags:  map[string]string{"wait": "it needs a batch", "watch": "a client polls", "timeout": "likewise"},
		onlyParams: map[string]string{"after": "the command has no pages"},
	},
	{
		command: "results b", route: "GET /v1/batches/b/results",
		onlyFlags: map[string]string{"timeout": waitHasTimeout},
	},
	{
		command: "get b:3", route: "GET /v1/jobs/b:3",
		onlyFlags: map[string]string{"timeout": waitHasTimeout},
	},
	{
		command: "show b:3", route: "GET /v1/jobs/b:3/drawing",
		onlyFlags: map[string]string{
			"timeout": waitHasTimeout,
			"kind":    forFiles, "only": forFiles, "max-states": forFiles, "strict": forFiles,
			"svg": "the route always draws SVG", "sheet": "likewise", "play": "it needs a terminal",
		},
	},
	{command: "solve", route: "POST /v1/solve", onlyParams: map[string]string{"source": fileHasName}},
	{
		command: "verify --inline", route: "POST /v1/verify",
		onlyFlags: withNotInline(map[string]string{
			"inline": "the route is always inline", "format": "both write only JSON Lines",
		}),
		onlyParams: map[string]string{"source": fileHasName},
	},
	{command: "cancel b", route: "POST /v1/batches/b/cancel"},
	{command: "retry b", route: "POST /v1/batches/b/retry"},
	{command: "delete absent", route: "DELETE /v1/batches/absent"},
}

func withNotInline(exceptions map[string]string) map[string]string {
	for _, name := range notInline {
		exceptions[name] = "it cannot go with --inline"
	}
	return exceptions
}

type samples struct{ good, bad []string }

var switchSamples = samples{good: []string{"true", "false", "1", "0", "TRUE", ""}, bad: []string{"perhaps"}}

// values has samples for every option that the surfaces share.
var values = map[string]samples{
	"after":            {good: []string{"0", "99"}, bad: []string{"-1", "", "b"}},
	"batch":            {good: []string{"a.B_c-1"}, bad: []string{"", "a/b", "-a"}},
	"count-paths":      switchSamples,
	"format":           {good: []string{"text", "jsonl", "json", "CSV", "judge"}, bad: []string{"", "xml"}},
	"ignore-not-found": switchSamples,
	"kind":             {good: []string{"marble"}, bad: []string{"chess"}},
	"limit":            {good: []string{"1"}, bad: []string{"0", ""}},
	"max-moves":        {good: []string{"0", "12"}, bad: []string{"-1", "", "2.5"}},
	"max-states":       {good: []string{"1", "1000"}, bad: []string{"0", "", "1e6"}},
	"moves":            {good: []string{"8", "8..", "..8", "1..8", ""}, bad: []string{"9..1", "few"}},
	"no-keys":          switchSamples,
	"partial":          switchSamples,
	"path":             {good: []string{"", "RD", "rd"}},
	"priority":         {good: []string{"high", "normal", "low"}, bad: []string{"", "urgent"}},
	"problem":          {good: []string{"13459", "13460"}, bad: []string{"", "1", "marble"}},
	"require-path":     switchSamples,
	"retention":        {good: []string{"7d", "1.5d", "48h", "1s"}, bad: []string{"", "30", "10ms", "-1d", "d"}},
	"state":            {good: []string{"done", "submitting,running,canceled"}, bad: []string{"solved", "done,x", ""}},
	"status":           {good: []string{"solved", "failed,invalid", ""}, bad: []string{"ok"}},
	// These come without a problem, which strict needs.
	"strict":       {good: []string{"false", "0"}, bad: []string{"true", "", "perhaps"}},
	"wait":         switchSamples,
	"with-puzzles": switchSamples,
}

// surfaces are a user and a server that share a Redis.
type surfaces struct {
	user
	client *producer.Client
	server *httptest.Server
}

func startSurfaces(t *testing.T, redis tasks.Redis) surfaces {
	t.Helper()
	client := testbed.Connect(t, redis)
	opts := server.Options{Logger: slog.New(slog.DiscardHandler), AddHint: withSettingHint}
	handler := server.New(server.ConnectedTo(client), opts)
	s := surfaces{user: newUser(t, redis), client: client, server: httptest.NewServer(handler)}
	t.Cleanup(s.server.Close)
	return s
}

// startWithBatch adds a worker, and the finished batch b.
func startWithBatch(t *testing.T) surfaces {
	t.Helper()
	redis := testbed.AnyRedis(t)
	testbed.StartWorker(t, redis)
	s := startSurfaces(t, redis)
	s.want(1, "submit --batch b --wait", mixed)
	return s
}

// A reply has the status 0 if the request failed, and then the error as its body.
type reply struct {
	status int
	body   string
}

// request takes a line such as "GET /path".
func (s surfaces) request(line string, body io.Reader) reply {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(s.Context(), method, s.server.URL+path, body)
	if err != nil {
		return reply{body: err.Error()}
	}
	got, err := s.server.Client().Do(r)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{status: got.StatusCode, body: string(text)}
}

// flagsOf returns the names of a command's own flags.
func (s surfaces) flagsOf(command string) []string {
	s.Helper()
	cmd, _, err := new(app).root().Find(strings.Fields(command))
	testbed.Must(s, err)
	var names []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// paramsOf returns the names of a route's parameters, spelled as flags. The refusal of an unknown one lists them.
func (s surfaces) paramsOf(route string) []string {
	s.Helper()
	var refusal struct{ Detail string }
	testbed.Must(s, json.Unmarshal([]byte(s.request(route+"?unheard", nil).body), &refusal))
	_, list, found := strings.Cut(refusal.Detail, "this route takes ")
	if !found {
		s.Fatalf("%s: %q lists no parameters", route, refusal.Detail)
	}
	if list == "none" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(list, "_", "-"), ", ")
}

// without returns the sorted names that are not exceptions. Every exception must be among the names.
func without(t *testing.T, names []string, exceptions map[string]string) []string {
	t.Helper()
	for name := range maps.Keys(exceptions) {
		if !slices.Contains(names, name) {
			t.Errorf("the exception %s is not among %v", name, names)
		}
	}
	rest := slices.DeleteFunc(names, func(name string) bool { return exceptions[name] != "" })
	return slices.Sorted(slices.Values(rest))
}

func TestSurfacesTakeTheSameOptionsAndValues(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	for _, p := range pairs {
		flags := without(t, s.flagsOf(p.command), p.onlyFlags)
		params := without(t, s.paramsOf(p.route), p.onlyParams)
		if !slices.Equal(flags, params) {
			t.Errorf("%s has %v, but %s has %v", p.command, flags, p.route, params)
		}
		for _, name := range flags {
			sample, ok := values[name]
			if !ok {
				t.Errorf("there are no sample values for %s", name)
			}
			s.checkValues(p, spelling{flag: name, param: name}, sample)
		}
		if p.onlyFlags["timeout"] == waitHasTimeout {
			timeouts := samples{good: []string{"30s", "30", "0.01d", "0"}, bad: []string{"-1s", "soon", "1.5"}}
			s.checkValues(p, spelling{flag: "timeout", param: "wait"}, timeouts)
		}
	}
}

// A spelling is the names of one option on the two surfaces.
type spelling struct{ flag, param string }

func (s surfaces) checkValues(p pair, option spelling, sample samples) {
	s.Helper()
	for _, value := range slices.Concat(sample.good, sample.bad) {
		isBad := slices.Contains(sample.bad, value)

		command := fmt.Sprintf("%s --%s=%s", p.command, option.flag, value)
		ran := s.run(command, strings.NewReader(oneMove))
		flagRefused := ran.code == int(exitError) && strings.Contains(ran.stderr, "--"+option.flag)
		if flagRefused != isBad {
			s.Errorf("%s: refused is %t, want %t: %s", command, flagRefused, isBad, ran.stderr)
		}

		line := fmt.Sprintf("%s?%s=%s", p.route, option.param, url.QueryEscape(value))
		got := s.request(line, strings.NewReader(oneMove))
		paramRefused := got.status == http.StatusBadRequest
		if paramRefused != isBad {
			s.Errorf("%s: refused is %t, want %t: %s", line, paramRefused, isBad, got.body)
		}
	}
}

// asFlags turns a query such as "a=1&b" into " --a=1 --b".
func asFlags(query string) string {
	var flags strings.Builder
	for option := range strings.FieldsSeq(strings.ReplaceAll(query, "&", " ")) {
		flags.WriteString(" --" + option)
	}
	return flags.String()
}

func TestSurfacesGiveTheSameBytes(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	// Each of these names or implies a format, since the default is text on one surface and JSON Lines on the other.
	forJobs := []string{
		"format=jsonl", "format=csv", "format=text", "format=judge", "format=jsonl&wait",
		"with-puzzles", "with-puzzles&format=csv", "with-puzzles&format=judge",
		"problem=13459", "problem=11451", "problem=13460&with-puzzles", "problem=15653&format=jsonl",
		"max-moves=2&format=jsonl", "max-moves=0&with-puzzles", "max-moves=2&problem=13460",
	}
	forResults := append([]string{
		"format=csv&status=solved,invalid", "format=jsonl&moves=2..", "format=jsonl&max-moves=1&status=over_limit",
		"format=jsonl&after=2", "format=jsonl&limit=2", "format=jsonl&after=1&limit=1&status=solved",
	}, forJobs...)
	for _, test := range []struct {
		command, route string
		queries        []string
	}{
		{command: "results b", route: "GET /v1/batches/b/results", queries: forResults},
		{command: "get b:3", route: "GET /v1/jobs/b:3", queries: forJobs},
		{command: "get b:5", route: "GET /v1/jobs/b:5", queries: forJobs},
		{
			command: "show b:3 --svg -", route: "GET /v1/jobs/b:3/drawing",
			queries: []string{"", "wait", "path=rd", "problem=13459&max-moves=1"},
		},
		{command: "status b --json", route: "GET /v1/batches/b", queries: []string{"", "wait"}},
		{command: "cancel b --json", route: "POST /v1/batches/b/cancel", queries: []string{""}},
		{command: "retry b --json", route: "POST /v1/batches/b/retry", queries: []string{"", "max-states=99"}},
	} {
		for _, query := range test.queries {
			printed := s.run(test.command+asFlags(query), nil).stdout
			got := s.request(test.route+"?"+query, nil)
			if printed == "" || printed != got.body {
				t.Errorf("%s with %q printed\n%s\nbut HTTP gave\n%s", test.command, query, printed, got.body)
			}
		}
	}
}

func TestSurfacesSolveAlike(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	const oneMarbleShort = `{"grid":["#####","#R.O#","#####"]}` + "\n"
	for _, query := range []string{
		"format=jsonl", "format=csv&count-paths", "format=text", "problem=13459", "with-puzzles&max-moves=2",
		"format=jsonl&max-states=2", "format=csv&status=solved&moves=2..", "format=csv&moves=99",
		"format=jsonl&kind=pacman",
	} {
		printed := s.run("solve"+asFlags(query), strings.NewReader(mixed+oneMarbleShort)).stdout
		got := s.request("POST /v1/solve?source=stdin&"+query, strings.NewReader(mixed+oneMarbleShort))
		if printed == "" || printed != got.body {
			t.Errorf("solve with %q printed\n%s\nbut HTTP gave\n%s", query, printed, got.body)
		}
	}
}

func TestSurfacesVerifyAlike(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	results := s.run("solve --with-puzzles", strings.NewReader(mixed)).stdout
	lines := results + "junk\n" + `{"moves":3,"model":"m",` + threeMoves[1:]
	var seen []string
	for _, query := range []string{"", "require-path", "max-moves=2", "kind=pacman", "problem=13460&strict"} {
		printed := s.run("verify --inline"+asFlags(query), strings.NewReader(lines)).stdout
		got := s.request("POST /v1/verify?source=stdin&"+query, strings.NewReader(lines))
		if printed == "" || printed != got.body {
			t.Errorf("verify with %q printed\n%s\nbut HTTP gave\n%s", query, printed, got.body)
		}
		if slices.Contains(seen, printed) {
			t.Errorf("%q had no effect", query)
		}
		seen = append(seen, printed)
	}
}

func TestSurfacesStoreTheSameBatch(t *testing.T) {
	t.Parallel()
	s := startWithBatch(t)
	file := s.write(mixed)
	type stored struct {
		Priority  tasks.Priority
		MaxStates int
		Retention time.Duration
		Results   string
	}
	takeBatch := func() stored {
		batch, err := s.client.Wait(t.Context(), "new")
		testbed.Must(t, err)
		results, err := testbed.Lines(s.client.Results(t.Context(), "new", producer.Query{}))
		testbed.Must(t, err)
		testbed.Must(t, s.client.Delete(t.Context(), "new"))
		retention := batch.ExpiresAt.Sub(batch.EndedAt)
		return stored{Priority: batch.Priority, MaxStates: batch.MaxStates, Retention: retention, Results: results}
	}
	var seen []stored
	for _, query := range []string{
		"", "retention=2d", "priority=low", "max-states=2", "max-moves=1", "kind=pacman", "problem=13460&max-moves=2",
	} {
		s.run("submit --batch new "+file+asFlags(query), nil)
		fromCommand := takeBatch()
		s.request("POST /v1/batches?batch=new&source="+url.QueryEscape(file)+"&"+query, strings.NewReader(mixed))
		if diff := cmp.Diff(fromCommand, takeBatch()); diff != "" {
			t.Errorf("%q: -command +HTTP:\n%s", query, diff)
		}
		if slices.Contains(seen, fromCommand) {
			t.Errorf("%q had no effect", query)
		}
		seen = append(seen, fromCommand)
	}
}

func TestSurfacesAgreeOnAPartialBatch(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	s.run("submit --batch b", brokenAfter(manyBoards))

	contains(t, s.want(3, "results b --status solved", "").stderr, "not fully submitted")
	contains(t, s.request("GET /v1/batches/b/results?status=solved", nil).body, "not fully submitted")

	s.want(0, "results b --status solved --partial", "")
	printed := s.want(3, "results b --format judge --partial", "").stdout
	contains(t, printed, "PENDING\n")
	testbed.SameLines(t, s.request("GET /v1/batches/b/results?format=judge&partial", nil).body, printed)
}
