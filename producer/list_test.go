package producer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	listOfAll        = "puzzleq:{index}:batches"
	listOfUnfinished = "puzzleq:{index}:batches:unfinished"
)

var (
	running  = []tasks.State{tasks.StateRunning}
	canceled = []tasks.State{tasks.StateCanceled}
)

// submitEach takes rising names. They keep the batches in order, even if two come in one millisecond.
func (b bed) submitEach(names ...string) {
	b.t.Helper()
	jobs := testbed.Jobs(b.t, "marble", 5, 1)
	for _, name := range names {
		b.submit(jobs, producer.SubmitOptions{Batch: name})
	}
}

func (b bed) cancelEach(names ...string) {
	b.t.Helper()
	for _, name := range names {
		_, err := b.Cancel(b.t.Context(), name)
		testbed.Must(b.t, err)
	}
}

func (b bed) wantList(opts producer.ListOptions, want string) {
	b.t.Helper()
	var names []string
	for batch, err := range b.List(b.t.Context(), opts) {
		testbed.Must(b.t, err)
		names = append(names, batch.ID)
	}
	if got := strings.Join(names, " "); got != want {
		b.t.Errorf("%+v: got %q, want %q", opts, got, want)
	}
}

func TestListByState(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		b.submitEach("a", "b", "c", "d", "e")
		b.submitBroken(testbed.Jobs(t, "marble", 5, 1), producer.SubmitOptions{Batch: "f"})
		b.cancelEach("a", "d")
		b.raw.HSet(t.Context(), "puzzleq:batch:{e}", "format", 99)

		b.wantList(producer.ListOptions{}, "f e d c b a")
		b.wantList(producer.ListOptions{After: "e", Limit: 2}, "d c")
		b.wantList(producer.ListOptions{States: running}, "c b")
		b.wantList(producer.ListOptions{States: canceled, Limit: 1}, "d")
		b.wantList(producer.ListOptions{States: tasks.States()}, "f d c b a")
		b.wantList(producer.ListOptions{States: []tasks.State{tasks.StateSubmitting}}, "f")
		b.wantList(producer.ListOptions{States: []tasks.State{tasks.StateDone}}, "")

		_, err := b.Retry(t.Context(), "a", 0)
		testbed.Must(t, err)
		b.wantList(producer.ListOptions{States: running}, "c b a")
	})
}

func TestListRefusesBadOptions(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		for _, test := range []struct {
			opts producer.ListOptions
			want error
		}{
			{producer.ListOptions{Limit: -1}, tasks.ErrInvalid},
			{producer.ListOptions{States: []tasks.State{"solved"}}, tasks.ErrInvalid},
			{producer.ListOptions{After: "absent"}, tasks.ErrNotFound},
		} {
			var got error
			for _, err := range b.List(t.Context(), test.opts) {
				got = err
			}
			if !errors.Is(got, test.want) {
				t.Errorf("%+v: got %v, want %v", test.opts, got, test.want)
			}
		}
	})
}

func TestAPageFollowsABatchThatHasSinceEnded(t *testing.T) {
	onEachRedis(t, func(_ *testing.T, b bed) {
		b.submitEach("a", "b", "c", "d")
		b.wantList(producer.ListOptions{States: running, Limit: 2}, "d c")
		b.cancelEach("c", "d")
		b.submitEach("e")
		b.wantList(producer.ListOptions{States: running, After: "c"}, "b a")
		b.wantList(producer.ListOptions{After: "c"}, "b a")
	})
}

func TestListPagesThroughBatchesOfOneMillisecond(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		names := strings.Fields("A B a b c d e f g h")
		b.submitEach(names...)
		for _, name := range names {
			b.raw.ZAdd(t.Context(), listOfAll, redis.Z{Member: name, Score: 1})
			b.raw.ZAdd(t.Context(), listOfUnfinished, redis.Z{Member: name, Score: 1})
		}
		for i, name := range names[1:] {
			b.wantList(producer.ListOptions{After: name, Limit: 1}, names[i])
			b.wantList(producer.ListOptions{After: name, Limit: 1, States: running}, names[i])
		}
	})
}

func TestListGoesOnWhileItsBatchesAreDeleted(t *testing.T) {
	t.Parallel()
	b := bed{Client: testbed.Connect(t, testbed.AnyRedis(t)), t: t}
	var names, listed []string
	for i := range 105 { // more than the first page
		names = append(names, fmt.Sprintf("b%03d", i))
	}
	b.submitEach(names...)
	for batch, err := range b.Batches(t.Context(), "") {
		testbed.Must(t, err)
		testbed.Must(t, b.Delete(t.Context(), batch.ID))
		listed = append(listed, batch.ID)
	}
	slices.Reverse(listed)
	if !slices.Equal(listed, names) {
		t.Errorf("got %v, want %v", listed, names)
	}
}

// The first release neither adds a batch to the list of unfinished ones, nor takes it off.
func TestListOfWhatTheFirstReleaseChanged(t *testing.T) {
	onEachRedis(t, func(t *testing.T, b bed) {
		b.submitEach("a", "b", "c")
		b.cancelEach("b")
		b.raw.ZAdd(t.Context(), listOfUnfinished, redis.Z{Member: "b", Score: 2}, redis.Z{Member: "deleted", Score: 1})
		b.raw.ZAdd(t.Context(), "puzzleq:{index}:unfinished", redis.Z{Member: "deleted", Score: 1})
		b.wantList(producer.ListOptions{States: running}, "c a")

		b.raw.ZRem(t.Context(), listOfUnfinished, "a", "b")
		b.wantList(producer.ListOptions{States: running}, "c a")

		testbed.StartWorker(t, b.config)
		testbed.Eventually(t, "the list is empty", func() bool {
			return b.raw.Exists(t.Context(), listOfUnfinished).Val() == 0
		})
	})
}
