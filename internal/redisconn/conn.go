// Package redisconn connects to Redis. It knows the URLs, the topologies, what
// kind of server is at the other end, and what each error means. It knows no key.
package redisconn

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// openTimeout bounds the whole of Open.
const openTimeout = 4 * time.Second

// A Conn is a pool of connections to one Redis deployment. It is safe for concurrent use.
type Conn struct {
	// Client sends the commands. Pass its errors through Explain.
	Client redis.UniversalClient

	target   target
	lastInfo infoCache
}

// Open connects to Redis and checks that it is a server that puzzleq can use.
func Open(ctx context.Context, config tasks.Redis) (*Conn, error) {
	target, err := parseTarget(config)
	if err != nil {
		return nil, err
	}
	client, err := target.newClient()
	if err != nil {
		return nil, err
	}
	c := &Conn{Client: client, target: target}

	noAnswer := fmt.Errorf("%w at %s: no answer in %s", tasks.ErrUnavailable, target.address(), openTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, openTimeout, noAnswer)
	defer cancel()
	if err := c.checkServers(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close closes the connections.
func (c *Conn) Close() error { return c.Client.Close() }

// NewClient returns a separate client of the same Redis, which the caller closes.
func (c *Conn) NewClient() (redis.UniversalClient, error) { return c.target.newClient() }

// IsCluster reports whether keys are spread over several masters, so that one
// script or transaction can touch only keys with the same hash tag.
func (c *Conn) IsCluster() bool { return c.target.topology == cluster }

// Ping checks that Redis answers.
func (c *Conn) Ping(ctx context.Context) error {
	err := c.Client.Ping(ctx).Err()
	return c.Explain(ctx, err)
}

// Listen calls notify with each message on a channel, until the context ends. It calls
// notify with "" whenever it has subscribed, since it may have missed messages before that.
func (c *Conn) Listen(ctx context.Context, channel string, notify func(message string)) {
	subscription := c.Client.Subscribe(ctx, channel)
	stop := context.AfterFunc(ctx, func() { _ = subscription.Close() })
	defer stop()
	for event := range subscription.ChannelWithSubscriptions() {
		if message, ok := event.(*redis.Message); ok {
			notify(message.Payload)
		} else {
			notify("")
		}
	}
}
