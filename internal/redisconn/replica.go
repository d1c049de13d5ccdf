package redisconn

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// replicaTimeout is below readTimeout, so that Redis gives up on a replica before the client gives up on Redis.
const replicaTimeout = readTimeout * 2 / 3

// AwaitReplica waits for one replica to receive all that was written to the master that holds a key.
// It reports false if none did in time, and true at once for a Redis that had no replica at its recent reading.
//
// WAIT covers only what came before the last write on its own connection. So write must add a write
// command to the pipeline that carries the WAIT.
func (c *Conn) AwaitReplica(ctx context.Context, key string, write func(redis.Pipeliner)) (safe bool, err error) {
	master, err := c.masterOf(ctx, key)
	if err != nil {
		return false, c.Explain(ctx, err)
	}
	server, err := c.recentInfoOf(ctx, master)
	if err != nil {
		return false, err
	}
	// A master under Sentinel is meant to have a replica, even if none is connected just now.
	if server.int("connected_slaves") == 0 && c.target.topology != sentinel {
		return true, nil
	}

	pipe := master.Pipeline()
	write(pipe)
	wait := pipe.Do(ctx, "WAIT", 1, replicaTimeout.Milliseconds())
	if _, err := pipe.Exec(ctx); err != nil && !redis.IsPermissionError(err) {
		return false, c.Explain(ctx, err)
	}
	confirmed, _ := wait.Int() // A forbidden WAIT confirms nothing.
	return confirmed > 0, nil
}

func (c *Conn) masterOf(ctx context.Context, key string) (*redis.Client, error) {
	if clusterClient, ok := c.Client.(*redis.ClusterClient); ok {
		return clusterClient.MasterForKey(ctx, key)
	}
	return c.Client.(*redis.Client), nil
}
