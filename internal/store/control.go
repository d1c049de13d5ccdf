package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

var cancelScript = redis.NewScript(liveBatch + `
if not batch.ended then
  evenIfFull()
  redis.call('HSET', record, 'canceled', 1, 'ended', now)
  changed()
end
return 0
`)

// Cancel refuses all further claims and commits. Whatever was not committed by
// then counts as canceled.
func (s *Store) Cancel(ctx context.Context, id string) error {
	if err := s.call(ctx, cancelScript, Ref{ID: id}, 0).Err(); err != nil {
		return err
	}
	return s.Refresh(ctx, id)
}

var resumeScript = redis.NewScript(liveBatch + `
if tonumber(args[1]) > tonumber(batch.max_states) then redis.call('HSET', record, 'max_states', args[1]) end
if batch.canceled or batch.fault then
  redis.call('HDEL', record, 'canceled', 'ended', 'fault')
  redis.call('HDEL', counts, 'mark_at', 'base_at')
  batch.ended = nil
  settle()
  changed()
end
return string.format('%d', now)
`)

// Retry runs a batch's canceled and failed jobs again, under a budget that is at least maxStates.
func (s *Store) Retry(ctx context.Context, id string, maxStates int) error {
	r, err := s.Record(ctx, Ref{ID: id})
	if err != nil {
		return err
	}
	resumed, err := s.call(ctx, resumeScript, r.Ref, 0, strconv.Itoa(maxStates)).Text()
	if err == nil {
		err = s.Refresh(ctx, id)
	}
	for more := r.State == tasks.StateCanceled || r.Fault != nil; more && err == nil; {
		var jobs int
		jobs, err = s.reclaim(ctx, r, resumed, resumed, "false")
		more = jobs > 0
	}
	for first := 0; err == nil; {
		var next []string
		next, err = s.client.ZRangeArgs(ctx, redis.ZRangeArgs{
			Key: r.Ref.failedKey(), Start: first + 1, Stop: "+inf", ByScore: true, Count: 1,
		}).Result()
		if err != nil || len(next) == 0 {
			return cmp.Or(s.Explain(ctx, err), s.Refresh(ctx, id))
		}
		first, _ = strconv.Atoi(next[0])
		if err = s.LookAt(ctx, id, r.now); err == nil { // in case this process dies before the enqueue
			err = s.reopen(ctx, r, first)
		}
	}
	return err
}

var reopenScript = redis.NewScript(liveBatch + `
if batch.canceled or not redis.call('ZSCORE', failed, first) or redis.call('HGET', chunk, 'outcomes') ~= args[1] then return 0 end
redis.call('HSET', chunk, 'outcomes', args[2])
for _, field in ipairs(redis.call('HKEYS', chunk)) do
  if string.sub(field, 1, 6) == 'claim:' then redis.call('HDEL', chunk, field) end
end
redis.call('ZREM', failed, first)
redis.call('HINCRBY', counts, 'failed', -args[3])
redis.call('HINCRBY', counts, 'finished', -args[3])
redis.call('HDEL', counts, 'mark_at', 'base_at')
redis.call('HDEL', record, 'ended')
if #args > 3 then redis.call('UNLINK', unpack(args, 4)) end
changed()
return await(first)
`)

// reopen makes a finished chunk's failed jobs pending again, and enqueues it.
func (s *Store) reopen(ctx context.Context, r Record, first int) error {
	ref := r.Ref
	stored, err := s.client.HGet(ctx, ref.chunkKey(first), "outcomes").Result()
	if err != nil && !errors.Is(err, redis.Nil) {
		return s.Explain(ctx, err)
	}
	results, err := decode(nil, tasks.JobID{Batch: ref.ID, Number: first}, stored)
	if err != nil {
		return unreadableChunk(ref.ID, first, err)
	}
	var keys []string
	for i := range results {
		if result := &results[i]; result.Status == tasks.Failed {
			result.Outcome = tasks.Outcome{Status: tasks.Pending}
			keys = append(keys, resultKey(result.ID))
		}
	}
	if len(keys) == 0 {
		return nil // another retry was first
	}
	args := []string{stored, new(encoder).encode(results, false), strconv.Itoa(len(keys))}
	if s.cluster == nil {
		args = slices.Concat(args, keys)
	}
	sent, err := s.call(ctx, reopenScript, ref, first, args...).Int64()
	if err == nil && sent != 0 && s.cluster != nil {
		err = s.unlinkSpread(ctx, keys) // no worker writes them before the enqueue
	}
	if err != nil {
		return err
	}
	return s.enqueue(ctx, s.newEnqueuer(), ref.parcel(first, sent, r.Priority))
}
