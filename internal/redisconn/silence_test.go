package redisconn

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on the false clock of synctest, over a pipe that has no buffer.

// onPipe runs a test on a connection that has a timeout of one second, and is ready for a command.
func onPipe(t *testing.T, test func(t *testing.T, conn *silenceConn, server net.Conn)) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		defer client.Close()
		defer server.Close()
		conn := &silenceConn{Conn: client, timeouts: newTimeouts(time.Second, 0)}
		wantError(t, conn.SetDeadline(time.Now().Add(forever)), nil)
		test(t, conn, server)
	})
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// request writes a request, which the server takes at once.
func request(t *testing.T, conn *silenceConn, server net.Conn, size int) {
	t.Helper()
	go func() { _, _ = io.CopyN(io.Discard, server, int64(size)) }()
	wantError(t, conn.SetWriteDeadline(time.Now().Add(forever)), nil)
	_, err := conn.Write(make([]byte, size))
	wantError(t, err, nil)
}

// readReplyAfter reads a reply that the server sends after a pause.
func readReplyAfter(conn *silenceConn, server net.Conn, pause time.Duration) error {
	reply := time.AfterFunc(pause, func() { _, _ = server.Write([]byte{1}) })
	defer reply.Stop()
	_, err := conn.Read(make([]byte, 1))
	return err
}

func TestHowLongAReplyMayTake(t *testing.T) {
	for _, test := range []struct {
		size    int
		allowed time.Duration
	}{
		{size: 20, allowed: time.Second},
		{size: 10 * bytesPerTimeout, allowed: 11 * time.Second},
		{size: 2 * maxBuffered, allowed: 65 * time.Second},
	} {
		onPipe(t, func(t *testing.T, conn *silenceConn, server net.Conn) {
			const margin = 10 * time.Millisecond
			request(t, conn, server, maxBuffered) // An earlier request adds nothing.
			request(t, conn, server, test.size)
			for range 3 {
				wantError(t, readReplyAfter(conn, server, test.allowed-margin), nil)
			}
			wantError(t, readReplyAfter(conn, server, test.allowed+margin), silenceError{conn.timeouts})
			wantError(t, readReplyAfter(conn, server, 0), silenceError{conn.timeouts})
		})
	}
}

func TestAWriteLastsWhileItMakesProgress(t *testing.T) {
	onPipe(t, func(t *testing.T, conn *silenceConn, server net.Conn) {
		const taken = 200 * bytesPerTimeout
		go func() {
			for range taken / bytesPerTimeout {
				time.Sleep(900 * time.Millisecond)
				_, _ = io.CopyN(io.Discard, server, bytesPerTimeout)
			}
		}()
		n, err := conn.Write(make([]byte, taken+1))
		wantError(t, err, silenceError{conn.timeouts})
		if n != taken {
			t.Errorf("wrote %d bytes, want %d", n, taken)
		}
	})
}

func TestAnEarlierDeadlineHolds(t *testing.T) {
	onPipe(t, func(t *testing.T, conn *silenceConn, server net.Conn) {
		wantError(t, conn.SetDeadline(time.Now().Add(time.Millisecond)), nil)
		wantError(t, readReplyAfter(conn, server, 2*time.Millisecond), os.ErrDeadlineExceeded)
		_, err := conn.Write([]byte{1})
		wantError(t, err, os.ErrDeadlineExceeded)
	})
}

func TestAReadWithoutADeadlineWaitsForEver(t *testing.T) {
	onPipe(t, func(t *testing.T, conn *silenceConn, server net.Conn) {
		wantError(t, readReplyAfter(conn, server, 0), nil)
		wantError(t, conn.SetReadDeadline(time.Time{}), nil)
		wantError(t, readReplyAfter(conn, server, time.Hour), nil)
	})
}

func TestTimeoutsFromAURL(t *testing.T) {
	const absent, off = 0, -1
	for _, test := range []struct{ parsed, want timeouts }{
		{timeouts{absent, absent}, timeouts{readTimeout, readTimeout}},
		{timeouts{time.Minute, absent}, timeouts{time.Minute, time.Minute}},
		{timeouts{absent, time.Minute}, timeouts{readTimeout, time.Minute}},
		{timeouts{off, absent}, timeouts{forever, forever}},
		{timeouts{100 * forever, off}, timeouts{forever, forever}},
	} {
		if got := newTimeouts(test.parsed.read, test.parsed.write); got != test.want {
			t.Errorf("%v: got %v, want %v", test.parsed, got, test.want)
		}
	}
}
