//go:build unix

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// documentedCommands returns the commands of the manual's ACL, in capitals.
func documentedCommands(t *testing.T) []string {
	var commands []string
	for _, rule := range documentedACL(t) {
		if command, isCommand := strings.CutPrefix(rule, "+"); isCommand {
			commands = append(commands, strings.ToUpper(command))
		}
	}
	return commands
}

// This covers the calls that the tests under the ACL do not reach.
func TestEveryCommandOfAStepIsInTheACL(t *testing.T) {
	t.Parallel()
	documented := documentedCommands(t)
	folder := filepath.Join(projectRoot, "internal", "store", "lua")
	outer, _ := fs.Glob(os.DirFS(folder), "*.lua")
	inner, _ := fs.Glob(os.DirFS(folder), "*/*.lua")
	if len(outer) == 0 || len(inner) == 0 {
		t.Fatal("found no steps")
	}
	call := regexp.MustCompile(`redis\.p?call\('(\w+)'`)
	for _, file := range slices.Concat(outer, inner) {
		for _, match := range call.FindAllStringSubmatch(readFile(t, filepath.Join(folder, file)), -1) {
			if !slices.Contains(documented, match[1]) {
				t.Errorf("%s calls %s", file, match[1])
			}
		}
	}
}

// A restricted is a Redis that refuses something to the user puzzleq.
type restricted struct {
	t      *testing.T
	config tasks.Redis
	admin  *redis.Client
}

// restrict starts a parallel test under the documented ACL, with further rules and arguments for the server.
func restrict(t *testing.T, rules string, redisArgs ...string) restricted {
	t.Parallel()
	server := testbed.StartRedis(t, redisArgs...)
	// An ACL cannot name a command that the server lacks.
	for _, rule := range slices.Concat(documentedACL(t), strings.Fields(rules)) {
		if !slices.Contains(redisArgs, strings.ToUpper(rule[1:])) {
			addUser(t, server, rule)
		}
	}
	return restricted{t: t, config: tasks.Redis{URL: "redis://puzzleq:secret@" + server.Addr}, admin: server.Client}
}

// works takes a batch to its end, with a chunk that is large enough for a transaction.
func (r restricted) works() {
	jobs := testbed.Jobs(r.t, "marble", 6, 300)
	testbed.StartWorker(r.t, r.config)
	client := testbed.Connect(r.t, r.config)
	testbed.Must(r.t, client.Ping(r.t.Context()))
	_, err := client.Submit(r.t.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: "b"})
	testbed.Must(r.t, err)
	testbed.Whole(r.t, client, r.admin, "b", testbed.Undisturbed(r.t, "b", jobs))
	testbed.Must(r.t, client.Delete(r.t.Context(), "b"))
}

// stopsAtTheStart checks that a worker names what is refused, and that a client does so too or has no need of it.
func (r restricted) stopsAtTheStart(what string) {
	ctx := r.t.Context()
	namesIt := func(who string, err error) {
		if err == nil || !strings.Contains(err.Error(), "needs: "+what+";") {
			r.t.Errorf("%s: got %v, want it to name %s alone", who, err, what)
		}
	}
	_, err := worker.New(ctx, worker.Options{Redis: r.config})
	namesIt("the worker", err)

	client := testbed.Connect(r.t, r.config)
	jobs := producer.Jobs(testbed.Jobs(r.t, "marble", 6, 3)...)
	_, submitErr := client.Submit(ctx, jobs, producer.SubmitOptions{Batch: "b"})
	_, cancelErr := client.Cancel(ctx, "b")
	_, retryErr := client.Retry(ctx, "b", 0)
	deleteErr := client.Delete(ctx, "b")
	if submitErr == nil {
		for _, err := range []error{cancelErr, retryErr, deleteErr} {
			testbed.Must(r.t, err)
		}
		return
	}
	namesIt("submit", submitErr)
	namesIt("cancel", cancelErr)
	namesIt("retry", retryErr)
	namesIt("delete", deleteErr)
	if keys, err := r.admin.Keys(ctx, "*").Result(); len(keys) > 0 || err != nil {
		r.t.Errorf("got the keys %v, %v", keys, err)
	}
}

