package redisconn

import (
	"slices"
	"strings"
)

// A use is how much a program asks of Redis. Each includes those before it.
type use int

const (
	reading use = iota
	writing     // submitting and controlling batches
	working
	useCount
)

// scratchKey is the one key that a sample changes. Like the other keys below, it is spelled
// as the pattern that an ACL must cover, and nothing is stored under that name.
const scratchKey = "puzzleq:{index}:*"

// samples has a harmless call of each command that a use cannot do without, in a script or
// outside one, and of each kind of key and channel. @ stands for scratchKey.
var samples = [useCount][]string{
	reading: {
		"TIME", "EVAL return 0", "EVALSHA 0 0",
		"EXISTS @", "HGET @ f", "HMGET @ f", "HGETALL @", "HKEYS @", "LRANGE @ 0 0", "SISMEMBER @ m",
		"ZCOUNT @ 0 0", "ZRANGE @ 0 0", "ZRANGEBYSCORE @ 0 0", "ZREVRANGE @ 0 0", "ZREVRANK @ m",
		"ZSCORE @ m",
		"HGET puzzleq:batch:{*} f", "HGET puzzleq:batch:{*}:* f", "HGET asynq:{puzzleq-*}:* f",
		"SISMEMBER asynq:queues m",
	},
	writing: {
		"HSET @ f 1", "HSETNX @ f 1", "HINCRBY @ f 1", "HDEL @ f", "LPUSH @ m", "LREM @ 0 m", "SADD @ m",
		"ZADD @ 0 m", "ZREM @ m", "ZREMRANGEBYSCORE @ 0 0", "SET @ 1", "UNLINK @", "DEL @",
		"HDEL puzzleq:batch:{*} f", "HDEL puzzleq:batch:{*}:* f", "HDEL puzzleq:result:* f",
		"HDEL asynq:{puzzleq-*}:* f", "HDEL asynq:queues f",
		"PUBLISH puzzleq:changed *",
	},
	working: {
		"RPUSH @ m", "RPOPLPUSH @ @", "MSET @ 1", "GET @", "INCR @", "EXPIREAT @ 1", "DEL @",
	},
}

// A Cluster follows a slot that is moving with ASKING, and a worker there uses no transaction.
var (
	clusterSamples     = []string{"ASKING"}
	transactionSamples = []string{"WATCH @", "UNWATCH", "MULTI", "EXEC"}
)

// samplesFor returns the calls that a use needs on this topology. They leave no key behind.
func (c *Conn) samplesFor(u use) []string {
	calls := slices.Concat(samples[:u+1]...)
	if c.IsCluster() {
		calls = append(calls, clusterSamples...)
	} else if u == working {
		calls = append(calls, transactionSamples...)
	}
	for i, call := range calls {
		calls[i] = strings.ReplaceAll(call, "@", scratchKey)
	}
	return calls
}
