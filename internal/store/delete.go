package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/tasks"
)

var buryScript = redis.NewScript(batchNames + `
if #fields == 0 or epoch ~= '' and epoch ~= batch.epoch then return redis.error_reply('GONE batch') end
if args[1] and args[1] ~= (batch.ended or batch.sealed or 'never') then return 0 end
evenIfFull()
redis.call('HSET', record, 'deleting', 1)
changed()
return 0
`)

// Bury starts to delete a batch: from now on it is not found, and no commit can
// add to it. Purge removes its keys.
func (s *Store) Bury(ctx context.Context, ref Ref) error { return s.bury(ctx, ref) }

// Expired reports whether the batch's retention is over.
func (r Record) Expired() bool { return !r.ExpiresAt.IsZero() && !r.now.Before(r.ExpiresAt) }

// Expire buries a batch, unless it has been retried or completed since it was read.
func (s *Store) Expire(ctx context.Context, r Record) error {
	if r.EndedAt.IsZero() {
		return s.bury(ctx, r.Ref, "never")
	}
	return s.bury(ctx, r.Ref, millis(r.EndedAt))
}

func (s *Store) bury(ctx context.Context, ref Ref, ifEnded ...string) error {
	if err := s.call(ctx, buryScript, ref, 0, ifEnded...).Err(); err != nil {
		return err
	}
	return s.Refresh(ctx, ref.ID)
}

// purgeScript removes the jobs from first to the end of the batch, then
// describes the piece that is next, working backwards. In a Cluster the caller
// has removed their result keys, and gives no prefix.
var purgeScript = redis.NewScript(batchNames + `
if not batch.deleting or epoch ~= '' and epoch ~= batch.epoch then return false end
evenIfFull()
local total = tonumber(redis.call('HGET', counts, 'total') or 0)
local function lastChunk() return tonumber(redis.call('ZRANGE', chunks, -1, -1)[1] or 0) end
if first > 0 and first <= total then
  if args[1] ~= '' then
    local keys = {}
    for job = first, total do keys[#keys + 1] = args[1] .. string.format('%d', job) end
    redis.call('UNLINK', unpack(keys))
  end
  redis.call('UNLINK', chunk)
  for _, set in ipairs({chunks, waiting, leases, failed}) do redis.call('ZREM', set, first) end
  total = first - 1
  redis.call('HSET', counts, 'total', total)
end
if total == 0 and lastChunk() == 0 then
  redis.call('UNLINK', record, counts, chunks, waiting, leases, failed)
  return false
end
if total == 0 then -- the counters were lost, so go by the chunks
  total = lastChunk() + tonumber(args[2]) - 1
  redis.call('HSET', counts, 'total', total)
end
first = math.max(lastChunk(), total - tonumber(args[2]) + 1, 1)
return {'epoch', batch.epoch, 'priority', batch.priority, 'first', string.format('%d', first), 'last', string.format('%d', total),
  'sent', redis.call('ZSCORE', waiting, first) or ''}
`)

// tidyFor is how long Purge goes on taking tasks out of asynq. Each costs a scan
// of its queue, and a worker drops whichever are left.
const tidyFor = 5 * time.Second

// Purge removes the keys of a buried batch, a chunk at a time so that Redis is
// never held for long, and then frees its name. It does nothing to any other
// batch. It may be interrupted, and several may run at once.
func (s *Store) Purge(ctx context.Context, id string) error {
	ref, first, prefix, began := Ref{ID: id}, 0, resultPrefix(id), time.Now()
	if s.cluster != nil {
		prefix = ""
	}
	for {
		reply, err := s.call(ctx, purgeScript, ref, first, prefix, strconv.Itoa(chunk.MaxJobs)).StringSlice()
		if errors.Is(err, redis.Nil) {
			return s.Refresh(ctx, id)
		} else if err != nil {
			return err
		}
		next := hashOf(reply)
		ref.Epoch, first = next["epoch"], next.int("first")
		sent, _ := strconv.ParseInt(next["sent"], 10, 64)
		if p := ref.parcel(first, sent, tasks.Priority(next["priority"])); sent != 0 && time.Since(began) < tidyFor {
			_ = s.inspector.DeleteTask(p.queue, p.delivery.TaskID()) // a worker may have it by now
		}
		if s.cluster != nil {
			var keys []string
			for job := first; job <= next.int("last"); job++ {
				keys = append(keys, resultKey(tasks.JobID{Batch: id, Number: job}))
			}
			if err := s.unlinkSpread(ctx, keys); err != nil {
				return err
			}
		}
	}
}
