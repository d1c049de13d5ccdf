package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// leaseMillis is how long a lease lasts unless it is renewed.
const leaseMillis = "5000"

// ErrLeaseLost means that a chunk is not, or no longer, this worker's to solve.
var ErrLeaseLost = errors.New("the chunk is not this worker's")

// A Lease is one worker's hold on one chunk. Its memory is reused: Aim it at a
// delivery, Claim it, solve what is Unsolved, then Commit or Release.
//
// A claim leaves a mark on the chunk that only its own worker removes, however
// late. The marks that remain are therefore workers that died, and never leases
// that ran out because Redis was away or full.
type Lease struct {
	Unsolved  []*tasks.Result
	MaxStates int
	Deaths    []int64 // for each worker that died on the chunk: the job it had noted, or 0

	store   *Store
	ref     Ref
	first   int
	token   string
	results []tasks.Result
	encoder encoder
	keys    resultKeys
	spread  bool // some result keys may have been written ahead of the commit
}

// NewLease returns a lease that is not aimed at anything yet.
func (s *Store) NewLease() *Lease { return &Lease{store: s} }

// Aim points the lease at the chunk of a delivery, as a new owner.
func (l *Lease) Aim(d tasks.Delivery) {
	l.ref, l.first, l.token, l.spread = Ref{d.Batch, d.Epoch}, d.First, rand.Text()[:12], false
}

func (l *Lease) call(ctx context.Context, script *redis.Script, args ...string) *redis.Cmd {
	cmd := l.store.call(ctx, script, l.ref, l.first, append([]string{l.token}, args...)...)
	cmd.SetErr(lostIfRefused(cmd.Err()))
	return cmd
}

func lostIfRefused(err error) error {
	if errors.Is(err, redis.Nil) || errors.Is(err, tasks.ErrNotFound) {
		return ErrLeaseLost
	}
	return err
}

// leased opens the scripts of a lease.
const leased = liveBatch + `
local token = args[1]
local mark = 'claim:' .. token
local owner = redis.call('HGET', chunk, 'owner') == token
`

var claimScript = redis.NewScript(leased + `
if batch.canceled or batch.fault then return false end
if not owner then
  if not redis.call('ZSCORE', waiting, first) then return false end
  redis.call('HSET', chunk, 'owner', token, mark, 0)
  redis.call('ZREM', waiting, first)
  redis.call('ZADD', leases, now + ` + leaseMillis + `, first)
  if redis.call('HSETNX', counts, 'mark_at', now) == 1 then
    local finished = redis.call('HGET', counts, 'finished')
    redis.call('HSET', counts, 'mark', finished, 'base_at', now, 'base', finished)
  end
end
local reply = {tonumber(batch.max_states)}
for _, field in ipairs(redis.call('HKEYS', chunk)) do
  if field ~= mark and string.sub(field, 1, 6) == 'claim:' then table.insert(reply, tonumber(redis.call('HGET', chunk, field))) end
end
return reply
`)

// Claim takes the chunk if it is waiting, and fails with ErrLeaseLost if not.
// A chunk that cannot be read marks its batch as damaged.
func (l *Lease) Claim(ctx context.Context) error {
	reply, err := l.call(ctx, claimScript).Int64Slice()
	if err != nil {
		return err
	}
	l.MaxStates, l.Deaths, l.Unsolved = int(reply[0]), reply[1:], l.Unsolved[:0]
	// Not through the script, which would take longer over the input than over all else.
	chunk, err := l.store.client.HGetAll(ctx, l.ref.chunkKey(l.first)).Result()
	if err != nil {
		return l.store.Explain(ctx, err)
	}
	if l.results, err = decodeChunk(l.results, tasks.JobID{Batch: l.ref.ID, Number: l.first}, chunk, true); err != nil {
		return l.blame(ctx, err)
	}
	for i := range l.results {
		if l.results[i].Status == tasks.Pending {
			l.Unsolved = append(l.Unsolved, &l.results[i])
		}
	}
	if len(l.Unsolved) == 0 {
		return l.blame(ctx, errDamaged)
	}
	return nil
}

var faultScript = redis.NewScript(leased + `
redis.call('HDEL', chunk, mark)
if not owner then return false end
redis.call('HSET', record, 'fault', args[2])
changed()
return 0
`)

func (l *Lease) blame(ctx context.Context, cause error) error {
	return cmp.Or(l.call(ctx, faultScript, chunkFault(l.first, cause)).Err(), unreadableChunk(l.ref.ID, l.first, cause))
}

var renewScript = redis.NewScript(leased + `
if not owner or batch.canceled then return false end
evenIfFull()
redis.call('ZADD', leases, now + ` + leaseMillis + `, first)
if args[2] then redis.call('HSET', chunk, mark, args[2]) end
return 0
`)

// Renew extends the lease, or fails with ErrLeaseLost. It alone may be called
// while the lease is otherwise in use.
func (l *Lease) Renew(ctx context.Context) error { return l.call(ctx, renewScript).Err() }

// Note records the job that is to blame if this worker dies now, or 0 for none.
func (l *Lease) Note(ctx context.Context, job int) error {
	return l.call(ctx, renewScript, strconv.Itoa(job)).Err()
}

var releaseScript = redis.NewScript(leased + `
redis.call('HDEL', chunk, mark)
if not owner then return 0 end
redis.call('HDEL', chunk, 'owner')
local sent = await(first, true)
return batch.canceled and 0 or sent
`)

// Release ends a claim that will not be committed, and hands the chunk to another worker.
func (l *Lease) Release(ctx context.Context) error {
	sent, err := l.call(ctx, releaseScript).Int64()
	if errors.Is(err, ErrLeaseLost) {
		return nil
	}
	if err != nil {
		return err
	}
	return l.store.enqueue(ctx, l.store.newEnqueuer(), l.ref.parcel(l.first, sent, ""))
}
