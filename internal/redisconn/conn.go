// Package redisconn connects to Redis. It knows the URLs, the topologies, what
// kind of server is at the other end, what it must allow, and what each error means.
package redisconn

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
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

	refusesInfo atomic.Bool           // some master did at first contact
	inDoubt     [useCount]atomic.Bool // set for a use that some master may not allow
}

// Open connects to Redis and checks that it is a server that puzzleq can use. It accepts
// one that can only be read, so call CheckWritable before a write.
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

// Ping checks that Redis answers. That it refuses the command, or cannot write to its disk, is an answer too.
func (c *Conn) Ping(ctx context.Context) error {
	return c.Explain(ctx, pingFailure(c.Client.Ping(ctx)))
}

// pingFailure returns the error of a PING, unless Redis can be read all the same.
func pingFailure(ping *redis.StatusCmd) error {
	if isPingRefused(ping.Err()) || cannotSave(ping) {
		return nil
	}
	return ping.Err()
}

func cannotSave(ping *redis.StatusCmd) bool { return redis.HasErrorPrefix(ping.Err(), "MISCONF") }
