package redisconn

import (
	"context"
	"fmt"

	"github.com/puzzleq/puzzleq/tasks"
)

// Memory is the memory of one master. It is zero if the server will not say.
type Memory struct {
	Used  int // the bytes that count toward Limit
	Limit int // its maxmemory, or 0 for none

	policy string
}

// Memory returns the memory of every master.
func (c *Conn) Memory(ctx context.Context) ([]Memory, error) {
	masters, err := c.infoOfMasters(ctx, "memory")
	if err != nil {
		return nil, err
	}
	memories := make([]Memory, len(masters))
	for i, server := range masters {
		memories[i] = Memory{
			Used:   server.int("used_memory") - server.int("mem_not_counted_for_evict"),
			Limit:  server.int("maxmemory"),
			policy: server["maxmemory_policy"],
		}
	}
	return memories, nil
}

// CheckMemory reports whether any master has a maxmemory. It fails with
// tasks.ErrEvicts if one may evict keys, unless the configuration allows that.
func (c *Conn) CheckMemory(ctx context.Context) (limited bool, err error) {
	masters, err := c.Memory(ctx)
	if err != nil {
		return false, err
	}
	for _, memory := range masters {
		evicts := memory.policy != "" && memory.policy != "noeviction"
		if evicts && !c.target.config.AllowEviction {
			return false, fmt.Errorf("the Redis at %s has maxmemory-policy %s, which %w: set it to noeviction",
				c.target.address(), memory.policy, tasks.ErrEvicts)
		}
		if memory.Limit > 0 {
			limited = true
		}
	}
	return limited, nil
}
