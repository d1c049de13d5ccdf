package redisconn

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// infoLifetime is how long a reading of the masters is used again, from when it arrived.
const infoLifetime = 100 * time.Millisecond

// An infoCache holds the last reading of the masters. It is safe for concurrent use.
type infoCache struct {
	mu      sync.Mutex
	masters infoByAddress // never changed, only replaced
	expires time.Time
	refresh *infoRefresh // nil unless one is under way
}

// An infoRefresh is one reading that several callers wait for.
type infoRefresh struct {
	done    chan struct{} // closed once the other fields are set
	masters infoByAddress
	err     error
}

func (cache *infoCache) remember(masters infoByAddress) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.masters = masters
	cache.expires = time.Now().Add(infoLifetime)
}

// get returns the last reading while it lasts. After that, callers share one call of read.
func (cache *infoCache) get(ctx context.Context, read func() (infoByAddress, error)) (infoByAddress, error) {
	cache.mu.Lock()
	if time.Now().Before(cache.expires) {
		defer cache.mu.Unlock()
		return cache.masters, nil
	}
	if cache.refresh == nil {
		cache.refresh = &infoRefresh{done: make(chan struct{})}
		go cache.runRefresh(cache.refresh, read)
	}
	refresh := cache.refresh
	cache.mu.Unlock()

	select {
	case <-refresh.done:
		return refresh.masters, refresh.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (cache *infoCache) runRefresh(refresh *infoRefresh, read func() (infoByAddress, error)) {
	refresh.masters, refresh.err = read()
	if refresh.err == nil {
		cache.remember(refresh.masters)
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.refresh = nil
	close(refresh.done)
}

// recentInfo returns at least the memory and replication sections of every master.
func (c *Conn) recentInfo(ctx context.Context) (infoByAddress, error) {
	return c.lastInfo.get(ctx, func() (infoByAddress, error) {
		// Others may be waiting for this reading, so it outlives the caller who began it.
		return c.infoOfMasters(context.WithoutCancel(ctx), readMemoryAndReplication)
	})
}

// recentInfoOf is like recentInfo for one master, and does not fail because another is down.
func (c *Conn) recentInfoOf(ctx context.Context, master *redis.Client) (info, error) {
	masters, err := c.recentInfo(ctx)
	if err != nil && !c.IsCluster() {
		return nil, err
	}
	server, isKnown := masters[master.Options().Addr]
	if err == nil && isKnown {
		return server, nil
	}
	server, err = readMemoryAndReplication(ctx, master)
	return server, c.Explain(ctx, err)
}
