// Package repeat calls a function again: at an interval, or until it succeeds.
// It also has the waits that go with that, each tied to a context.
package repeat

import (
	"context"
	"math/rand/v2"
	"time"
)

// meanPause is the average wait between two tries.
const meanPause = 250 * time.Millisecond

// Every calls action after each interval, until the context ends.
func Every(ctx context.Context, interval time.Duration, action func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			action()
		case <-ctx.Done():
			return
		}
	}
}

// OnError calls action, and calls it again after a pause for as long as it fails with an
// error that worthRetrying accepts. If the context ends first, it returns the context's cause.
func OnError(ctx context.Context, worthRetrying func(error) bool, action func() error) error {
	for {
		err := action()
		if err == nil || !worthRetrying(err) {
			return err
		}
		Pause(ctx)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// Pause waits as long as one should between two tries, or until the context ends.
func Pause(ctx context.Context) { Sleep(ctx, Jitter(meanPause)) }

// Sleep waits for a duration, or until the context ends.
func Sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}

// Jitter returns a random duration from half of mean to one and a half times mean.
// Clients that failed at the same moment then do not all try again at the same moment.
func Jitter(mean time.Duration) time.Duration { return mean/2 + rand.N(mean) }
