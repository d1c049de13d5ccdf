package redisconn

import (
	"context"
	"net/url"
	"time"

	"github.com/redis/go-redis/v9"
)

// blindReplicaTimeout bounds the wait for a replica where there may be none, since every submit then takes all of it.
const blindReplicaTimeout = 250 * time.Millisecond

// AwaitReplica waits for one replica to receive all that was written to the master that holds a key. It reports false
// if none did in time or Redis refuses WAIT, and true at once for a Redis that had no replica at its recent reading.
//
// WAIT covers only what came before the last write on its own connection. So write must add a write
// command to the pipeline that carries the WAIT.
func (c *Conn) AwaitReplica(ctx context.Context, key string, write func(redis.Pipeliner)) (safe bool, err error) {
	master, err := c.MasterOf(ctx, key)
	if err != nil {
		return false, c.Explain(ctx, err)
	}
	server, err := c.recentInfoOf(ctx, master)
	if err != nil {
		return false, err
	}
	timeout := c.target.replicaTimeout()
	switch {
	case server.int("connected_slaves") > 0:
	case c.target.topology == sentinel: // Its master is meant to have a replica, even if none is connected just now.
	case server["role"] == "" && c.refusesInfo.Load():
		timeout = min(timeout, blindReplicaTimeout)
	default:
		return true, nil
	}

	pipe := master.Pipeline()
	write(pipe)
	wait := pipe.Do(ctx, "WAIT", 1, timeout.Milliseconds())
	replies, _ := pipe.Exec(ctx) // Each command keeps its own error.
	for _, reply := range replies {
		if reply == wait && isReply(wait.Err()) && isPermanent(wait.Err()) {
			return false, nil
		}
		if err := reply.Err(); err != nil {
			return false, c.Explain(ctx, err)
		}
	}
	confirmed, err := wait.Int()
	return confirmed > 0, c.Explain(ctx, err)
}

// replicaTimeout is below the read timeout, so that Redis gives up on a replica before the client gives up on Redis.
func (t target) replicaTimeout() time.Duration {
	read := readTimeout
	option := url.Values{"read_timeout": t.url.Query()["read_timeout"]}
	parsed, err := redis.ParseURL("redis://?" + option.Encode())
	if err == nil && parsed.ReadTimeout > 0 {
		read = parsed.ReadTimeout
	}
	return max(read/3*2, time.Millisecond) // To WAIT, 0 means for ever.
}

// MasterOf returns the client of the master that holds a key.
func (c *Conn) MasterOf(ctx context.Context, key string) (*redis.Client, error) {
	if clusterClient, ok := c.Client.(*redis.ClusterClient); ok {
		return clusterClient.MasterForKey(ctx, key)
	}
	return c.Client.(*redis.Client), nil
}