func TestEachCommandIsRefusedInTurn(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	dispensable := []string{"HELLO", "AUTH", "PING", "INFO", "SELECT", "SUBSCRIBE", "SETEX", "EXPIRE", "WAIT"}
	for _, command := range append(documentedCommands(t), "HELLO", "AUTH", "WAIT") {
		check := func(r restricted) {
			if slices.Contains(dispensable, command) {
				r.works()
			} else {
				r.stopsAtTheStart(command)
			}
		}
		t.Run(command+" forbidden", func(t *testing.T) { check(restrict(t, "-"+command)) })
		t.Run(command+" unknown", func(t *testing.T) { check(restrict(t, "", "--rename-command", command, "")) })
	}
}

// checkedPatterns are the keys and channels that a program asks about at its start.
var checkedPatterns = []string{
	"~puzzleq:batch:{*}", "~puzzleq:batch:{*}:*", "~puzzleq:{index}:*", "~puzzleq:result:*",
	"~asynq:{puzzleq-*}:*", "~asynq:queues", "&puzzleq:changed",
}

// A submit of files also notes its batch in a list of origins.
func TestTheCheckedPatternsCoverASubmitOfFilesInACluster(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	for _, node := range nodes {
		addUser(t, node, slices.Concat([]string{"on", "+@all", "resetchannels"}, checkedPatterns)...)
	}
	u := newUser(t, "redis+cluster://puzzleq:secret@"+nodes[0].Addr)
	want := u.boards(testbed.Jobs(t, "marble", 6, 3))
	u.worker()
	u.want(0, "submit", "--batch", "b", "--wait", "--json", "boards.txt").prints(want)
	master := nodes[masterOfSlot(keySlot(t, nodes[0], "b"))]
	if lists := master.Client.Keys(t.Context(), "*:origins").Val(); len(lists) != 1 {
		t.Errorf("got the lists of origins %q, want one", lists)
	}
}

func TestEachKindOfKeyAndChannelIsRefusedInTurn(t *testing.T) {
	t.Parallel()
	only := func(patterns []string) string { return "resetkeys resetchannels " + strings.Join(patterns, " ") }
	t.Run("all others", func(t *testing.T) { restrict(t, only(checkedPatterns)).works() })
	for i, pattern := range checkedPatterns {
		what := strings.NewReplacer("~", "the keys ", "&", "the channel ").Replace(pattern)
		others := slices.Concat(checkedPatterns[:i], checkedPatterns[i+1:])
		t.Run(what, func(t *testing.T) { restrict(t, only(others)).stopsAtTheStart(what) })
	}
}

func TestSelectIsNamedWhenItIsNeeded(t *testing.T) {
	u, unknown := setUp(t, "--rename-command", "SELECT", "")
	forbidden := testbed.StartRedis(t, "--user", "default", "on", "nopass", "~*", "+@all", "-select")
	for _, server := range []*testbed.Redis{unknown, forbidden} {
		u.via(server.URL()+"/3").want(2, "status").says("'select'")
	}
}

// canOnlyRead checks that the batch "b" can be read, and that all that writes stops with some words.
func (u *user) canOnlyRead(want, words string) {
	u.t.Helper()
	u.want(0, "status")
	u.want(0, "status", "b")
	u.want(0, "get", "b:1")
	u.want(0, "results", "b", "--wait", "--json").prints(want)
	for _, command := range []string{"submit boards.txt", "worker", "cancel b", "retry b", "delete b"} {
		u.want(2, strings.Fields(command)...).says(words)
	}
}

// finishedBatch runs a small batch "b" and leaves another waiting. It returns the results of the first.
func (u *user) finishedBatch() string {
	want := u.boards(testbed.Jobs(u.t, "marble", 6, 3))
	worker := u.worker()
	u.submit("--wait")
	worker.signal(syscall.SIGTERM).exits(0)
	u.want(0, "submit", "--batch", "waiting", "boards.txt")
	return want
}

