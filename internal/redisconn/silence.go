package redisconn

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// bytesPerTimeout is the least that a link must carry in the time of one timeout.
	bytesPerTimeout = 64 << 10
	// maxBuffered is the most of a request that is taken to lie in buffers on the way to Redis.
	maxBuffered = 4 << 20
)

// A silenceConn ends a command when no bytes pass for too long, however long the whole transfer takes.
//
// go-redis sets a write deadline before each request, and a read deadline before its reply. Those still hold,
// and carry the deadline of the caller's context. The one read without a deadline is that of a subscription,
// which may be silent for ever. One goroutine may read while another writes.
type silenceConn struct {
	net.Conn
	timeouts timeouts

	readDeadline  time.Time
	writeDeadline time.Time
	requestBytes  atomic.Int64 // how much of the present request has been written
	readTimedOut  bool
}

func (c *silenceConn) SetDeadline(deadline time.Time) error {
	return errors.Join(c.SetReadDeadline(deadline), c.SetWriteDeadline(deadline))
}

func (c *silenceConn) SetReadDeadline(deadline time.Time) error {
	c.readDeadline = deadline
	return c.Conn.SetReadDeadline(deadline)
}

// SetWriteDeadline also marks the start of a request.
func (c *silenceConn) SetWriteDeadline(deadline time.Time) error {
	c.requestBytes.Store(0)
	c.writeDeadline = deadline
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *silenceConn) Read(p []byte) (int, error) {
	if c.readDeadline.IsZero() {
		return c.Conn.Read(p)
	}
	// go-redis drops the error of its first look at a reply, and would wait all over again.
	if c.readTimedOut {
		return 0, silenceError{c.timeouts}
	}
	silenceEnds := c.endOfSilence(c.timeouts.read)
	if err := c.Conn.SetReadDeadline(earlier(silenceEnds, c.readDeadline)); err != nil {
		return 0, err
	}
	n, err := c.Conn.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) && silenceEnds.Before(c.readDeadline) {
		c.readTimedOut = true
		return n, silenceError{c.timeouts}
	}
	return n, err
}

// Write sends p in pieces, and each piece that passes counts as progress.
func (c *silenceConn) Write(p []byte) (int, error) {
	if c.writeDeadline.IsZero() {
		return c.Conn.Write(p)
	}
	written := 0
	for piece := range slices.Chunk(p, bytesPerTimeout) {
		n, err := c.writePiece(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (c *silenceConn) writePiece(piece []byte) (int, error) {
	silenceEnds := c.endOfSilence(c.timeouts.write)
	if err := c.Conn.SetWriteDeadline(earlier(silenceEnds, c.writeDeadline)); err != nil {
		return 0, err
	}
	n, err := c.Conn.Write(piece)
	c.requestBytes.Add(int64(n))
	if errors.Is(err, os.ErrDeadlineExceeded) && silenceEnds.Before(c.writeDeadline) {
		return n, silenceError{c.timeouts}
	}
	return n, err
}

// endOfSilence returns when to give up if nothing passes from now on. Bytes that were written may still be on
// their way through the buffers of the kernel or a proxy. That looks like silence, so they add to the time.
func (c *silenceConn) endOfSilence(timeout time.Duration) time.Time {
	buffered := min(c.requestBytes.Load(), maxBuffered)
	timeToDrain := timeout / bytesPerTimeout * time.Duration(buffered)
	return time.Now().Add(timeout + timeToDrain)
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// A silenceError has its advice in its text, since that is all that asynq keeps.
type silenceError struct{ timeouts timeouts }

func (e silenceError) Error() string {
	return fmt.Sprintf("no answer in time; %s %s", slowLinkAdvice, e.timeouts)
}

// Timeout makes go-redis try the command again. It is false, because go-redis
// would take true for the end of any context that has a deadline.
func (silenceError) Timeout() bool { return false }
