package dispatch

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/store"
)

// newestGap is the least time between two tasks that a worker takes out of order. It saves a
// round trip for each task where they are so quick that the order hardly matters.
const newestGap = 100 * time.Millisecond

// moveNewestToHead acts on asynq's list of pending tasks, which grows on the left and is taken from the right.
// It is LMOVE, in commands that the ACL of every release allows.
var moveNewestToHead = redis.NewScript(`
local newest = redis.call('LRANGE', KEYS[1], 0, 1)
if #newest == 2 then
  redis.call('LREM', KEYS[1], 1, newest[1])
  redis.call('RPUSH', KEYS[1], newest[1])
end
return 0`)

// A newestTaker makes a worker take every other task of a start queue from its far end. A new batch then
// starts at once even behind a burst of others, and the oldest still get half of the turns.
type newestTaker struct {
	client   redis.Scripter // one without the pollHook
	tookLast map[store.Queue]bool
	lastAt   time.Time
}

// beforeDequeue is for asynq's one loop alone. If it fails, the oldest task is taken.
func (n *newestTaker) beforeDequeue(ctx context.Context, queue store.Queue) {
	isDue := queue.IsStart() && !n.tookLast[queue] && time.Since(n.lastAt) >= newestGap
	n.tookLast[queue] = isDue
	if isDue {
		n.lastAt = time.Now()
		_ = moveNewestToHead.Eval(ctx, n.client, []string{asynqPendingKey(queue)})
	}
}
