//go:build unix

package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// threeBoards are unsolvable, invalid and solved, in that order.
const threeBoards = "3 5\r\n#####\r\n#BRO#\r\n#####\r\n3 5\r\n#####\r\n#R.O#\r\n#####\r\n1 4\r\nP.PX\r\n"

var padding = regexp.MustCompile(`  +`)

func TestRunNeedsNoRedis(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	examples, err := filepath.Abs(filepath.Join(projectRoot, "examples"))
	testbed.Must(t, err)
	for _, format := range []string{"text", "jsonl", "csv", "judge"} {
		want := u.want(0, "solve", "--format", format, examples).out.String()
		if want == "" {
			t.Fatalf("solve printed nothing as %s", format)
		}
		got := u.want(0, "run", "--batch", "local", "--format", format, examples).out.String()
		if format == "text" { // Its columns are as wide as the results that have come so far.
			got, want = padding.ReplaceAllString(got, "  "), padding.ReplaceAllString(want, "  ")
		}
		testbed.SameLines(t, got, want)
	}
}

func TestLifeOfABatch(t *testing.T) {
	u, redis := setUp(t)
	u.write("in.txt", threeBoards)
	submit := u.want(1, "submit", "in.txt").says("1 of 3 puzzles invalid")
	id := strings.TrimSpace(submit.out.String())
	submit.says("submitting batch " + id).prints(id + "\n")

	// No worker runs yet.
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
	results := u.want(1, "results", id, "--wait", "--format", "judge")
	results.says("in.txt:5: the board needs").prints("-1\nINVALID\n2 EE\n")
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
	counts := tasks.Counts{Solved: 1, Unsolvable: 1, Invalid: 1}
	if len(all.Workers) != 1 || len(all.Batches) != 1 || all.Batches[0].Counts != counts {
		t.Errorf("got status %+v", all)
	}

	u.want(2, "get", id+":4").says("not found")
	u.deleteLeavesNothing(id, redis)
	u.want(2, "delete", id).says("not found")
	u.want(0, "delete", id, "--ignore-not-found")
}

func TestMoveLimitsOutrankEachOther(t *testing.T) {
	u, _ := setUp(t)
	// The board takes two moves.
	u.write("in.json", `{"kind":"marble","grid":["R..B","##O#"],"max_moves":1}`)
	for flags, want := range map[string]string{
		"":                              "-1\n",
		"--problem 13460":               "2\n",
		"--problem 13459":               "1\n",
		"--max-moves 1 --problem 15653": "-1\n",
		"--max-moves 0":                 "2\n",
	} {
		u.want(0, strings.Fields("solve --format judge in.json "+flags)...).prints(want)
	}

	u.worker()
	u.want(0, "submit", "--batch", "b", "--wait", "--format", "judge", "in.json").prints("-1\n")
	u.want(0, "results", "b", "--problem", "15653").prints("2\n")
	// A problem of another kind leaves the limit alone.
	u.want(0, "results", "b", "--problem", "11451").prints("-1\n")
}

func TestErrorsAreOneLineWithNoSecret(t *testing.T) {
	u, redis := setUp(t, "--requirepass", "right")
	u.write("out.csv", "id,kind,name,status,moves\n")
	// LIVE stands for the address of the test's Redis, and DEAD for one at which nothing listens.
	addresses := strings.NewReplacer("LIVE", redis.Addr, "DEAD", freeAddress(t))
	for line, want := range map[string]string{
		"status":                                        "refused the user name or password",
		"worker --redis redis://:hunter2@LIVE":          "refused the user name or password",
		"submit --redis redis://:hunter2@DEAD":          "cannot reach Redis at 127.0.0.1",
		"status --redis redis://:hunter2%@LIVE":         "percent-encoding",
		"status --redis redis://DEAD/hunter2@LIVE":      "percent-encoding",
		"status --redis ftp://:hunter2@LIVE":            "the schemes are",
		"status --redis http://:hunter2@LIVE":           "docs/http.md",
		"status --redis redis+sentinel://:hunter2@LIVE": "master_name",
		"solve --json --format csv":                     "cannot go with",
		"solve out.csv":                                 "results in CSV",
		"solve absent.txt":                              "absent.txt",
		"solve --kind pacman --problem 13460":           "both pacman and marble",
		"solve --format yaml":                           "yaml",
		"submit --batch a/b":                            "batch name",
		"worker --concurrency many":                     "worker.concurrency",
		"results":                                       "usage",
		"completion PowerShell":                         "PowerShell",
		"resluts":                                       "results",
	} {
		args := strings.Fields(addresses.Replace(line))
		got := u.want(2, args...).says(want).err.String()
		if strings.Count(got, "\n") != 1 || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestHelpVersionAndCompletions(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	const commands = "run submit worker status get results cancel retry delete solve gen verify show serve"
	for command := range strings.FieldsSeq(commands) {
		help := u.want(0, command, "--help").out.String()
		_, examples, _ := strings.Cut(help, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		if !strings.Contains(examples, "puzzleq "+command) {
			t.Errorf("the help of %s has no example of it", command)
		}
	}
	for line, want := range map[string]string{
		"--version":                      "puzzleq ",
		"--version --json":               `{"version":`,
		"completion bash":                "__puzzleq",
		"__complete submit --priority h": "high\n",
		"__complete res":                 "results\t",
		"__complete solve --kind m":      "marble\n",
	} {
		got := u.want(0, strings.Fields(line)...).out.String()
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %.200q, want %q in it", line, got, want)
		}
	}
}

func TestEmbeddedServer(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t))
	u.want(2, "serve", "--listen", "0.0.0.0:0").says("--allow-open")

	address := freeAddress(t)
	server := u.start("serve", "--embedded", "--listen", address).says("keeps nothing on disk").says(address)
	u.want(0, "health", "http://"+address+"/readyz")
	server.signal(syscall.SIGTERM).exits(0)
}

func TestAWorkersHealthFollowsRedis(t *testing.T) {
	u, redis := setUp(t)
	address := freeAddress(t)
	worker := u.start("worker", "--listen", address, "--json").says(`"msg":"worker started"`).says(address)
	u.want(0, "health", "http://"+address+"/healthz")

	redis.Kill()
	worker.says("waiting for Redis")
	u.want(1, "health", "http://"+address+"/healthz").says("503")
}

// verify needs a board again after the memory of the board's chunk has been reused.
func TestVerifyKeepsItsBoards(t *testing.T) {
	t.Parallel()
	u := newUser(t, nowhere(t), "GOMAXPROCS=1")
	u.write("many.jsonl", u.want(0, "gen", "pacman", "--size", "80", "--count", "8").out.String())
	answers := u.want(0, "solve", "--json", "many.jsonl").out.String()
	u.write("twice.jsonl", answers+answers)
	u.want(0, "verify", "many.jsonl", "twice.jsonl").prints("16 of 16 correct\n")

	program := binary + " solve --format judge"
	verify := u.want(0, "verify", "many.jsonl", "--concurrency", "8", "--time-limit", "1m", "--run", program)
	verify.says("8 of 8 correct")
}
