package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// The batch's rate is taken from base, which trails by one to two windows.
var commitScript = redis.NewScript(leased + `
if not owner or batch.canceled then return false end
redis.call('HDEL', chunk, 'owner', mark)
redis.call('HSET', chunk, 'outcomes', args[2])
redis.call('ZREM', leases, first)
for i = 3, #args, 2 do
  redis.call('HINCRBY', counts, args[i], args[i + 1])
  if args[i] == 'failed' then redis.call('ZADD', failed, first, first) end
end
local window = redis.call('HMGET', counts, 'mark_at', 'mark', 'finished')
if window[1] and now - window[1] >= 5000 then
  redis.call('HSET', counts, 'base_at', window[1], 'base', window[2], 'mark_at', now, 'mark', window[3])
end
changed()
return settle()
`)

// Commit stores the outcomes of the unsolved jobs, writes their result keys and
// moves the counters. It fails with ErrLeaseLost, having changed nothing, if the
// chunk was given to another worker or its batch was canceled or deleted.
func (l *Lease) Commit(ctx context.Context) error {
	args := append([]string{l.encoder.encode(l.results, false)}, increments(l.Unsolved)...)
	commit := l.commitAtOnce
	if l.store.cluster != nil {
		commit = l.commitSpread
	}
	l.keys.build(l.Unsolved)
	ended, err := commit(ctx, args)
	if ended {
		_ = l.store.Refresh(ctx, l.ref.ID) // only hastens what the sweeper would do
	}
	return err
}

// commitAtOnce writes the keys and runs the script in one transaction, which
// takes Redis a third less time than a script that writes the keys itself.
// Whatever could end the lease touches a watched key.
func (l *Lease) commitAtOnce(ctx context.Context, args []string) (ended bool, err error) {
	keys := l.ref.keys(l.first)
	var commit *redis.Cmd
	transaction := func(tx *redis.Tx) error {
		if err := renewScript.Run(ctx, tx, keys, l.ref.args(l.first, []string{l.token})...).Err(); err != nil {
			return err
		}
		pipe := tx.TxPipeline()
		written := pipe.Do(ctx, l.keys.mset...)
		// Not by its hash: a missing script would fail after the keys were written.
		commit = commitScript.Eval(ctx, pipe, keys, l.ref.args(l.first, append([]string{l.token}, args...))...)
		_, err := pipe.Exec(ctx)
		if redis.IsExecAbortError(err) {
			return errors.Join(err, written.Err(), commit.Err()) // they hold the reason
		}
		return err
	}
	for err = redis.TxFailedErr; errors.Is(err, redis.TxFailedErr); {
		err = l.store.client.Watch(ctx, transaction, l.ref.recordKey(), l.ref.chunkKey(l.first))
	}
	if err != nil {
		return false, lostIfRefused(l.store.explainFor(ctx, l.ref, err))
	}
	return commit.Bool()
}

// resultKeys is the MSET command that writes a chunk's result keys. It is most of
// what a worker sends, and so it is built in memory that is reused.
type resultKeys struct {
	text  []byte
	words []word // a key, its value, the next key...
	mset  []any
}

// A word goes to go-redis by its address, which unlike a slice needs no allocation.
type word []byte

func (w *word) MarshalBinary() ([]byte, error) { return *w, nil }

func (k *resultKeys) build(results []*tasks.Result) {
	prefix := resultPrefix(results[0].ID.Batch)
	k.text, k.words, k.mset = k.text[:0], k.words[:0], append(k.mset[:0], "mset")
	for _, result := range results {
		key := len(k.text)
		k.text = strconv.AppendInt(append(k.text, prefix...), int64(result.ID.Number), 10)
		value := len(k.text)
		k.text = result.AppendJSON(k.text, false)
		k.words = append(k.words, k.text[key:value], k.text[value:])
	}
	for i := range k.words {
		k.mset = append(k.mset, &k.words[i])
	}
}

// increments returns the counters that the results raise, each with its amount.
func increments(results []*tasks.Result) []string {
	byStatus, byMoves := map[tasks.Status]int{}, map[int]int{}
	for _, result := range results {
		if byStatus[result.Status]++; result.Status.HasPath() {
			byMoves[bucketOf(result.Moves()).Min]++
		}
	}
	pairs := []string{"finished", strconv.Itoa(len(results))}
	for status, count := range byStatus {
		pairs = append(pairs, string(status), strconv.Itoa(count))
	}
	for moves, count := range byMoves {
		pairs = append(pairs, movesField+strconv.Itoa(moves), strconv.Itoa(count))
	}
	return pairs
}

const movesField = "moves:"

// bucketOf keeps two digits, which bounds the size of a histogram.
func bucketOf(moves int) tasks.Bucket {
	width := 1
	for moves/width >= 100 {
		width *= 10
	}
	low := moves / width * width
	return tasks.Bucket{Min: low, Max: low + width - 1}
}
