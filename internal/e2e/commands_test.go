//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

const threeBoards = "3 5\r\n#####\r\n#BRO#\r\n#####\r\n3 5\r\n#####\r\n#R.O#\r\n#####\r\n1 4\r\nP.PX\r\n"

func TestRunNeedsNoRedis(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	examples, err := filepath.Abs("../../examples")
	testbed.Must(t, err)
	for _, format := range []string{"text", "jsonl", "csv", "judge"} {
		want := u.want(0, "solve", "--format", format, examples).out.String()
		u.want(0, "run", "--batch", "local", "--format", format, examples).prints(want)
	}
}

func TestLifeOfABatch(t *testing.T) {
	u, redis := setUp(t)
	u.write("in.txt", threeBoards)
	submit := u.want(1, "submit", "in.txt").says("1 of 3 puzzles invalid")
	id := strings.TrimSpace(submit.out.String())
	submit.says("submitting batch " + id).prints(id + "\n")

	u.want(3, "results", id, "--format", "judge").prints("PENDING\nPENDING\nPENDING\n")
	u.want(0, "results", id, "--status", "solved").says("might yet pass the filter: 3")
	u.want(3, "get", id+":1", "--wait", "--timeout", "10ms").says("no worker is alive")
	u.want(3, "results", id, "--wait", "--timeout", "10ms", "--status", "solved").says("timed out")
	u.want(3, "status", id, "--wait", "--timeout", "1s").says("timed out")
	u.start("status", id, "--wait").says("no worker is alive").signal(syscall.SIGINT).exits(130)
	u.want(0, "cancel", id)
	u.want(1, "results", id, "--format", "judge").prints("CANCELED\nCANCELED\nCANCELED\n")
	u.want(1, "submit", "--batch", id, "in.txt").says("puzzleq retry " + id)
	u.want(0, "retry", id)

	u.worker()
	u.want(1, "results", id, "--wait", "--format", "judge").says("in.txt:5: the board needs").prints("-1\nINVALID\n2 EE\n")
	u.want(0, "results", id, "--moves", "2..", "--format", "judge").prints("2 EE\n")
	result := `{"id":"` + id + `:3","kind":"pacman","status":"solved","moves":2,"path":"EE","source":"in.txt:9"}`
	u.want(0, "get", id+":3", "--json").prints(result + "\n")
	if got := redis.Client.Get(t.Context(), "puzzleq:result:"+id+":3").Val(); got != result {
		t.Errorf("the result key holds %s", got)
	}
	var all struct {
		Batches []tasks.Batch
		Workers []tasks.Worker
	}
	testbed.Must(t, json.Unmarshal([]byte(u.want(0, "status", "--json").out.String()), &all))
	if len(all.Workers) != 1 || len(all.Batches) != 1 || all.Batches[0].Counts != (tasks.Counts{Solved: 1, Unsolvable: 1, Invalid: 1}) {
		t.Errorf("got status %+v", all)
	}

	u.want(2, "get", id+":4").says("not found")
	u.want(0, "delete", id)
	u.want(2, "delete", id).says("not found")
	u.want(0, "delete", id, "--ignore-not-found")
}

func TestMoveLimitsOutrankEachOther(t *testing.T) {
	u, _ := setUp(t)
	u.write("in.json", `{"kind":"marble","grid":["R..B","##O#"],"max_moves":1}`)
	for flags, want := range map[string]string{"": "-1\n", "--problem 13460": "2\n", "--problem 13459": "1\n", "--max-moves 1 --problem 15653": "-1\n", "--max-moves 0": "2\n"} {
		u.want(0, append([]string{"solve", "--format", "judge", "in.json"}, strings.Fields(flags)...)...).prints(want)
	}
	u.worker()
	u.want(0, "submit", "--batch", "b", "--wait", "--format", "judge", "in.json").prints("-1\n")
	u.want(0, "results", "b", "--problem", "15653").prints("2\n")
	u.want(0, "results", "b", "--problem", "11451").prints("-1\n") // another kind's problem leaves it alone
}

func TestErrorsAreOneLineWithNoSecret(t *testing.T) {
	u, redis := setUp(t, "--requirepass", "right")
	for args, want := range map[string]string{
		"status": "refused the user name or password",
		"worker --redis redis://:hunter2@" + redis.Addr:                         "refused the user name or password",
		"submit --redis " + strings.Replace(nowhere(t), "//", "//:hunter2@", 1): "cannot reach Redis at 127.0.0.1",
		"status --redis redis://:hunter2%@" + redis.Addr:                        "percent-encoding",
		"status --redis redis://127.0.0.1:1/hunter2@" + redis.Addr:              "percent-encoding",
		"status --redis http://:hunter2@" + redis.Addr:                          "the schemes are",
		"status --redis redis+sentinel://:hunter2@" + redis.Addr:                "master_name",
		"solve --json --format csv":                                             "cannot go with",
		"solve " + u.write("out.csv", "id,kind,name,status,moves\n"):            "results in CSV",
		"solve absent.txt":                    "absent.txt",
		"solve --kind pacman --problem 13460": "both pacman and marble",
		"solve --format yaml":                 "yaml",
		"submit --batch a/b":                  "batch name",
		"worker --concurrency many":           "worker.concurrency",
		"results":                             "usage",
		"resluts":                             "results",
	} {
		got := u.want(2, strings.Fields(args)...).says(want).err.String()
		if strings.Count(got, "\n") != 1 || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q", args, got)
		}
	}
}

