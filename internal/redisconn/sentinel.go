package redisconn

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/redis/go-redis/v9"
)

// An unknownMasterHook words the error for a master that the sentinels do not know. go-redis's own wraps
// redis.Nil, so every command would seem to have succeeded with an empty reply.
type unknownMasterHook struct{ masterName string }

func (h unknownMasterHook) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if errors.Is(err, redis.Nil) {
			return nil, fmt.Errorf("no Sentinel that answered knows a master named %q; check the URL's master_name",
				h.masterName)
		}
		return conn, err
	}
}

func (unknownMasterHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (unknownMasterHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
