package store

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// inFlight is how long after a chunk starts to wait its task may reach asynq.
const inFlight = 2 * time.Second

var reclaimScript = redis.NewScript(liveBatch + `
local reply = {now, 0}
if batch.ended or batch.fault then return reply end
local function reclaim(set, before)
  for _, lost in ipairs(redis.call('ZRANGEBYSCORE', set, '-inf', '(' .. before, 'LIMIT', 0, 256)) do
    evenIfFull()
    local key = record .. ':chunk:' .. lost
    redis.call('HDEL', key, 'owner')
    redis.call('ZREM', leases, lost)
    redis.call('ZADD', waiting, now, lost)
    reply[2] = reply[2] + (redis.call('HGET', key, 'jobs') or 0)
    table.insert(reply, tonumber(lost))
  end
end
reclaim(waiting, args[1])
reclaim(leases, string.format('%d', now))

-- A task that was dequeued but not claimed has until the next look.
for i = 2, #args, 2 do
  if tonumber(redis.call('ZSCORE', waiting, args[i]) or 0) == tonumber(args[i + 1]) then
    evenIfFull()
    redis.call('ZADD', waiting, 0, args[i])
  end
end

if redis.call('EXISTS', waiting, leases) == 0 and tonumber(redis.call('HGET', counts, 'finished')) ~= total then
  redis.call('HSET', record, 'fault', 'the list of its unfinished chunks is missing')
  changed()
end
return reply
`)

// Reclaim delivers a batch's lost chunks again, ahead of the backlog, and
// returns how many jobs they hold. A chunk is lost if its lease ran out, or if
// it waits for a task that will not come. The queues are first in, first out, so
// that is any chunk that was sent before the task at their head.
func (s *Store) Reclaim(ctx context.Context, r Record, survey Survey) (jobs int, err error) {
	head := min(survey.Oldest[tasks.FrontQueue].UnixMilli(), survey.Oldest[r.Priority.Queue()].UnixMilli())
	args := []string{millis(time.UnixMilli(head).Add(-inFlight))}
	for _, active := range survey.Active[r.ID] {
		args = append(args, strconv.Itoa(active.First), strconv.FormatInt(active.At, 10))
	}
	_, jobs, err = s.reclaim(ctx, r.Ref, args, func(int) string { return tasks.FrontQueue })
	return jobs, err
}

func (s *Store) reclaim(ctx context.Context, ref Ref, args []string, queueOf func(first int) string) (chunks, jobs int, err error) {
	reply, err := s.call(ctx, reclaimScript, ref, 0, args...).Int64Slice()
	if err != nil {
		return 0, 0, err
	}
	at, firsts, enqueuer := reply[0], reply[2:], s.newEnqueuer()
	for _, first := range firsts {
		delivery := tasks.Delivery{Batch: ref.ID, Epoch: ref.Epoch, First: int(first), At: at}
		if err := s.enqueue(ctx, enqueuer, queueOf(delivery.First), delivery); err != nil {
			return 0, 0, err
		}
	}
	return len(firsts), int(reply[1]), nil
}
