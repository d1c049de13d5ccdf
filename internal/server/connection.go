package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// A Connection returns the client of Redis. It fails with tasks.ErrUnavailable until Redis has first answered.
type Connection func() (*producer.Client, error)

// ConnectedTo returns the Connection of a client that is there already.
func ConnectedTo(client *producer.Client) Connection {
	return func() (*producer.Client, error) { return client, nil }
}

// UseRedis keeps a Connection open while use runs. If Redis is out of reach, use starts without it, and the
// Connection works once Redis answers. Any other fault at the first try, such as a wrong password, is an error.
func UseRedis(ctx context.Context, redis tasks.Redis, log *slog.Logger, use func(Connection) error) error {
	client, err := producer.Connect(ctx, redis)
	if err == nil {
		defer client.Close()
		return use(ConnectedTo(client))
	}
	if !errors.Is(err, tasks.ErrUnavailable) {
		return err
	}
	log.Warn("waiting for Redis; until then only the routes that store nothing work", "cause", err.Error())

	var late lateConnection
	late.last.Store(&connectOutcome{err: err})
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		late.keepTrying(ctx, redis, log)
	}()
	defer func() {
		cancel()
		<-stopped
		late.close()
	}()
	return use(late.get)
}

// A lateConnection is to a Redis that was out of reach at the start.
type lateConnection struct {
	last atomic.Pointer[connectOutcome]
}

type connectOutcome struct {
	client *producer.Client
	err    error
}

func (c *lateConnection) get() (*producer.Client, error) {
	last := c.last.Load()
	return last.client, last.err
}

// keepTrying returns once it has a client, or the context has ended. It logs each fault that waiting will not cure.
func (c *lateConnection) keepTrying(ctx context.Context, redis tasks.Redis, log *slog.Logger) {
	var logged string
	for {
		repeat.Pause(ctx)
		client, err := producer.Connect(ctx, redis)
		if err == nil {
			c.last.Store(&connectOutcome{client: client})
			log.Info("connected to Redis")
			return
		}
		if ctx.Err() != nil {
			return
		}
		if !errors.Is(err, tasks.ErrUnavailable) {
			if err.Error() != logged {
				logged = err.Error()
				log.Error("cannot use Redis", "cause", logged)
			}
			err = fmt.Errorf("%w: %w", tasks.ErrUnavailable, err)
		}
		c.last.Store(&connectOutcome{err: err})
	}
}

func (c *lateConnection) close() {
	if client := c.last.Load().client; client != nil {
		_ = client.Close() // The server has stopped.
	}
}

// connected is the server as the routes that need Redis see it.
type connected struct {
	*server
	client *producer.Client
}

func (s *server) withRedis(h func(connected, http.ResponseWriter, *http.Request) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		client, err := s.connection()
		if err != nil {
			return err
		}
		return h(connected{server: s, client: client}, w, r)
	}
}

func (s *server) overview(ctx context.Context) (tasks.Overview, error) {
	client, err := s.connection()
	if err != nil {
		return tasks.Overview{}, err
	}
	return client.Overview(ctx)
}
