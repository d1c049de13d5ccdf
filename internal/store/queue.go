package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// Queues returns the asynq queues and their weights.
func Queues() map[string]int {
	return map[string]int{tasks.FrontQueue: 48, tasks.High.Queue(): 9, tasks.Normal.Queue(): 3, tasks.Low.Queue(): 1}
}

// A Parcel is a waiting chunk's task and the queue that it belongs in. The zero Parcel is none.
type Parcel struct {
	delivery tasks.Delivery
	queue    string
}

// parcel takes the score of a waiting chunk, or 0 if there is nothing to send.
func (r Ref) parcel(first int, sent int64, priority tasks.Priority) Parcel {
	delivery := tasks.Delivery{Batch: r.ID, Epoch: r.Epoch, First: first, At: max(sent, -sent)}
	switch {
	case sent < 0:
		return Parcel{delivery, tasks.FrontQueue}
	case sent > 0:
		return Parcel{delivery, priority.Queue()}
	}
	return Parcel{}
}

// newEnqueuer returns a client for one run of enqueues. A client registers a
// queue only once in its life, so one that is kept would not mend a wiped Redis.
func (s *Store) newEnqueuer() *asynq.Client { return asynq.NewClientFromRedisClient(s.client) }

func (s *Store) enqueue(ctx context.Context, enqueuer *asynq.Client, p Parcel) error {
	if p == (Parcel{}) {
		return nil
	}
	_, err := enqueuer.EnqueueContext(ctx, p.delivery.Task(), asynq.Queue(p.queue))
	if err == nil || errors.Is(err, asynq.ErrTaskIDConflict) {
		err = s.client.Publish(ctx, workChannel, p.queue).Err()
	}
	return s.Explain(ctx, err)
}

// A Survey is what asynq holds at one moment.
type Survey struct {
	Now    time.Time                   // on Redis's clock, just before the look
	Oldest map[string]time.Time        // by queue: when its next task was sent, or Now if it has none
	Active map[string][]tasks.Delivery // by batch: tasks that have been dequeued
}

// Survey looks at the asynq queues, through asynq's own Inspector.
func (s *Store) Survey(ctx context.Context) (Survey, error) {
	survey, err := s.surveyWaiting(ctx)
	if err != nil {
		return survey, err
	}
	const pageSize = 500
	for queue := range Queues() {
		for page, full := 1, true; full; page++ {
			active, err := deliveries(s.inspector.ListActiveTasks(queue, asynq.PageSize(pageSize), asynq.Page(page)))
			if err != nil {
				return survey, s.Explain(ctx, err)
			}
			for _, delivery := range active {
				survey.Active[delivery.Batch] = append(survey.Active[delivery.Batch], delivery)
			}
			full = len(active) == pageSize
		}
	}
	return survey, nil
}

func (s *Store) surveyWaiting(ctx context.Context) (Survey, error) {
	now, err := s.client.Time(ctx).Result()
	survey := Survey{now, map[string]time.Time{}, map[string][]tasks.Delivery{}}
	for queue := range Queues() {
		if err != nil {
			break
		}
		var next []tasks.Delivery
		next, err = deliveries(s.inspector.ListPendingTasks(queue, asynq.PageSize(4)))
		if survey.Oldest[queue] = now; len(next) > 0 {
			survey.Oldest[queue] = time.UnixMilli(next[0].At)
		}
	}
	return survey, s.Explain(ctx, err)
}

func deliveries(infos []*asynq.TaskInfo, err error) ([]tasks.Delivery, error) {
	if errors.Is(err, asynq.ErrQueueNotFound) {
		return nil, nil
	}
	var found []tasks.Delivery
	for _, info := range infos {
		var delivery tasks.Delivery
		if json.Unmarshal(info.Payload, &delivery) == nil {
			found = append(found, delivery)
		}
	}
	return found, err
}

// Notifications only make things prompt. Whoever listens also polls, slowly.
const (
	workChannel    = "puzzleq:work"    // the queue that the message names has a new task
	changedChannel = "puzzleq:changed" // the batch that the message names has changed
)

// OnWork calls wake with each queue that gets a task, or with "" when any may
// have, until the context ends.
func (s *Store) OnWork(ctx context.Context, wake func(queue string)) {
	s.listen(ctx, workChannel, wake)
}

// OnChange calls wake with the ID of each batch that changes, or with "" when
// any may have, until the context ends.
func (s *Store) OnChange(ctx context.Context, wake func(batch string)) {
	s.listen(ctx, changedChannel, wake)
}

func (s *Store) listen(ctx context.Context, channel string, wake func(message string)) {
	subscription := s.client.Subscribe(ctx, channel)
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for event := range subscription.ChannelWithSubscriptions() {
		if message, ok := event.(*redis.Message); ok {
			wake(message.Payload)
		} else {
			wake("") // just subscribed, perhaps again: messages may have been missed
		}
	}
}
