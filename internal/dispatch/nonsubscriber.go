package dispatch

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// A nonSubscriber is a client whose subscriptions are closed before they connect.
//
// An asynq server subscribes to hear of canceled tasks, which puzzleq never has. Each time that fails, as
// where SUBSCRIBE is refused, asynq leaves the connection open and makes another 5 s later.
type nonSubscriber struct{ redis.UniversalClient }

func (c nonSubscriber) Subscribe(ctx context.Context, _ ...string) *redis.PubSub {
	subscription := c.UniversalClient.Subscribe(ctx)
	_ = subscription.Close()
	return subscription
}
