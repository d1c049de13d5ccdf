package store

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// inFlight is how long after a chunk starts to wait its task may reach asynq.
const inFlight = 2 * time.Second

var reclaimScript = redis.NewScript(liveBatch + `
local frontBefore, restBefore, hurry = args[1], args[2], args[3] == 'true'
local reply = {}
if batch.ended or batch.fault then return reply end
local function reclaim(set, from, to)
  for _, lost in ipairs(redis.call('ZRANGEBYSCORE', set, from, to, 'LIMIT', 0, 256)) do
    evenIfFull()
    local key = record .. ':chunk:' .. lost
    redis.call('HDEL', key, 'owner')
    table.insert(reply, tonumber(lost))
    table.insert(reply, await(lost, hurry))
    table.insert(reply, tonumber(redis.call('HGET', key, 'jobs') or 0))
  end
end
reclaim(waiting, '(-' .. frontBefore, '(' .. restBefore)
reclaim(leases, '-inf', now)

-- A task that was dequeued but not claimed has until the next look.
for i = 4, #args, 2 do
  if math.abs(redis.call('ZSCORE', waiting, args[i]) or 0) == tonumber(args[i + 1]) then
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
// it waits for a task that will not come. A queue is first in, first out, so that
// is any chunk that was sent to it before the task at its head.
func (s *Store) Reclaim(ctx context.Context, r Record, survey Survey) (jobs int, err error) {
	before := func(queue string) string { return millis(survey.Oldest[queue].Add(-inFlight)) }
	args := []string{before(tasks.FrontQueue), before(r.Priority.Queue()), "true"}
	for _, active := range survey.Active[r.ID] {
		args = append(args, strconv.Itoa(active.First), strconv.FormatInt(active.At, 10))
	}
	return s.reclaim(ctx, r, args...)
}

func (s *Store) reclaim(ctx context.Context, r Record, args ...string) (jobs int, err error) {
	reply, err := s.call(ctx, reclaimScript, r.Ref, 0, args...).Int64Slice()
	enqueuer := s.newEnqueuer()
	for chunk := range slices.Chunk(reply, 3) {
		first, sent, count := int(chunk[0]), chunk[1], int(chunk[2])
		if err := s.enqueue(ctx, enqueuer, r.Ref.parcel(first, sent, r.Priority)); err != nil {
			return jobs, err
		}
		jobs += count
	}
	return jobs, err
}
