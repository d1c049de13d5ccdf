package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// The index is what is known across batches. In a Cluster it cannot change in
// one step with a batch, so it is a copy that Refresh brings up to date.
const (
	systemKey   = "puzzleq:{index}:system"   // hash: the backlog, totals of work done, the sweeper's turn
	batchesKey  = "puzzleq:{index}:batches"  // sorted set: batches by creation
	dueKey      = "puzzleq:{index}:due"      // sorted set: batches by when the sweeper should look
	standingKey = "puzzleq:{index}:standing" // hash: each batch's share of the backlog
)

// longestRest bounds how long a wrong entry in the index can last.
const longestRest = time.Hour

var indexScript = redis.NewScript(clock + `
local system, batches, due, standing = unpack(KEYS)
local id, seen, created, look, jobs, owed = unpack(ARGV)
local lastSeen, lastJobs, lastOwed = string.match(redis.call('HGET', standing, id) or '0 0 0', '(%d+) (%d+) (%d+)')
if tonumber(seen) >= tonumber(lastSeen) or tonumber(lastSeen) > now + 60000 then
  evenIfFull()
  redis.call('HINCRBY', system, 'backlog', string.format('%d', jobs - lastJobs))
  redis.call('HINCRBY', system, 'owed', string.format('%d', owed - lastOwed))
  if created == '' then
    redis.call('ZREM', batches, id)
    redis.call('ZREM', due, id)
    redis.call('HDEL', standing, id)
  else
    redis.call('ZADD', batches, created, id)
    redis.call('ZADD', due, look, id)
    redis.call('HSET', standing, id, seen .. ' ' .. jobs .. ' ' .. owed)
  end
end
return tonumber(redis.call('HGET', system, 'owed') or 0)
`)

var presenceScript = redis.NewScript(batchNames + `return {'now', string.format('%d', now), 'created', batch.created or ''}`)

// Refresh copies a batch's standing to the index, or drops a batch that is gone.
// Of two refreshes that cross, the one that read later wins.
func (s *Store) Refresh(ctx context.Context, id string) error {
	_, err := s.refresh(ctx, id)
	return err
}

// refresh also returns the bytes that the results of all batches will still take.
func (s *Store) refresh(ctx context.Context, id string) (owed int, err error) {
	r, err := s.Record(ctx, Ref{ID: id})
	created, look := millis(r.CreatedAt), r.now
	switch {
	case errors.Is(err, tasks.ErrNotFound):
		// A record that is there now is being deleted or is brand new. Either way it needs a look.
		var seen []string
		if seen, err = s.call(ctx, presenceScript, Ref{ID: id}, 0).StringSlice(); err == nil {
			r.now, created = hashOf(seen).time("now"), hashOf(seen)["created"]
			look = r.now
		}
	case r.State.Ended():
		look = r.now.Add(min(r.ExpiresAt.Sub(r.now), longestRest))
	}
	if err != nil {
		return 0, err
	}
	owed, err = indexScript.Run(ctx, s.client, []string{systemKey, batchesKey, dueKey, standingKey},
		id, millis(r.now), created, millis(look), r.Total-r.Finished, r.owed).Int()
	return owed, s.Explain(ctx, err)
}

var dueScript = redis.NewScript(clock + `return redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, ARGV[1])`)

// Due returns up to count batches that need a look, the longest due first.
func (s *Store) Due(ctx context.Context, count int) ([]string, error) {
	ids, err := dueScript.Run(ctx, s.client, []string{dueKey}, count).StringSlice()
	return ids, s.Explain(ctx, err)
}

// LookAt makes a batch due at a time, whatever its standing.
func (s *Store) LookAt(ctx context.Context, id string, due time.Time) error {
	return s.Explain(ctx, s.client.ZAddXX(ctx, dueKey, redis.Z{Member: id, Score: float64(due.UnixMilli())}).Err())
}

var listScript = redis.NewScript(`
local start = #ARGV == 1 and 0
for i = #ARGV, 2, -1 do
  local rank = not start and redis.call('ZREVRANK', KEYS[1], ARGV[i])
  start = start or rank and rank + 1
end
if not start then return redis.error_reply('GONE batch') end
return redis.call('ZREVRANGE', KEYS[1], start, start + ARGV[1] - 1)
`)

// List returns the IDs of up to count batches, newest first. They follow the last
// of the given ones that is still listed. Some may be gone by now.
func (s *Store) List(ctx context.Context, count int, after []string) ([]string, error) {
	ids, err := listScript.Run(ctx, s.client, []string{batchesKey}, boxed(append([]string{strconv.Itoa(count)}, after...))...).StringSlice()
	if err != nil && len(after) > 0 {
		return nil, s.explainFor(ctx, Ref{ID: after[len(after)-1]}, err)
	}
	return ids, s.Explain(ctx, err)
}
