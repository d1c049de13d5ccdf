package dispatch

import (
	"context"

	"github.com/puzzleq/puzzleq/internal/store"
)

const FallbackPause = fallbackPause

// StartReceiverWithWrongKeys acts as StartReceiver would if asynq had renamed its keys.
func (q *Queues) StartReceiverWithWrongKeys(ctx context.Context, params ReceiverParams) (*Receiver, error) {
	return q.startReceiver(ctx, params, func(queue store.Queue) string { return "renamed:" + nameOf(queue) })
}
