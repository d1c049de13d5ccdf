package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
)

// forever stands for no timeout. go-redis gets it as its own timeouts, which bound a whole transfer.
// Turning those off would leave commands without a deadline, so that they would look like subscriptions.
const forever = 365 * 24 * time.Hour

// slowLinkAdvice is followed by the options to raise.
const slowLinkAdvice = "if Redis is up and the link is slow, raise the URL's"

// timeouts are how long Redis may be silent during a command.
type timeouts struct{ read, write time.Duration }

// newTimeouts takes the values that go-redis parsed from a URL: 0 if absent, and negative if turned off.
func newTimeouts(read, write time.Duration) timeouts {
	read = cmp.Or(read, readTimeout)
	write = cmp.Or(write, read)
	return timeouts{read: foreverIfOff(read), write: foreverIfOff(write)}
}

func foreverIfOff(timeout time.Duration) time.Duration {
	if timeout < 0 {
		return forever
	}
	return min(timeout, forever)
}

// String names the timeouts as a URL does.
func (t timeouts) String() string {
	if t.write == t.read {
		return fmt.Sprintf("read_timeout (now %s)", t.read)
	}
	return fmt.Sprintf("read_timeout (now %s) and write_timeout (now %s)", t.read, t.write)
}

// pool is how long a command waits for a free connection. go-redis would derive it from forever.
func (t timeouts) pool() time.Duration { return t.read + time.Second }

// DialHook applies the timeouts to each connection that dial makes.
//
// With the next two methods, it makes timeouts a redis.Hook. The Dialer option would be simpler, but a cluster
// client that has one does not look for a new master after a failed dial.
func (t timeouts) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, t.explainDialError(err)
		}
		return keepSocket(&silenceConn{Conn: conn, timeouts: t}, conn), nil
	}
}

// explainDialError names the timeouts, since a command that ran into one is tried again on a new
// connection. If that cannot be made in time either, only the dial's error reaches the caller.
func (t timeouts) explainDialError(err error) error {
	netErr, isNetErr := errors.AsType[net.Error](err)
	if isNetErr && netErr.Timeout() {
		return fmt.Errorf("no connection in time (%w); %s dial_timeout and %s", err, slowLinkAdvice, t)
	}
	return err
}

// ProcessHook changes nothing.
func (timeouts) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

// ProcessPipelineHook changes nothing.
func (timeouts) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

// keepSocket gives a wrapper the socket of the connection that it wraps. go-redis needs that
// to check that a pooled connection is still open. It does not check one under TLS.
func keepSocket(wrapper, wrapped net.Conn) net.Conn {
	if socket, ok := wrapped.(syscall.Conn); ok {
		return socketConn{Conn: wrapper, socket: socket}
	}
	return wrapper
}

type socketConn struct {
	net.Conn
	socket syscall.Conn
}

func (c socketConn) SyscallConn() (syscall.RawConn, error) { return c.socket.SyscallConn() }
