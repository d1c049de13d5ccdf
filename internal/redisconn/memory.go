package redisconn

import (
	"context"
	"fmt"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

// Memory is the memory of one master. It is zero if the server will not say.
type Memory struct {
	Used  int // the bytes that count toward Limit
	Limit int // its maxmemory, or 0 for none

	policy string
}

// Memory asks every master for its memory.
func (c *Conn) Memory(ctx context.Context) ([]Memory, error) {
	masters, err := c.infoOfMasters(ctx, readMemoryAndReplication)
	if err != nil {
		return nil, err
	}
	c.lastInfo.remember(masters)
	return memoryOf(masters), nil
}

// RecentMemory is like Memory, but uses the last reading if that arrived within 100 ms.
func (c *Conn) RecentMemory(ctx context.Context) ([]Memory, error) {
	masters, err := c.recentInfo(ctx)
	if err != nil {
		return nil, err
	}
	return memoryOf(masters), nil
}

func memoryOf(masters infoByAddress) []Memory {
	memories := make([]Memory, 0, len(masters))
	for _, server := range masters {
		memories = append(memories, Memory{
			Used:   server.int("used_memory") - server.int("mem_not_counted_for_evict"),
			Limit:  server.int("maxmemory"),
			policy: server["maxmemory_policy"],
		})
	}
	return memories
}

// CheckMemory is RecentMemory, but fails with tasks.ErrEvicts if a
// master may evict puzzleq's keys, unless the configuration allows that.
func (c *Conn) CheckMemory(ctx context.Context) ([]Memory, error) {
	masters, err := c.RecentMemory(ctx)
	if err != nil {
		return nil, err
	}
	for _, memory := range masters {
		if mayEvictAnyKey(memory.policy) && !c.target.config.AllowEviction {
			return nil, fmt.Errorf("the Redis at %s has maxmemory-policy %s, which %w:"+
				" set it to noeviction or a volatile-* policy", c.target.address(), memory.policy, tasks.ErrEvicts)
		}
	}
	return masters, nil
}

// mayEvictAnyKey is false for the volatile policies. They evict only keys that have a TTL, and of those that
// puzzleq and asynq write, only asynq's statistics and its list of servers do. No work depends on them.
func mayEvictAnyKey(policy string) bool {
	return policy != "" && policy != "noeviction" && !strings.HasPrefix(policy, "volatile-")
}
