package producer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	// pollInterval is how often a batch is read without a notification, since those can be lost.
	pollInterval = time.Second
	// minReadGap is the least time between two reads of one batch, however fast it changes.
	minReadGap = 10 * time.Millisecond
)

var stalledByOutage = tasks.ErrUnavailable.Error() + "; waiting for it to return"

// A poller reads one batch's status for all its watchers, so that a thousand of them cost
// Redis no more than one. It runs for as long as it has any. The client's lock guards watchers.
type poller struct {
	listener *listener
	stopped  chan struct{} // closed when the last watcher stops
	watchers map[*watcher]bool
}

// A reading is the outcome of one read.
type reading struct {
	record store.Record
	err    error
}

// A watcher is one caller's view of a poller. It gets only readings that began
// after it joined, so none is older than its caller's request.
type watcher struct {
	client *Client
	batch  string
	poller *poller
	latest chan reading // holds only the newest
	last   store.Record // the last good reading, if there was one
}

// watch returns a watcher, which the caller stops.
func (c *Client) watch(batch string) *watcher {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pollers[batch]
	if p == nil {
		p = c.startPoller(batch)
		c.pollers[batch] = p
	}
	w := &watcher{client: c, batch: batch, poller: p, latest: make(chan reading, 1)}
	p.watchers[w] = true
	p.listener.signal()
	return w
}

func (w *watcher) stop() {
	w.client.mu.Lock()
	defer w.client.mu.Unlock()
	delete(w.poller.watchers, w)
	if len(w.poller.watchers) == 0 {
		delete(w.client.pollers, w.batch)
		w.poller.listener.stop()
		close(w.poller.stopped)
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
		return w.last, redisconn.ErrClosed
	}

	seenBefore := w.last.ID != ""
	replaced := got.err == nil && got.record.Ref != w.last.Ref
	gone := replaced || errors.Is(got.err, tasks.ErrNotFound)
	switch {
	case seenBefore && errors.Is(got.err, tasks.ErrUnavailable):
		w.last.Stalled = stalledByOutage
		return w.last, nil
	case seenBefore && gone:
		return w.last, store.GoneError(w.batch)
	case got.err != nil:
		return w.last, got.err
	}
	w.last = got.record
	return w.last, w.last.Damage
}

// deliver replaces any reading that the watcher has not taken. Only its poller may call it.
func (w *watcher) deliver(r reading) {
	select {
	case <-w.latest:
	default:
	}
	w.latest <- r
}

// startPoller needs the client's lock. After Close, it returns a poller that never reads.
func (c *Client) startPoller(batch string) *poller {
	p := &poller{listener: c.listenTo(batch), stopped: make(chan struct{}), watchers: map[*watcher]bool{}}
	if c.open.Err() == nil {
		c.background.Go(func() { c.runPoller(batch, p) })
	}
	return p
}

func (c *Client) runPoller(batch string, p *poller) {
	p.listener.subscribe()
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-p.listener.changed:
		case <-ticker.C:
		case <-p.stopped:
			return
		case <-c.open.Done():
			return
		}
		c.poll(batch, p)
		repeat.Sleep(c.open, minReadGap)
	}
}

// poll reads the batch once, for the watchers that joined before the read began.
func (c *Client) poll(batch string, p *poller) {
	c.mu.Lock()
	watchers := slices.Collect(maps.Keys(p.watchers))
	c.mu.Unlock()

	record, err := c.record(c.open, batch)
	for _, w := range watchers {
		w.deliver(reading{record: record, err: err})
	}
}