func TestHelpVersionAndCompletions(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	for command := range strings.FieldsSeq("run submit worker status get results cancel retry delete solve gen verify show serve") {
		if help := u.want(0, command, "--help").out.String(); !strings.Contains(help, "Examples:\n") {
			t.Errorf("the help of %s has no example", command)
		}
	}
	for args, want := range map[string]string{
		"--version": "puzzleq ", "--version --json": `{"version":`, "completion bash": "__puzzleq",
		"__complete submit --priority h": "high\n", "__complete res": "results\t", "__complete solve --kind m": "marble\n",
	} {
		if got := u.want(0, strings.Fields(args)...).out.String(); !strings.Contains(got, want) {
			t.Errorf("%s: got %.200q, want %q in it", args, got, want)
		}
	}
}

// TestPublishedCases takes a folder of KIND/PROBLEM-NAME.in, each with the judge's answer in a .out beside it.
func TestPublishedCases(t *testing.T) {
	folder := os.Getenv("PUZZLEQ_TEST_CASES")
	if folder == "" {
		t.Skip("PUZZLEQ_TEST_CASES names no folder of published cases")
	}
	u, _ := setUp(t)
	u.worker()
	u.worker()
	files, err := filepath.Glob(filepath.Join(folder, "*", "*.in"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", folder, err)
	}
	for _, file := range files {
		problem, _, _ := strings.Cut(filepath.Base(file), "-")
		published, err := os.ReadFile(strings.TrimSuffix(file, ".in") + ".out")
		testbed.Must(t, err)
		got, want := strings.Fields(u.want(0, "submit", "--wait", "--problem", problem, file).out.String()), strings.Fields(string(published))
		if len(got) != len(want) {
			t.Fatalf("%s: got %v, want %v", file, got, want)
		}
		var puzzles []solver.Puzzle
		for job, err := range input.Files([]string{file}, nil, input.Options{}) {
			testbed.Must(t, err)
			job.Puzzle.Cells = slices.Clone(job.Puzzle.Cells)
			puzzles = append(puzzles, job.Puzzle)
		}
		answered := 0
		for i := range want {
			if _, err := strconv.Atoi(want[i]); err == nil || want[i] == "IMPOSSIBLE" {
				if answered++; got[i] != want[i] {
					t.Errorf("%s, case %d: got %s, want %s", file, answered, got[i], want[i])
				}
			} else if won, err := puzzles[answered-1].Replay(got[i], nil); !won || len(got[i]) != len(want[i]) {
				t.Errorf("%s, case %d: the path %s is wrong: %v", file, answered, got[i], err)
			}
		}
	}
	t.Logf("%d files are right", len(files))
}

func TestServices(t *testing.T) {
	t.Parallel()
	u, api := newUser(t, nowhere(t)), "127.0.0.1:"+testbed.FreePort(t)
	u.want(2, "serve", "--listen", "0.0.0.0:0").says("--allow-open")
	server := u.start("serve", "--embedded", "--listen", api).says("keeps nothing on disk").says(api)
	u.want(0, "health", "http://"+api+"/readyz")
	server.signal(syscall.SIGTERM).exits(0)

	redis, probe := testbed.StartRedis(t), "127.0.0.1:"+testbed.FreePort(t)
	worker := u.via(redis.URL()).start("worker", "--listen", probe, "--json").says(`"msg":"worker started"`)
	u.want(0, "health", "http://"+probe+"/healthz")
	redis.Kill()
	worker.says("waiting for Redis")
	u.want(1, "health", "http://"+probe+"/healthz")
}

// verify holds on to boards after their chunk's memory has been used again.
func TestVerifyKeepsItsBoards(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t), "GOMAXPROCS=1")
	u.write("many.jsonl", u.want(0, "gen", "pacman", "--size", "80", "--count", "8").out.String())
	answers := u.want(0, "solve", "--json", "many.jsonl").out.String()
	u.write("twice.jsonl", answers+answers)
	u.want(0, "verify", "many.jsonl", "twice.jsonl").prints("16 of 16 correct\n")
	u.want(0, "verify", "many.jsonl", "--concurrency", "8", "--time-limit", "1m", "--run", binary+" solve --format judge").says("8 of 8 correct")
}
