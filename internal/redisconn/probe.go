package redisconn

import (
	"context"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A command that Redis refuses in the middle of a script leaves that script half done, and the error does not name
// it. So a program finds out before it writes. At first contact it asks whether the samples would be allowed, which
// changes nothing and logs no denial. Only if that leaves a doubt does it send them, to see what is refused.

// CheckWritable fails if Redis is a replica, cannot write to its disk, or refuses something that submitting and
// controlling batches need. It costs a round trip only while there is doubt.
func (c *Conn) CheckWritable(ctx context.Context) error { return c.check(ctx, writing) }

// CheckWorkable is CheckWritable for all that a worker needs. After an error, close the Conn:
// a Redis that has MULTI and no EXEC leaves a connection inside a transaction.
func (c *Conn) CheckWorkable(ctx context.Context) error { return c.check(ctx, working) }

// RecheckWritable is CheckWritable, but asks again even if that has passed.
func (c *Conn) RecheckWritable(ctx context.Context) error {
	err := c.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		if isAllowed, _ := c.askAbout(ctx, master, writing).Bool(); !isAllowed {
			c.inDoubt[writing].Store(true)
		}
		return nil
	})
	if err != nil {
		return c.Explain(ctx, err)
	}
	return c.CheckWritable(ctx)
}

func (c *Conn) check(ctx context.Context, u use) error {
	if !c.inDoubt[u].Load() {
		return nil
	}
	err := c.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		return c.tryWrites(ctx, master, u)
	})
	if err == nil {
		c.inDoubt[u].Store(false)
	}
	return c.Explain(ctx, err)
}

// allowsAll replies 1 if the user may make every call in ARGV. It fails on an
// unknown command, and on any Redis before 7.0.
const allowsAll = `
for _, call in ipairs(ARGV) do
  local words = {}
  for word in string.gmatch(call, '%S+') do
    table.insert(words, word)
  end
  if not redis.acl_check_cmd(unpack(words)) then
    return 0
  end
end
return 1`

// askAbout asks whether all the samples of a use are allowed.
func (c *Conn) askAbout(ctx context.Context, server redis.Scripter, u use) *redis.Cmd {
	return server.Eval(ctx, allowsAll, nil, c.samplesFor(u))
}

// tryWrites sends the samples of a use to one master, and looks at its state in the same round trip.
func (c *Conn) tryWrites(ctx context.Context, master *redis.Client, u use) error {
	pipe := master.Pipeline()
	ping := pipe.Ping(ctx)
	replication := pipe.Info(ctx, "replication")
	replies := c.sendSamples(ctx, pipe, u)
	if err := ping.Err(); err != nil && !isPingRefused(err) {
		return err
	}
	server, err := parseInfo(replication)
	if err != nil {
		return err
	}
	if c.isReplica(server) {
		return replicaError{address: c.target.address(), master: server["master_host"] + ":" + server["master_port"]}
	}
	return c.refusalAmong(replies)
}

// tryReads sends the samples for reading to one master.
func (c *Conn) tryReads(ctx context.Context, master *redis.Client) error {
	pipe := master.Pipeline()
	ping := pipe.Ping(ctx)
	replies := c.sendSamples(ctx, pipe, reading)
	if err := pingFailure(ping); err != nil {
		return err
	}
	return c.refusalAmong(replies)
}

// sendSamples adds the samples of a use to a pipeline, and sends it.
func (c *Conn) sendSamples(ctx context.Context, pipe redis.Pipeliner, u use) []*redis.Cmd {
	var replies []*redis.Cmd
	for _, call := range c.samplesFor(u) {
		var words []any
		for word := range strings.FieldsSeq(call) {
			words = append(words, word)
		}
		replies = append(replies, pipe.Do(ctx, words...))
	}
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	return replies
}
