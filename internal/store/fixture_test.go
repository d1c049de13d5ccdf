package store_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// fixtureJobs is the input of every batch in the fixtures. It must never change.
func fixtureJobs(t *testing.T) []tasks.Job {
	puzzle := func(kind string, rows []string, params ...int) solver.Puzzle {
		p, err := solver.NewPuzzle(kind, rows, params...)
		testbed.Must(t, err)
		return p
	}
	heavyRows := slices.Repeat([]string{strings.Repeat(".", 60)}, 60)
	heavyRows[0] = "PPX" + strings.Repeat(".", 57)
	heavy := puzzle("pacman", heavyRows)
	return []tasks.Job{
		{
			Puzzle: puzzle("marble", []string{"R..B", "##O#"}), MaxMoves: 1,
			Name: "레벨", Meta: []byte(`{"world":2}`), File: "a.jsonl", Line: 1,
		},
		{Fault: &tasks.Fault{Line: 3, Cause: "a short row"}, File: "a.jsonl", Line: 2},
		{Puzzle: heavy, File: "b.txt", Line: 1},
		{
			Puzzle:   puzzle("rectangle", []string{strings.Repeat("0", 400)}, 1, 1, 1, 1, 1, 400),
			MaxMoves: tasks.NoLimit,
		},
		{Puzzle: heavy},
		{Puzzle: puzzle("marble", []string{"RBO"})},
	}
}

var fixtureStates = map[string]string{
	"format-1.txt": "canceled canceled 6/6, done done 6/6, half submitting 0/3, running running 3/6, tight done 6/6",
	"format-2.txt": "canceled canceled 6/6, done done 6/6, half submitting 0/3, packed running 3/6, " +
		"running running 3/6, split running 1/6, tight done 6/6",
}

// A fixture is Redis commands, one a line, with every word quoted as in Go.
func TestStoredDataOfEveryFormatOpens(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/format-*.txt")
	if err != nil || len(fixtures) == 0 {
		t.Fatal("no fixtures: ", err)
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			t.Parallel()
			redis := testbed.StartRedis(t)
			load(t, redis.Client, fixture)
			client := testbed.Connect(t, redis.Config())
			jobs := fixtureJobs(t)
			var batches, states []string
			for batch, err := range client.Batches(t.Context(), "") {
				testbed.Must(t, err)
				batches = append(batches, batch.ID)
				states = append(states, fmt.Sprint(batch.ID, " ", batch.State, " ", batch.Finished, "/", batch.Total))
			}
			slices.Sort(states)
			testbed.SameLines(t, strings.Join(states, ", "), fixtureStates[filepath.Base(fixture)])

			testbed.StartWorker(t, redis.Config())
			for _, batch := range batches {
				_, err := client.Submit(t.Context(), producer.Jobs(jobs...), producer.SubmitOptions{Batch: batch})
				testbed.Must(t, err)
				_, err = client.Retry(t.Context(), batch, 1000)
				testbed.Must(t, err)
				testbed.Whole(t, client, redis.Client, batch, testbed.Undisturbed(t, batch, jobs))
			}
		})
	}
}

func load(t *testing.T, client *redis.Client, fixture string) {
	text, err := os.ReadFile(fixture)
	testbed.Must(t, err)
	for line := range strings.Lines(string(text)) {
		var command []any
		line = strings.TrimSpace(line)
		for line != "" {
			quoted, err := strconv.QuotedPrefix(line)
			testbed.Must(t, err)
			word, _ := strconv.Unquote(quoted)
			command = append(command, word)
			line = strings.TrimSpace(line[len(quoted):])
		}
		testbed.Must(t, client.Do(t.Context(), command...).Err())
	}
}

// When store.Format rises, this writes the new fixture, and fails once to say so.
func TestTheCurrentFormatHasAFixture(t *testing.T) {
	b := newBed(t)
	format := strconv.Itoa(store.Format)
	if stored := b.redis.Client.HGet(t.Context(), "puzzleq:batch:{b}", "format").Val(); stored != format {
		t.Fatalf("a new batch has the format %q, want %s", stored, format)
	}
	fixture := "testdata/format-" + format + ".txt"
	if _, err := os.Stat(fixture); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	b.redis.Client.FlushAll(t.Context())
	storeFixtureBatches(b)
	testbed.Must(t, os.WriteFile(fixture, []byte(dump(t, b.redis.Client)), 0o644))
	t.Error("wrote ", fixture, "; commit it")
}

// storeFixtureBatches leaves a batch in each state that a later release must open.
func storeFixtureBatches(b bed) {
	ctx := b.t.Context()
	b.jobs = fixtureJobs(b.t)
	whole := []int{3, 2, 1}
	for _, batch := range []struct {
		params    store.BeginParams
		chunks    []int // their sizes
		committed int   // how many of them
		leased    int   // how many more a dead worker holds
	}{
		{params: store.BeginParams{ID: "done"}, chunks: whole, committed: 3},
		{params: store.BeginParams{ID: "tight", Settings: store.Settings{MaxStates: 100}}, chunks: whole, committed: 3},
		{params: store.BeginParams{ID: "running"}, chunks: whole, committed: 1, leased: 1},
		{params: store.BeginParams{ID: "packed", Settings: store.Settings{NoKeys: true}}, chunks: whole, committed: 1},
		{params: store.BeginParams{ID: "canceled"}, chunks: whole, committed: 1},
		{params: store.BeginParams{ID: "split"}, chunks: []int{6}},
		{params: store.BeginParams{ID: "half"}, chunks: []int{3}},
	} {
		const century = 100 * 365 * 24 * time.Hour
		batch.params.Retention = century
		submission, _, err := b.appendChunks(batch.params, batch.chunks...)
		testbed.Must(b.t, err)
		if submission.ID != "half" {
			b.seal(submission)
		}
		for range batch.committed {
			b.commit(b.solveChunk(submission.ID))
			testbed.Must(b.t, b.UpdateIndex(ctx, b.record(submission.ID)))
		}
		for range batch.leased {
			b.solveChunk(submission.ID)
		}
	}
	testbed.Must(b.t, b.Cancel(ctx, "canceled"))
	done, _, err := b.solveChunk("split").Split(ctx, store.SplitParams{Done: 1, PieceJobs: 3})
	testbed.Must(b.t, err)
	b.commit(done)
}

func dump(t *testing.T, client *redis.Client) string {
	var text strings.Builder
	ctx := t.Context()
	for _, key := range slices.Sorted(slices.Values(client.Keys(ctx, "*").Val())) {
		write := func(command string, words ...string) {
			fmt.Fprintf(&text, "%q %q %s\n", command, key, strings.Trim(fmt.Sprintf("%q", words), "[]"))
		}
		switch client.Type(ctx, key).Val() {
		case "string":
			write("SET", client.Get(ctx, key).Val())
		case "set":
			write("SADD", client.SMembers(ctx, key).Val()...)
		case "list":
			write("RPUSH", client.LRange(ctx, key, 0, -1).Val()...)
		case "zset":
			for _, z := range client.ZRangeWithScores(ctx, key, 0, -1).Val() {
				write("ZADD", strconv.FormatFloat(z.Score, 'f', -1, 64), fmt.Sprint(z.Member))
			}
		case "hash":
			var words []string
			for field, value := range client.HGetAll(ctx, key).Val() {
				words = append(words, field, value)
			}
			write("HSET", words...)
		}
	}
	return text.String()
}
