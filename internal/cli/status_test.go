package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
)

// addBatches submits the batches from first to last, named b001 and so on. With no worker they wait.
func (s surfaces) addBatches(first, last int) {
	s.Helper()
	jobs := testbed.Jobs(s, "marble", 5, 1)
	for i := first; i <= last; i++ {
		_, err := s.client.Submit(s.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: batchName(i)})
		testbed.Must(s, err)
	}
}

func (s surfaces) cancelBatches(first, last int) {
	s.Helper()
	for i := first; i <= last; i++ {
		_, err := s.client.Cancel(s.Context(), batchName(i))
		testbed.Must(s, err)
	}
}

func batchName(number int) string { return fmt.Sprintf("b%03d", number) }

// batchesIn returns the batches that some text or JSON lists, in order.
func batchesIn(output string) string {
	return strings.Join(regexp.MustCompile(`\bb\d{3}\b`).FindAllString(output, -1), " ")
}

func TestStatusListsUnfinishedBatchesFirst(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	s.addBatches(1, 18)
	s.cancelBatches(3, 18)
	const (
		screen = "b002 b001 b018 b017 b016 b015 b014 b013 b012 b011 b010 b009 b008 b007 b006"
		all    = screen + " b005 b004 b003"
		advice = ". Use --limit N or --state STATE."
		match  = "More batches match. Raise --limit to see them."
	)
	for _, test := range []struct{ flags, names, lastLine string }{
		{"", screen, "Not shown: 3 more, none running or submitting" + advice},
		{"--limit 1", "b002", "Not shown: 17 more, some running or submitting" + advice},
		{"--limit 2", "b002 b001", "Not shown: 16 more, none running or submitting" + advice},
		{"--limit 18", all, "b003 "},
		{"--limit " + strconv.Itoa(anyNumber), all, "b003 "},
		{"--state running", "b002 b001", "b001 "},
		{"--state canceled --limit 2", "b018 b017", match},
		{"--state canceled,running", screen, match},
		{"--state done", "", "No batches match."},
	} {
		list, _, _ := strings.Cut(s.want(0, "status "+test.flags, "").stdout, "\n\n")
		lastLine := list[strings.LastIndex(list, "\n")+1:]
		if batchesIn(list) != test.names || !strings.HasPrefix(lastLine, test.lastLine) {
			t.Errorf("status %s: want %q and then %q, got\n%s", test.flags, test.names, test.lastLine, list)
		}
	}
	testbed.SameLines(t, batchesIn(s.want(3, "status --watch --timeout 500ms", "").stdout), screen)

	newestFirst := strings.TrimPrefix(all, "b002 b001 ") + " b002 b001"
	for flags, want := range map[string]string{
		"":                         newestFirst,
		"--state running,canceled": newestFirst,
		"--limit 1":                "b002",
	} {
		printed := s.want(0, "status --json "+flags, "").stdout
		var list system
		testbed.Must(t, json.Unmarshal([]byte(printed), &list))
		if batchesIn(printed) != want || list.More != (want != newestFirst) {
			t.Errorf("status --json %s: got %s, more is %t; want %s", flags, batchesIn(printed), list.More, want)
		}
	}
	contains(t, s.want(2, "status b001 --state done", "").stderr, "take no BATCH")
	contains(t, s.want(2, "status --state ,", "").stderr, "names no state")
}

func TestBrokenSubmitsDoNotHideARunningBatch(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	s.addBatches(1, 1)
	zipped := zip(t, manyBoards)
	for i := 2; i <= 4; i++ {
		s.want(2, "submit --batch "+batchName(i), zipped[:len(zipped)-4])
	}
	s.addBatches(5, 5)
	s.cancelBatches(5, 5)
	for flags, want := range map[string]string{
		"--limit 2":                            "b001 b004",
		"--limit 5":                            "b001 b004 b003 b002 b005",
		"--limit 2 --state submitting,running": "b001 b004",
	} {
		testbed.SameLines(t, batchesIn(s.want(0, "status --json "+flags, "").stdout), want)
	}
}

func TestHTTPListsByStateInPages(t *testing.T) {
	t.Parallel()
	s := startSurfaces(t, testbed.AnyRedis(t))
	s.addBatches(1, 5)
	s.cancelBatches(3, 4)
	for query, want := range map[string]string{ // The last name of a page comes again as its next.
		"":                                   "b005 b004 b003 b002 b001",
		"state=running&limit=2":              "b005 b002 b002",
		"state=running&limit=2&after=b002":   "b001",
		"state=submitting&state=canceled":    "b004 b003",
		"state=done,running&after=b004":      "b002 b001",
		"state=canceled&limit=1&after=b004":  "b003",
		"limit=" + strconv.Itoa(anyNumber-1): "b005 b004 b003 b002 b001",
	} {
		if got := s.request("GET /v1/batches?"+query, nil); batchesIn(got.body) != want {
			t.Errorf("%s: got %v, want %s", query, got, want)
		}
	}
}

// commandsOf returns how many commands Redis runs for some work, with those inside scripts.
func commandsOf(t *testing.T, redis *testbed.Redis, work func()) int {
	t.Helper()
	work() // The first time, it may have to connect and to send scripts.
	testbed.Must(t, redis.Client.ConfigResetStat(t.Context()).Err())
	work()
	stats, err := redis.Client.InfoMap(t.Context(), "commandstats").Result()
	testbed.Must(t, err)
	total := 0
	for command, text := range stats["Commandstats"] {
		var calls int
		_, err := fmt.Sscanf(text, "calls=%d", &calls)
		testbed.Must(t, err)
		// How many connections the work opens is a matter of chance.
		if !strings.HasPrefix(command, "cmdstat_hello") && !strings.HasPrefix(command, "cmdstat_client") {
			total += calls
		}
	}
	return total
}

func TestDefaultViewsCostNoMoreWithMoreBatches(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]bool{"all waiting": false, "all but the oldest ended": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := testbed.StartRedis(t)
			s := startSurfaces(t, redis.Config())
			views := func() {
				s.want(0, "status", "")
				const page = "batches?limit=20"
				routes := []string{"workers", page, page + "&state=running", page + "&state=submitting,running"}
				for _, route := range routes {
					if got := s.request("GET /v1/"+route, nil); got.status != http.StatusOK {
						t.Fatalf("%s: %v", route, got)
					}
				}
			}
			costWith := func(first, last int) int {
				s.addBatches(first, last)
				if end {
					s.cancelBatches(first, last)
				}
				return commandsOf(t, redis, views)
			}
			s.addBatches(0, 0)
			few := costWith(1, 110) // The age of the backlog comes from up to 100 tasks of a queue.
			many := costWith(111, 400)
			if few == 0 || many != few {
				t.Errorf("got %d commands with 400 batches, and %d with 110", many, few)
			}
		})
	}
}
