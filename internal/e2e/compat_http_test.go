//go:build unix && compat

package e2e

import (
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A site is one binary's server on a Redis of its own. It has a finished batch "b", a batch "waiting" and no worker.
type site struct {
	*user
	url string
}

func startSite(u *user) site {
	u.write("in.txt", samplePuzzles)
	worker := u.worker()
	u.want(1, "submit", "--batch", "b", "--wait", "in.txt")
	worker.signal(syscall.SIGTERM).exits(0)
	u.want(1, "submit", "--batch", "waiting", "in.txt")
	return site{user: u, url: u.server()}
}

type siteReply struct {
	status    int
	mediaType string
	location  string
	body      string
}

func (r siteReply) String() string {
	return fmt.Sprintf("%d %s (location %q) %.100q", r.status, r.mediaType, r.location, r.body)
}

// ask sends a request such as "GET /v1/workers". An upload has samplePuzzles as its body.
func (s site) ask(request string) siteReply {
	s.t.Helper()
	method, target, _ := strings.Cut(request, " ")
	var upload io.Reader
	if strings.HasPrefix(request, "POST /v1/batches?") {
		upload = strings.NewReader(samplePuzzles)
	}
	sent, err := http.NewRequestWithContext(s.t.Context(), method, s.url+target, upload)
	testbed.Must(s.t, err)
	reply, err := http.DefaultClient.Do(sent)
	testbed.Must(s.t, err)
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	testbed.Must(s.t, err)
	mediaType, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type")) // A 204 has none.
	return siteReply{
		status:    reply.StatusCode,
		mediaType: mediaType,
		location:  reply.Header.Get("Location"),
		body:      string(body),
	}
}

// A sitePair sends each request to a release and to today's server, and compares the replies.
type sitePair struct {
	t          *testing.T
	old, today site
	compare    *comparison
}

// ask returns the status of the release's reply.
func (p sitePair) ask(request string) int {
	p.t.Helper()
	was := p.old.ask(request)
	is := p.today.ask(request)
	sameHead := is.status == was.status && is.mediaType == was.mediaType && is.location == was.location
	switch {
	case !sameHead:
		p.t.Errorf("%s: the reply was %s, and is %s", request, was, is)
	case strings.HasSuffix(was.mediaType, "json"):
		p.compare.json(request, was.body, is.body)
	case was.mediaType == "text/csv":
		p.compare.csv(request, was.body, is.body)
	case was.mediaType == "text/event-stream":
		p.compare.json(request, lastEvent(p.t, was.body), lastEvent(p.t, is.body))
	case was.body != "" && is.body == "":
		p.t.Errorf("%s: the reply is empty", request)
	}
	return was.status
}

var serverSentEvent = regexp.MustCompile(`event: (\w+)\ndata: (.*)\n\n$`)

// lastEvent returns the name and the data of a stream's last event, as two JSON values.
func lastEvent(t *testing.T, stream string) string {
	t.Helper()
	match := serverSentEvent.FindStringSubmatch(stream)
	if match == nil {
		t.Fatalf("the stream %q does not end with an event", stream)
	}
	return `"` + match[1] + `" ` + match[2]
}

// succeed is like ask, for a request that would prove nothing if the release refused it.
func (p sitePair) succeed(request string) {
	p.t.Helper()
	if status := p.ask(request); status >= http.StatusBadRequest {
		p.t.Errorf("%s: the release answers %d, so this test needs a better sample", request, status)
	}
}

// try sends one route a query. Routes that change a batch get one of their own, whose results are then compared.
func (p sitePair) try(method, path, query string) {
	p.t.Helper()
	if method == http.MethodGet {
		path = strings.NewReplacer("batches/{id}", "batches/b", "jobs/{id}", "jobs/b:2").Replace(path)
		p.succeed("GET " + path + "?" + query)
		return
	}
	if strings.Contains(path, "{id}") {
		p.succeed("POST /v1/batches?batch=spare")
	} else {
		query += "&batch=spare"
	}
	p.succeed(method + " " + strings.ReplaceAll(path, "{id}", "spare") + "?" + query)
	p.ask("GET /v1/batches/spare/results?with_puzzles=true")
	p.succeed("DELETE /v1/batches/spare?ignore_not_found=true")
}

// sampleValues returns values for a query parameter: all that it lists, or else one that is not its default.
func sampleValues(parameter *openapi3.Parameter) []string {
	schema := parameter.Schema.Value
	if schema.Items != nil {
		schema = schema.Items.Value
	}
	byName := map[string]string{
		"batch":      "spare",
		"kind":       "marble",
		"max_states": "50000000",
		"moves":      "2..",
		"problem":    "13460",
		"retention":  "48h",
		"wait":       "1ms",
	}
	if value, ok := byName[parameter.Name]; ok {
		return []string{value}
	}
	var listed []string
	for _, value := range schema.Enum {
		listed = append(listed, value.(string))
	}
	switch {
	case listed != nil:
		return listed
	case schema.Type.Is("boolean"):
		return []string{"true"}
	case schema.Type.Is("integer"):
		return []string{"1"}
	}
	return []string{"waiting"} // It serves as a batch's ID and as free text.
}

// description returns the OpenAPI file that the server gives out.
func (s site) description() *openapi3.T {
	s.t.Helper()
	description, err := openapi3.NewLoader().LoadFromData([]byte(s.ask("GET /openapi.yaml").body))
	testbed.Must(s.t, err)
	return description
}

// describedNames lists each route, parameter and reply field of an OpenAPI file, with the route that it belongs to.
func describedNames(description *openapi3.T) []string {
	var names []string
	for path, item := range description.Paths.Map() {
		for method, operation := range item.Operations() {
			route := method + " " + path
			names = append(names, route)
			for _, parameter := range operation.Parameters {
				names = append(names, route+" parameter "+parameter.Value.Name)
			}
			for status, response := range operation.Responses.Map() {
				for _, content := range response.Value.Content {
					names = appendFields(names, route+" reply "+status+" field ", content.Schema.Value)
				}
			}
		}
	}
	slices.Sort(names)
	return names
}

func appendFields(names []string, path string, schema *openapi3.Schema) []string {
	if schema.Items != nil {
		return appendFields(names, path, schema.Items.Value)
	}
	for name, property := range schema.Properties {
		names = append(names, path+"."+name)
		names = appendFields(names, path+"."+name, property.Value)
	}
	return names
}

// TestCompatHTTP sends both servers every route and parameter of the release's OpenAPI file.
func TestCompatHTTP(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		p := sitePair{
			t:       t,
			old:     startSite(newUser(t, testbed.StartRedis(t).URL()).on(r)),
			today:   startSite(newUser(t, testbed.StartRedis(t).URL())),
			compare: newComparison(t),
		}
		description := p.old.description()
		p.tryEveryRoute(description)
		p.succeed("GET /")
		p.succeed("GET /v1/jobs/b:4")
		p.succeed("GET /v1/jobs/waiting:1")
		p.ask("GET /v1/batches/absent")
		p.ask("GET /v1/batches/b/results?no_such_parameter=1")
		p.compareMetrics()
		p.compareWithWorkers()

		describedToday := describedNames(p.today.description())
		for _, name := range describedNames(description) {
			if !slices.Contains(describedToday, name) {
				t.Errorf("%s is gone from the OpenAPI file", name)
			}
			field := name[strings.LastIndex(name, ".")+1:]
			if strings.Contains(name, " field ") && !p.compare.seen[field] {
				t.Errorf("%s was not compared in any reply", name)
			}
		}
	})
}

