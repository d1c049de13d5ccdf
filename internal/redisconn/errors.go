package redisconn

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// MakeRoomAdvice tells a user what to do about a Redis that is full.
const MakeRoomAdvice = "delete finished batches or raise maxmemory"

// useServerAdvice is for a user who has given the address of a puzzleq server in place of that of Redis.
const useServerAdvice = "to use a puzzleq server, open it in a browser, or call its API as docs/http.md describes"

// ErrClosed is the error of a Conn that has been closed.
var ErrClosed = errors.New("the client is closed")

// ErrSlotMoving is the case of tasks.ErrUnavailable that concerns only the keys of one slot in a Cluster.
var ErrSlotMoving = errors.New("a slot is moving between masters, and its keys are out of reach until it has moved")

// Explain turns an error of go-redis or asynq into one that names the server. The result matches
// tasks.ErrFull or tasks.ErrUnavailable if waiting may cure it. Explain goes by the error's text,
// since that is all that asynq keeps. It leaves nil and redis.Nil as they are.
// For a refusal, it asks Redis what is refused.
func (c *Conn) Explain(ctx context.Context, err error) error {
	address := c.target.address()
	switch {
	case err == nil, errors.Is(err, redis.Nil):
		return err
	case errors.Is(err, tasks.ErrRefused), errors.Is(err, tasks.ErrReadOnly):
		return err // It has been explained.
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case mentions(err, "OOM command"):
		return fmt.Errorf("%w: it is at its maxmemory; %s", tasks.ErrFull, MakeRoomAdvice)
	case ReadOnlyIn(err.Error()) != nil:
		return ReadOnlyIn(err.Error())
	case errors.Is(err, redis.ErrClosed):
		return ErrClosed
	case mentions(err, "WRONGPASS", "NOAUTH", "invalid password"):
		return fmt.Errorf("the Redis at %s refused the user name or password", address)
	case mentions(err, `"HTTP/1.`):
		return fmt.Errorf("%s is a web server, not Redis; %s", address, useServerAdvice)
	case mentions(err, slotMovingReplies...):
		return fmt.Errorf("%w at %s: %w", tasks.ErrUnavailable, address, ErrSlotMoving)
	case mentions(err, refusalReplies...):
		return c.explainRefusal(ctx, err)
	case isPermanent(err):
		return fmt.Errorf("the Redis at %s: %w", address, err)
	}
	// The cause is not wrapped, so that a socket's timeout cannot pass for the end of the caller's context.
	return fmt.Errorf("%w at %s: %s", tasks.ErrUnavailable, address, err.Error())
}

// isPermanent reports whether trying again would give the same error.
func isPermanent(err error) bool {
	if mentions(err, "NOPERM", "certificate") {
		return true
	}
	return isReply(err) && !mentions(err, temporaryReplies...) && !mentions(err, slotMovingReplies...)
}

// temporaryReplies are how Redis refuses a command while it starts, fails over or is overloaded.
var temporaryReplies = []string{
	"LOADING", "READONLY", "CLUSTERDOWN", "cluster is down", "MASTERDOWN", "NOREPLICAS",
	"MOVED", "BUSY ", "MISCONF", "UNBLOCKED", "max number of clients",
}

// slotMovingReplies are how Redis refuses a command whose keys are on two masters for now. The last is for a
// script that gets as far as a key which it did not declare, as asynq's do with the key of a task.
var slotMovingReplies = []string{"TRYAGAIN", "ASK ", "attempted to access a non local key"}

// isReply reports whether the error came from the server, and not from the network.
func isReply(err error) bool {
	var reply redis.Error
	return errors.As(err, &reply)
}

func mentions(err error, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(err.Error(), phrase) {
			return true
		}
	}
	return false
}
