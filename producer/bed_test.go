package producer_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A bed is a Redis with no worker yet.
type bed struct {
	*producer.Client
	t      *testing.T
	config tasks.Redis
	raw    *redis.Client
}

// onEachRedis runs a test on the real Redis and on the embedded one.
func onEachRedis(t *testing.T, test func(*testing.T, bed)) {
	testbed.OnEachRedis(t, func(t *testing.T, config tasks.Redis) {
		address := strings.TrimPrefix(config.URL, "redis://")
		raw := redis.NewClient(&redis.Options{Addr: address, Password: config.Password})
		t.Cleanup(func() { _ = raw.Close() })
		test(t, bed{Client: testbed.Connect(t, config), t: t, config: config, raw: raw})
	})
}

func (b bed) submit(jobs []tasks.Job, opts producer.SubmitOptions) tasks.Batch {
	b.t.Helper()
	batch, err := b.Submit(b.t.Context(), producer.Jobs(jobs...), opts)
	testbed.Must(b.t, err)
	return batch
}

// submitAnd submits input that stays open after the jobs. Once they are stored, it ends with the error of then.
func (b bed) submitAnd(ctx context.Context, jobs []tasks.Job, opts producer.SubmitOptions, then func() error) error {
	var stored atomic.Int64
	opts.Stored = func(jobs int) { stored.Store(int64(jobs)) }
	input := func(yield func(tasks.Job, error) bool) {
		producer.Jobs(jobs...)(yield)
		testbed.Eventually(b.t, "the jobs are stored", func() bool { return stored.Load() == int64(len(jobs)) })
		if err := then(); err != nil {
			yield(tasks.Job{}, err)
		}
	}
	_, err := b.Submit(ctx, input, opts)
	return err
}

// submitBroken submits input that breaks off after the jobs.
func (b bed) submitBroken(jobs []tasks.Job, opts producer.SubmitOptions) {
	b.t.Helper()
	errBroken := errors.New("the input broke off")
	if err := b.submitAnd(b.t.Context(), jobs, opts, func() error { return errBroken }); !errors.Is(err, errBroken) {
		b.t.Fatalf("got %v, want the input's error", err)
	}
}

// patient returns a context that ends if the test hangs.
func (b bed) patient() context.Context {
	ctx, cancel := context.WithTimeout(b.t.Context(), testbed.Patience)
	b.t.Cleanup(cancel)
	return ctx
}

func (b bed) wait(batch string) tasks.Batch {
	b.t.Helper()
	status, err := b.Wait(b.patient(), batch)
	testbed.Must(b.t, err)
	return status
}

func (b bed) lines(batch string, q producer.Query) (string, error) {
	return testbed.Lines(b.Results(b.patient(), batch, q))
}

func (b bed) whole(batch string, jobs []tasks.Job) {
	b.t.Helper()
	testbed.Whole(b.t, b.Client, b.raw, batch, testbed.Undisturbed(b.t, batch, jobs))
}

func (b bed) keys(pattern string) []string { return b.raw.Keys(b.t.Context(), pattern).Val() }

func (b bed) wantNoKeys(pattern, after string) {
	b.t.Helper()
	if left := b.keys(pattern); len(left) > 0 {
		b.t.Fatalf("%s left %d keys, such as %s", after, len(left), left[0])
	}
}

// threeChunks is enough small jobs for two full chunks and a part.
func threeChunks(t *testing.T) []tasks.Job { return testbed.Jobs(t, "marble", 6, 2*chunk.MaxJobs+50) }
