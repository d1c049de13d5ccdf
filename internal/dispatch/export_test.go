package dispatch

import "context"

const (
	IdlePoll      = idlePoll
	FallbackPause = fallbackPause
)

// StartReceiverWithWrongKeys acts as StartReceiver would if asynq had renamed its keys.
func (q *Queues) StartReceiverWithWrongKeys(ctx context.Context, params ReceiverParams) (*Receiver, error) {
	return q.startReceiver(ctx, params, func(queue string) string { return "renamed:" + queue })
}
