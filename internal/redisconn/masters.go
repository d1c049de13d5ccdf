package redisconn

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// masterProbeTimeout bounds how long a master that is frozen delays CheckMastersTakeWrites.
const masterProbeTimeout = time.Second

// tryWrite replies with the error of a write to the key ARGV[1], which must not exist. The key is not
// declared, so that any master runs the script. Each refuses a write before it looks at the key's slot.
const tryWrite = `
local reply = redis.pcall('SET', ARGV[1], '', 'XX')
return type(reply) == 'table' and reply.err or ''`

// CheckMastersTakeWrites fails with tasks.ErrReadOnly if some master of a Cluster refuses all writes. It changes
// nothing, given a key that never exists. It passes over a master that is down or has just become a replica.
func (c *Conn) CheckMastersTakeWrites(ctx context.Context, absentKey string) error {
	ctx, cancel := context.WithTimeout(ctx, masterProbeTimeout)
	defer cancel()
	var first sync.Once
	var found error
	_ = c.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		reply, _ := master.Eval(ctx, tryWrite, nil, absentKey).Text()
		readOnly := ReadOnlyIn(reply)
		if readOnly != nil && !mentions(readOnly, readOnlyCauses["READONLY"]) {
			first.Do(func() { found = fmt.Errorf("%w (on a master of the Cluster)", readOnly) })
		}
		return nil
	})
	return found
}
