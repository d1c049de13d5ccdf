package ordered_test

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/puzzleq/puzzleq/internal/ordered"
)

// Every test runs in a synctest bubble. Its clock is simulated, so a sleep only decides who finishes first, and it
// fails a test that deadlocks or leaves a goroutine behind.

type intFunc = ordered.Func[int, int]

var (
	errBroken = errors.New("broken")
	limits    = ordered.Limits{Workers: 3, Lookahead: 6}
)

const endless = math.MaxInt

// numbers yields 0, 1, 2 and so on.
func numbers(count int) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for n := range count {
			if !yield(n, nil) {
				return
			}
		}
	}
}

// stateless gives every worker the same Func.
func stateless(f intFunc) func() intFunc {
	return func() intFunc { return f }
}

func identity(_ context.Context, n int) (int, error) { return n, nil }

// collect returns the results, and the error that ended them. It fails the test if anything follows an error.
func collect(t *testing.T, results iter.Seq2[int, error]) (got []int, ended error) {
	t.Helper()
	for result, err := range results {
		if ended != nil {
			t.Fatalf("got %d, %v after the error %v", result, err, ended)
		}
		if err == nil {
			got = append(got, result)
		}
		ended = err
	}
	return got, ended
}

func TestResultsComeInOrder(t *testing.T) {
	const count = 200
	var want []int
	for n := range count {
		want = append(want, n*n)
	}
	delays := rand.New(rand.NewPCG(1, 2)).Perm(count)
	newSquarer := stateless(func(_ context.Context, n int) (int, error) {
		time.Sleep(time.Duration(delays[n]))
		return n * n, nil
	})
	for _, limits := range []ordered.Limits{
		{Workers: 1, Lookahead: 1},
		{Workers: 8, Lookahead: 1},
		{Workers: 1, Lookahead: 8},
		{Workers: 4, Lookahead: 16},
	} {
		synctest.Test(t, func(t *testing.T) {
			got, err := collect(t, ordered.Map(t.Context(), numbers(count), limits, newSquarer))
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%+v: got %v, %v", limits, got, err)
			}
		})
	}
}

func TestAnEmptySourceYieldsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got, err := collect(t, ordered.Map(t.Context(), numbers(0), limits, stateless(identity)))
		if got != nil || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestEachWorkerHasAFuncOfItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var funcs, running atomic.Int32
		release := make(chan struct{})
		newFunc := func() intFunc {
			funcs.Add(1)
			var busy atomic.Bool
			return func(_ context.Context, n int) (int, error) {
				if busy.Swap(true) {
					t.Error("two workers share a Func")
				}
				defer busy.Store(false)
				running.Add(1)
				<-release
				return n, nil
			}
		}
		go func() {
			synctest.Wait()
			if got := int(running.Load()); got != limits.Workers {
				t.Errorf("%d items run at once, want %d", got, limits.Workers)
			}
			close(release)
		}()
		got, err := collect(t, ordered.Map(t.Context(), numbers(20), limits, newFunc))
		if len(got) != 20 || err != nil || int(funcs.Load()) != limits.Workers {
			t.Errorf("got %v, %v from %d Funcs", got, err, funcs.Load())
		}
	})
}

func TestTheEarliestItemsErrorComesInItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Item 3 fails first, then item 2, and only then do items 1 and 0 succeed.
		work := func(_ context.Context, n int) (int, error) {
			time.Sleep(time.Duration(4 - n))
			switch n {
			case 2:
				return 0, errBroken
			case 3:
				return 0, errors.New("a later item's error")
			}
			return n, nil
		}
		wide := ordered.Limits{Workers: 4, Lookahead: 4}
		got, err := collect(t, ordered.Map(t.Context(), numbers(endless), wide, stateless(work)))
		if !slices.Equal(got, []int{0, 1}) || !errors.Is(err, errBroken) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestTheSourcesErrorFollowsItsItems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := func(yield func(int, error) bool) {
			numbers(2)(yield)
			if yield(-1, errBroken) {
				t.Error("the source was asked for more after its error")
			}
		}
		work := func(_ context.Context, n int) (int, error) {
			if n < 0 {
				t.Error("a worker got the item that came with the error")
			}
			time.Sleep(time.Second)
			return n, nil
		}
		got, err := collect(t, ordered.Map(t.Context(), source, limits, stateless(work)))
		if !slices.Equal(got, []int{0, 1}) || !errors.Is(err, errBroken) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestStoppingEarlyCancelsTheWorkersAndWaitsForThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started, finished atomic.Int32
		work := func(ctx context.Context, n int) (int, error) {
			if n > 0 {
				started.Add(1)
				<-ctx.Done()
				time.Sleep(time.Second)
				finished.Add(1)
			}
			return n, nil
		}
		for _, err := range ordered.Map(t.Context(), numbers(endless), limits, stateless(work)) {
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			break
		}
		// More items were waiting, and none of them may start.
		if int(started.Load()) != limits.Workers || finished.Load() != started.Load() {
			t.Errorf("%d items started and %d finished, want %d", started.Load(), finished.Load(), limits.Workers)
		}
	})
}

func TestCancelingDropsTheResultsThatAreReady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var errs []error
		for _, err := range ordered.Map(ctx, numbers(endless), limits, stateless(identity)) {
			errs = append(errs, err)
			synctest.Wait()
			cancel()
		}
		if !slices.Equal(errs, []error{nil, context.Canceled}) {
			t.Errorf("got %v, want one result and then the context's error", errs)
		}
	})
}

func TestABlockedSourceHoldsNothingUp(t *testing.T) {
	for name, stopsEarly := range map[string]bool{"the consumer stops": true, "the context ends": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				unblock := make(chan struct{})
				defer close(unblock)
				source := func(yield func(int, error) bool) {
					numbers(2)(yield)
					<-unblock
					if yield(2, nil) {
						t.Error("the source was asked for more after the end")
					}
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
				defer cancel()
				var errs []error
				for result, err := range ordered.Map(ctx, source, limits, stateless(identity)) {
					errs = append(errs, err)
					if stopsEarly && result == 1 {
						break
					}
				}
				want := []error{nil, nil}
				if !stopsEarly {
					want = append(want, context.DeadlineExceeded)
				}
				if !slices.Equal(errs, want) {
					t.Errorf("got %v, want %v", errs, want)
				}
			})
		})
	}
}

func TestTheSourceRunsExactlyLookaheadItemsAhead(t *testing.T) {
	for _, lookahead := range []int{1, 2, 7} {
		synctest.Test(t, func(t *testing.T) {
			var latest atomic.Int64
			source := func(yield func(int, error) bool) {
				for n := range endless {
					latest.Store(int64(n))
					if !yield(n, nil) {
						return
					}
				}
			}
			limits := ordered.Limits{Workers: 3, Lookahead: lookahead}
			for n, err := range ordered.Map(t.Context(), source, limits, stateless(identity)) {
				if err != nil {
					t.Fatal(err)
				}
				synctest.Wait()
				if got := int(latest.Load()); got != n+lookahead {
					t.Errorf("with a lookahead of %d, the source is at %d and the consumer at %d", lookahead, got, n)
				}
				if n == 20 {
					break
				}
			}
		})
	}
}
