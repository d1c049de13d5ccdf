package producer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	slowPoll = time.Second           // behind the notifications, which can be lost
	readGap  = 10 * time.Millisecond // between two reads of one batch, however fast it changes
)

// Watch yields a batch's status now, whenever it changes, and at least every
// second, up to and including the one that has ended. Once it has begun it waits
// out any outage of Redis, which it reports in Stalled.
func (c *Client) Watch(ctx context.Context, batch string) iter.Seq2[tasks.Batch, error] {
	return func(yield func(tasks.Batch, error) bool) {
		w := c.watch(batch, store.Record{})
		defer w.stop()
		for {
			r, err := w.next(ctx)
			if !yield(r.Batch, err) || err != nil || r.State.Ended() {
				return
			}
		}
	}
}

// Wait returns a batch's status once it has ended. If the context ends first,
// it returns the last status it saw, with the context's error.
func (c *Client) Wait(ctx context.Context, batch string) (status tasks.Batch, err error) {
	for status, err = range c.Watch(ctx, batch) {
		if err != nil {
			break
		}
	}
	return status, err
}

// WaitSubmitted is Wait for a batch whose Submit has succeeded. It fails with
// tasks.ErrUnreadable if Redis loses part of the input, as it can in a failover.
func (c *Client) WaitSubmitted(ctx context.Context, batch string) (tasks.Batch, error) {
	var last tasks.Batch
	for status, err := range c.Watch(ctx, batch) {
		if err != nil {
			return status, err
		}
		if status.State == tasks.StateSubmitting {
			return status, inputLost(batch)
		}
		last = status
	}
	return last, nil
}

func inputLost(batch string) error {
	return fmt.Errorf("%w in batch %s: Redis lost part of its input; submit the same input again under that name",
		tasks.ErrUnreadable, batch)
}

// A feed reads one batch's status on behalf of all its watchers. A watcher gets
// only readings that began after it joined, so none is older than its own request.
type feed struct {
	wake     chan struct{}
	watchers map[*watcher]bool
}

type reading struct {
	record store.Record
	err    error
}

type watcher struct {
	client *Client
	batch  string
	feed   *feed
	latest chan reading // holds only the newest
	last   store.Record // the last good reading, if there was one
}

var errClosed = errors.New("the client is closed")

func (c *Client) watch(batch string, known store.Record) *watcher {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.feeds[batch]
	if f == nil {
		f = &feed{wake: make(chan struct{}, 1), watchers: map[*watcher]bool{}}
		if c.feeds[batch] = f; c.open.Err() == nil {
			c.listen.Do(func() { c.background.Go(func() { c.store.OnChange(c.open, c.wakeFeeds) }) })
			c.background.Go(func() { c.runFeed(batch, f) })
		}
	}
	w := &watcher{client: c, batch: batch, feed: f, latest: make(chan reading, 1), last: known}
	f.watchers[w] = true
	f.nudge()
	return w
}

func (w *watcher) stop() {
	w.client.mu.Lock()
	defer w.client.mu.Unlock()
	if delete(w.feed.watchers, w); len(w.feed.watchers) == 0 {
		delete(w.client.feeds, w.batch)
		close(w.feed.wake)
	}
}

// next returns the next status. With an error, it returns the last good one.
func (w *watcher) next(ctx context.Context) (store.Record, error) {
	var got reading
	select {
	case got = <-w.latest:
	case <-ctx.Done():
		return w.last, context.Cause(ctx)
	case <-w.client.open.Done():
		return w.last, errClosed
	}
	begun := w.last.ID != ""
	switch {
	case begun && errors.Is(got.err, tasks.ErrUnavailable):
		w.last.Stalled = fmt.Sprintf("%v; waiting for it to return", tasks.ErrUnavailable)
		return w.last, nil
	case begun && (errors.Is(got.err, tasks.ErrNotFound) || got.err == nil && got.record.Ref != w.last.Ref):
		return w.last, store.Gone(w.batch)
	case got.err != nil:
		return w.last, got.err
	}
	w.last = got.record
	return w.last, w.last.Fault
}

func (f *feed) nudge() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (c *Client) wakeFeeds(batch string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.feeds[batch]; f != nil {
		f.nudge()
	} else if batch == "" {
		for _, f := range c.feeds {
			f.nudge()
		}
	}
}

func (c *Client) runFeed(batch string, f *feed) {
	for poll := time.Tick(slowPoll); ; {
		select {
		case _, watched := <-f.wake:
			if !watched {
				return
			}
		case <-poll:
		case <-c.open.Done():
			return
		}
		c.mu.Lock()
		watchers := slices.Collect(maps.Keys(f.watchers))
		c.mu.Unlock()
		record, err := c.record(c.open, batch)
		for _, w := range watchers {
			select {
			case <-w.latest:
			default:
			}
			w.latest <- reading{record, err}
		}
		select {
		case <-time.After(readGap):
		case <-c.open.Done():
		}
	}
}
