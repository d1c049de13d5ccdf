package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hibiken/asynq"

	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
)

// sendDelay is how long after a chunk starts to wait its task may still be on the way to its queue.
const sendDelay = 2 * time.Second

// A Survey is what the queues held at about one moment.
type Survey struct {
	At       time.Time                   // on Redis's clock, just before the queues were read
	Heads    map[string]time.Time        // by queue: when its next task was sent, or At if it has none
	Dequeued map[string][]tasks.Delivery // by batch: the tasks that workers have taken and not finished
}

// ReclaimParams returns what the survey shows about the tasks of one batch.
//
// A queue is first in, first out. So a task that was sent well before the one
// at the head of its queue has left that queue, or never reached it.
func (s Survey) ReclaimParams(batch string, priority tasks.Priority) store.ReclaimParams {
	return store.ReclaimParams{
		FrontQueueCutoff:    s.Heads[tasks.FrontQueue].Add(-sendDelay),
		PriorityQueueCutoff: s.Heads[priority.Queue()].Add(-sendDelay),
		Dequeued:            s.Dequeued[batch],
		ToFront:             true,
	}
}

// Survey reads the queues through asynq's public Inspector.
func (q *Queues) Survey(ctx context.Context) (Survey, error) {
	survey, err := q.surveyHeads(ctx)
	if err != nil {
		return Survey{}, err
	}
	survey.Dequeued = map[string][]tasks.Delivery{}
	for queue := range queueWeights() {
		dequeued, err := q.listDequeued(queue)
		if err != nil {
			return Survey{}, q.conn.Explain(ctx, err)
		}
		for _, delivery := range dequeued {
			survey.Dequeued[delivery.Batch] = append(survey.Dequeued[delivery.Batch], delivery)
		}
	}
	return survey, nil
}

// LongestWait returns how long the oldest task in any queue has waited.
func (q *Queues) LongestWait(ctx context.Context) (time.Duration, error) {
	survey, err := q.surveyHeads(ctx)
	if err != nil {
		return 0, err
	}
	var longest time.Duration
	for _, sentAt := range survey.Heads {
		longest = max(longest, survey.At.Sub(sentAt))
	}
	return longest, nil
}

// surveyHeads returns a survey without the dequeued tasks.
func (q *Queues) surveyHeads(ctx context.Context) (Survey, error) {
	now, err := q.conn.Client.Time(ctx).Result()
	if err != nil {
		return Survey{}, q.conn.Explain(ctx, err)
	}
	survey := Survey{At: now, Heads: map[string]time.Time{}}
	for queue := range queueWeights() {
		// One task is not enough, because it may be damaged or not puzzleq's.
		const lookAhead = 4
		next, err := q.inspector.ListPendingTasks(queue, asynq.PageSize(lookAhead))
		if err != nil && !errors.Is(err, asynq.ErrQueueNotFound) {
			return Survey{}, q.conn.Explain(ctx, err)
		}
		survey.Heads[queue] = now
		if deliveries := deliveriesOf(next); len(deliveries) > 0 {
			survey.Heads[queue] = time.UnixMilli(deliveries[0].At)
		}
	}
	return survey, nil
}

func (q *Queues) listDequeued(queue string) ([]tasks.Delivery, error) {
	const pageSize = 500
	var dequeued []tasks.Delivery
	for page := 1; ; page++ {
		active, err := q.inspector.ListActiveTasks(queue, asynq.PageSize(pageSize), asynq.Page(page))
		if err != nil && !errors.Is(err, asynq.ErrQueueNotFound) {
			return nil, err
		}
		dequeued = append(dequeued, deliveriesOf(active)...)
		if len(active) < pageSize {
			return dequeued, nil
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
