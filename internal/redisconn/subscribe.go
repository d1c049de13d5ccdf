package redisconn

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// Listen calls notify with each message on a channel, until the context ends. It calls
// notify with "" whenever it has subscribed, since it may have missed messages before that.
//
// If Redis refuses the subscription, Listen closes its connection and returns that. So the caller must also poll.
func (c *Conn) Listen(ctx context.Context, channel string, notify func(message string)) error {
	subscription := c.Client.Subscribe(ctx, channel)
	defer subscription.Close()
	stop := context.AfterFunc(ctx, func() { _ = subscription.Close() })
	defer stop()

	// The channel below hides errors. After any other than a refusal, it connects and subscribes again.
	_, err := subscription.ReceiveTimeout(ctx, readTimeout)
	if isRefusal(err) {
		return c.unusable("refuses the subscription: " + err.Error())
	}
	if err == nil {
		notify("")
	}
	for event := range subscription.ChannelWithSubscriptions() {
		if message, ok := event.(*redis.Message); ok {
			notify(message.Payload)
		} else {
			notify("")
		}
	}
	return nil
}
