package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"golang.org/x/sync/errgroup"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// sendDelay is how long after a ticket is issued its task may still be on the way to its queue.
const sendDelay = 2 * time.Second

// A Survey is what the queues held at about one moment.
type Survey struct {
	At time.Time // on Redis's clock, just before the queues were read
	store.ReclaimParams
}

// Survey reads the queues through asynq's public Inspector.
//
// A queue is first in, first out. So a task that was sent well before the one
// at the head of its queue has left that queue, or never reached it.
func (q *Queues) Survey(ctx context.Context) (Survey, error) {
	now, err := q.conn.Client.Time(ctx).Result()
	if err != nil {
		return Survey{}, q.conn.Explain(ctx, err)
	}
	// One task is not enough. It may be damaged, or not puzzleq's, or one that a newestTaker is about to take.
	const lookAhead = 16
	heads, err := q.listEach(ctx, q.firstPending(lookAhead))
	if err != nil {
		return Survey{}, err
	}
	dequeued, err := q.listEach(ctx, q.allDequeued)
	if err != nil {
		return Survey{}, err
	}

	found := store.ReclaimParams{Cutoffs: map[store.Queue]time.Time{}, Dequeued: map[string][]tasks.Delivery{}}
	for queue := range weights {
		head, wasRead := heads[queue]
		if cutoff, ok := cutoffOf(head, now); ok && wasRead {
			found.Cutoffs[queue] = cutoff
		}
		for _, delivery := range dequeued[queue] {
			found.Dequeued[delivery.Batch] = append(found.Dequeued[delivery.Batch], delivery)
		}
	}
	return Survey{At: now, ReclaimParams: found}, nil
}

// cutoffOf takes the first tasks of a queue. It reports false while some are from before the clock was set back.
func cutoffOf(head []tasks.Delivery, now time.Time) (cutoff time.Time, ok bool) {
	oldest := now
	for _, delivery := range head {
		sentAt := time.UnixMilli(delivery.At)
		if sentAt.After(now.Add(sendDelay)) {
			return time.Time{}, false
		}
		if sentAt.Before(oldest) {
			oldest = sentAt
		}
	}
	return oldest.Add(-sendDelay), true
}

// LongestWait returns how long the oldest chunk has waited, of those that the next tasks of each queue name.
func (q *Queues) LongestWait(ctx context.Context) (time.Duration, error) {
	now, err := q.conn.Client.Time(ctx).Result()
	if err != nil {
		return 0, q.conn.Explain(ctx, err)
	}
	const lookAhead = 100
	pending, err := q.listEach(ctx, q.firstPending(lookAhead))
	var longest time.Duration
	for _, deliveries := range pending {
		for _, delivery := range deliveries {
			since := time.UnixMilli(cmp.Or(delivery.Since, delivery.At))
			longest = max(longest, now.Sub(since))
		}
	}
	return longest, err
}

// A listFunc lists some tasks of the queue that has a name.
type listFunc func(name string) ([]*asynq.TaskInfo, error)

// listEach lists all the queues at once, since each takes several round trips.
// Its map has an entry for every queue but those whose slots are moving.
func (q *Queues) listEach(ctx context.Context, list listFunc) (map[store.Queue][]tasks.Delivery, error) {
	var mu sync.Mutex
	found := map[store.Queue][]tasks.Delivery{}
	var lists errgroup.Group
	for queue := range weights {
		lists.Go(func() error {
			infos, err := list(nameOf(queue))
			if errors.Is(err, asynq.ErrQueueNotFound) {
				err = nil // It has never had a task.
			}
			err = q.conn.Explain(ctx, err)
			if errors.Is(err, redisconn.ErrSlotMoving) {
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			found[queue] = deliveriesOf(infos)
			return err
		})
	}
	err := lists.Wait()
	return found, err
}

func (q *Queues) firstPending(count int) listFunc {
	return func(name string) ([]*asynq.TaskInfo, error) {
		return q.inspector.ListPendingTasks(name, asynq.PageSize(count))
	}
}

func (q *Queues) allDequeued(name string) ([]*asynq.TaskInfo, error) {
	const pageSize = 500
	var all []*asynq.TaskInfo
	for page := 1; ; page++ {
		active, err := q.inspector.ListActiveTasks(name, asynq.PageSize(pageSize), asynq.Page(page))
		all = append(all, active...)
		if err != nil || len(active) < pageSize {
			return all, err
		}
	}
}

// deliveriesOf leaves out any task whose payload is not a delivery.
func deliveriesOf(infos []*asynq.TaskInfo) []tasks.Delivery {
	var deliveries []tasks.Delivery
	for _, info := range infos {
		var delivery tasks.Delivery
		err := json.Unmarshal(info.Payload, &delivery)
		if err == nil {
			deliveries = append(deliveries, delivery)
		}
	}
	return deliveries
}
