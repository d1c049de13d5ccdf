package redisconn

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/puzzleq/puzzleq/tasks"
)

// A reply is an error as go-redis gives one that the server sent.
type reply string

func (r reply) Error() string { return string(r) }
func (reply) RedisError()     {}

func TestWhichErrorsAreWorthWaitingOut(t *testing.T) {
	target, err := parseTarget(tasks.Redis{URL: "redis://127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}
	client, err := target.newClient()
	if err != nil {
		t.Fatal(err)
	}
	_ = client.Close() // It must reach no server when a refusal is explained.
	conn := &Conn{Client: client, target: target}
	for _, test := range []struct {
		err               error
		full, unavailable bool
	}{
		{err: reply("OOM command not allowed when used memory > 'maxmemory'"), full: true},
		{err: errors.New("INTERNAL_ERROR: redis eval error: OOM command not allowed"), full: true},
		{err: reply("LOADING Redis is loading the dataset in memory"), unavailable: true},
		{err: reply("READONLY You can't write against a read only replica."), unavailable: true},
		{err: reply("ERR Script attempted to access a non local key in a cluster node"), unavailable: true},
		{err: reply("ERR Lua script attempted to access a non local key in a cluster node"), unavailable: true},
		{err: reply("TRYAGAIN Multiple keys request during rehashing of slot"), unavailable: true},
		{err: errors.New("connect: connection refused"), unavailable: true},
		{err: fmt.Errorf("read: %w", context.DeadlineExceeded), unavailable: true},
		{err: reply("WRONGPASS invalid username-password pair")},
		{err: reply("NOPERM this user has no permissions")},
		{err: reply("WRONGTYPE Operation against a key holding the wrong kind of value")},
		{err: errors.New("tls: failed to verify certificate")},
	} {
		got := conn.Explain(t.Context(), test.err)
		if got == nil {
			t.Errorf("%v: got no error", test.err)
		}
		if errors.Is(got, tasks.ErrFull) != test.full || errors.Is(got, tasks.ErrUnavailable) != test.unavailable {
			t.Errorf("%v: got %v", test.err, got)
		}
		if errors.Is(got, context.DeadlineExceeded) {
			t.Errorf("%v: it passes for the end of the caller's context", test.err)
		}
	}
}
