package redisconn

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A countedRead stands for a Redis that takes a second to answer.
type countedRead struct {
	calls int
	err   error
}

func (r *countedRead) read() (infoByAddress, error) {
	r.calls++
	time.Sleep(time.Second)
	return infoByAddress{"master": {}}, r.err
}

func TestCallersShareAReadingWhileItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache infoCache
		var redis countedRead
		wantCallsAfterManyGets := func(want int) {
			t.Helper()
			var callers sync.WaitGroup
			for range 20 {
				callers.Go(func() {
					if masters, err := cache.get(t.Context(), redis.read); err != nil || len(masters) != 1 {
						t.Errorf("got %v, %v", masters, err)
					}
				})
			}
			callers.Wait()
			if redis.calls != want {
				t.Errorf("got %d readings, want %d", redis.calls, want)
			}
		}
		wantCallsAfterManyGets(1)
		time.Sleep(infoLifetime - time.Nanosecond)
		wantCallsAfterManyGets(1)
		time.Sleep(time.Nanosecond)
		wantCallsAfterManyGets(2)
	})
}

func TestAFailedReadingIsNotRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache infoCache
		redis := countedRead{err: errors.New("down")}
		if _, err := cache.get(t.Context(), redis.read); !errors.Is(err, redis.err) {
			t.Errorf("got %v, want %v", err, redis.err)
		}
		redis.err = nil
		if _, err := cache.get(t.Context(), redis.read); err != nil || redis.calls != 2 {
			t.Errorf("got %v after %d readings", err, redis.calls)
		}
	})
}

func TestACallerWhoGivesUpLeavesTheReadingToOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache infoCache
		var redis countedRead
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := cache.get(impatient, redis.read); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the end of the context", err)
		}
		if _, err := cache.get(t.Context(), redis.read); err != nil || redis.calls != 1 {
			t.Errorf("got %v after %d readings", err, redis.calls)
		}
	})
}