func TestAReadOnlyUser(t *testing.T) {
	u, server := setUp(t)
	want := u.finishedBatch()
	addUser(t, server, strings.Fields(fromManual(t, "redis.md", "(?s)ACL SETUSER reader >PASSWORD (.*?)```"))...)
	u = u.via("redis://puzzleq:secret@" + server.Addr)
	u.want(0, "results", "b")
	nothingIsDenied(t, server)
	u.canOnlyRead(want, "refuses what puzzleq needs: DEL, ")
}

func TestACommandThatOnlyReadsNamesWhatIsRefused(t *testing.T) {
	u, server := setUp(t)
	u.finishedBatch()
	reader := u.via("redis://puzzleq:secret@" + server.Addr)
	restrictTo := func(rules string) { addUser(t, server, strings.Fields("on allkeys allcommands "+rules)...) }
	for rules, refused := range map[string]string{
		"-eval -evalsha":                        "EVAL, EVALSHA",
		"-hgetall -hget":                        "HGET, HGETALL",
		"resetkeys ~puzzleq:{index}:* ~asynq:*": "the keys puzzleq:batch:{*}, the keys puzzleq:batch:{*}:*",
	} {
		restrictTo(rules)
		for _, command := range []string{"status", "status b", "results b", "results b --wait", "get b:1", "show b:1"} {
			reader.want(2, strings.Fields(command)...).says("refuses what puzzleq needs: " + refused + ";")
		}
	}

	restrictTo("resetkeys ~puzzleq:*")
	reader.want(2, "status").says("refuses what puzzleq needs: the keys asynq:")
	reader.want(0, "results", "b") // It has no need of those.
}

func TestAReplicaCanBeRead(t *testing.T) {
	u, master := setUp(t)
	replica := startReplica(t, master)
	want := u.finishedBatch()
	testbed.Eventually(t, "the replica has the last batch", func() bool {
		return replica.Client.Exists(t.Context(), countsKey("waiting")).Val() == 1
	})
	u.via(replica.URL()).canOnlyRead(want, "replica: use the address of its master, "+master.Addr)
}

func TestARedisThatCannotSaveCanBeRead(t *testing.T) {
	u, server := setUp(t, "--save", "3600", "1")
	want := u.finishedBatch()
	testbed.Must(t, os.Mkdir(filepath.Join(server.Dir, "dump.rdb"), 0o700)) // No file can take a folder's place.
	testbed.Must(t, server.Client.BgSave(t.Context()).Err())
	testbed.Eventually(t, "the save has failed", func() bool { return server.Client.Ping(t.Context()).Err() != nil })
	u.canOnlyRead(want, "cannot save to its disk")
}

func TestWaitingForAReplica(t *testing.T) {
	const warning = "no replica confirmed"
	u, master := setUp(t)
	u.boards(testbed.Jobs(t, "marble", 6, 3))
	addUser(t, master, "on", "~*", "&*", "+@all", "-info")
	blind := u.via("redis://puzzleq:secret@" + master.Addr + "?read_timeout=30s")
	blind.want(0, "submit", "boards.txt").says(warning)

	replica := startReplica(t, master)
	u.submitIsConfirmed()
	testbed.Eventually(t, "a submit without INFO is confirmed", func() bool {
		return !strings.Contains(blind.want(0, "submit", "boards.txt").err.String(), warning)
	})
	addUser(t, master, "+info", "-wait")
	blind.want(0, "submit", "boards.txt").says(warning)

	testbed.Must(t, replica.Process.Signal(syscall.SIGSTOP))
	said := u.via(master.URL()+"?read_timeout=1500ms").want(0, "submit", "boards.txt").says(warning).err.String()
	if strings.Contains(said, "no answer in time") {
		t.Errorf("submit said %s", said)
	}
}

func TestAnUnknownWaitOnlyWarns(t *testing.T) {
	u, master := setUp(t, "--rename-command", "WAIT", "", "--repl-diskless-sync-delay", "0")
	testbed.StartRedis(t, "--replicaof", "127.0.0.1", master.Port)
	testbed.Eventually(t, "the replica is connected", func() bool {
		return strings.Contains(serverInfo(t, master, "replication"), "connected_slaves:1")
	})
	u.boards(testbed.Jobs(t, "marble", 6, 3))
	u.want(0, "submit", "boards.txt").says("no replica confirmed")
}