func (p sitePair) tryEveryRoute(description *openapi3.T) {
	for _, path := range slices.Sorted(maps.Keys(description.Paths.Map())) {
		operations := description.Paths.Value(path).Operations()
		for _, method := range slices.Sorted(maps.Keys(operations)) {
			p.try(method, path, "")
			for _, parameter := range operations[method].Parameters {
				for _, value := range sampleValues(parameter.Value) {
					p.try(method, path, parameter.Value.Name+"="+value)
				}
			}
		}
	}
}

var metricType = regexp.MustCompile(`(?m)^# TYPE puzzleq_.*\n`)

func (p sitePair) compareMetrics() {
	released := metricType.FindAllString(p.old.ask("GET /metrics").body, -1)
	if len(released) == 0 {
		p.t.Fatal("no metric was found in the release")
	}
	today := p.today.ask("GET /metrics").body
	for _, line := range released {
		if !strings.Contains(today, line) {
			p.t.Errorf("the metric %q is gone", line)
		}
	}
}

// compareWithWorkers covers the fields that need a worker: its own, and the time that a running batch has left.
func (p sitePair) compareWithWorkers() {
	sites := []site{p.old, p.today}
	for _, s := range sites {
		s.worker()
		s.want(0, "status", "--wait", "waiting")
		testbed.Eventually(p.t, "the backlog is empty", func() bool {
			return strings.Contains(s.ask("GET /v1/workers").body, `"backlog":{"jobs":0,`)
		})
	}
	p.succeed("GET /v1/workers")

	for _, s := range sites {
		pacmanWorst.withCount(2000).write(s.user) // Each board takes many milliseconds.
		s.want(0, "submit", "--batch", "long", "boards.txt")
		testbed.Eventually(p.t, "a running batch has the field seconds_left", func() bool {
			return strings.Contains(s.ask("GET /v1/batches/long").body, `"seconds_left":`)
		})
		s.want(0, "delete", "long")
	}
	p.compare.seen["seconds_left"] = true
}
