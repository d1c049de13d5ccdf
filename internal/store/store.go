// Package store owns every Redis key, script and stored encoding.
//
// The store is the truth about a batch, and asynq only delivers. A chunk is in
// exactly one of three places:
//
//	         append             claim             commit
//	input ----------> waiting ---------> leased ---------> finished
//	                   ^  ^                |                  |
//	                   |  +----------------+                  |
//	                   |   release, reclaim                   |
//	                   +--------------------------------------+
//	                                   retry
//
// Each arrow is one atomic step that is safe to repeat, and each that ends at
// waiting is followed by an asynq task. Whatever goes wrong in between, the
// chunk is left waiting with no task or leased to nobody, and Reclaim mends both.
package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// format is the version of batch records and chunks that this release writes.
const format = 1

// A Store is a connection to Redis. It is safe for concurrent use.
type Store struct {
	client    redis.UniversalClient
	cluster   *redis.ClusterClient // client again, or nil if it is not one
	inspector *asynq.Inspector
	target    target
}

// Close closes the connections.
func (s *Store) Close() error { return s.client.Close() }

// Ping checks that Redis answers.
func (s *Store) Ping(ctx context.Context) error { return s.Explain(ctx, s.client.Ping(ctx).Err()) }

// A Ref names a batch. With an Epoch, it does not match a later batch of the same name.
type Ref struct{ ID, Epoch string }

func resultPrefix(batch string) string { return "puzzleq:result:" + batch + ":" }

func resultKey(id tasks.JobID) string { return resultPrefix(id.Batch) + strconv.Itoa(id.Number) }

// A batch's own keys share a hash tag, so that in a Cluster only the result keys spread.
func (r Ref) recordKey() string         { return "puzzleq:batch:{" + r.ID + "}" }
func (r Ref) chunksKey() string         { return r.recordKey() + ":chunks" }
func (r Ref) failedKey() string         { return r.recordKey() + ":failed" }
func (r Ref) chunkKey(first int) string { return r.recordKey() + ":chunk:" + strconv.Itoa(first) }

// keys are the KEYS of a batch script, in the order of batchNames.
func (r Ref) keys(first int) []string {
	record := r.recordKey()
	return []string{record, record + ":counts", r.chunksKey(), record + ":waiting", record + ":leases", r.failedKey(), r.chunkKey(first)}
}

// Scripts are put together from these openings, each of which builds on the one before.

// clock gives now, in milliseconds on Redis's clock.
const clock = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- A full Redis lets a script go on writing once it has deleted something.
local function evenIfFull() redis.call('HDEL', KEYS[1], '') end
`

// batchNames names the keys and arguments, reads the record as batch, and refuses a format that it does not know.
const batchNames = clock + `
local record, counts, chunks, waiting, leases, failed, chunk = unpack(KEYS)
local id, epoch, first = ARGV[1], ARGV[2], tonumber(ARGV[3])
local args = {}
for i = 4, #ARGV do args[i - 3] = ARGV[i] end

local batch = {}
local fields = redis.call('HGETALL', record)
for i = 1, #fields, 2 do batch[fields[i]] = fields[i + 1] end
if #fields > 0 and batch.format ~= '1' then
  return redis.error_reply('UNREADABLE its format is ' .. (batch.format or 'missing') .. ', and this release reads format 1; upgrade puzzleq')
end

local function changed() redis.call('PUBLISH', '` + changedChannel + `', id) end
`

// liveBatch also refuses a batch that is absent, being deleted or of another epoch.
const liveBatch = batchNames + `
if #fields == 0 or batch.deleting or epoch ~= '' and epoch ~= batch.epoch then
  return redis.error_reply('GONE batch')
end
local total = tonumber(redis.call('HGET', counts, 'total') or '')
if not total then return redis.error_reply('UNREADABLE its counters are missing') end

-- A waiting chunk's score is when it was sent: negative if to the front queue,
-- where lost chunks and every batch's first 16 jobs go.
local function await(first, lost)
  local sent = (lost or tonumber(first) <= 16) and -now or now
  redis.call('ZREM', leases, first)
  redis.call('ZADD', waiting, sent, first)
  return sent
end

-- settle ends the batch if all its jobs are finished.
local function settle()
  if batch.sealed and not batch.ended and tonumber(redis.call('HGET', counts, 'finished')) == total then
    redis.call('HSET', record, 'ended', now)
    return 1
  end
  return 0
end
`

// call runs a batch script for the chunk that starts at job first, or for none if that is 0.
func (s *Store) call(ctx context.Context, script *redis.Script, ref Ref, first int, args ...string) *redis.Cmd {
	cmd := script.Run(ctx, s.client, ref.keys(first), ref.args(first, args)...)
	cmd.SetErr(s.explainFor(ctx, ref, cmd.Err()))
	return cmd
}

func (r Ref) args(first int, rest []string) []any {
	return boxed(append([]string{r.ID, r.Epoch, strconv.Itoa(first)}, rest...))
}

// boxed makes command arguments of strings without an allocation for each.
func boxed(args []string) []any {
	values := make([]any, len(args))
	for i := range args {
		values[i] = &args[i]
	}
	return values
}

// explainFor is Explain for batch scripts, which have refusals of their own.
func (s *Store) explainFor(ctx context.Context, ref Ref, err error) error {
	if err == nil {
		return nil
	}
	switch code, detail, _ := strings.Cut(strings.TrimPrefix(err.Error(), "ERR "), " "); {
	case code == "GONE" && ref.Epoch == "":
		return fmt.Errorf("batch %s %w", ref.ID, tasks.ErrNotFound)
	case code == "GONE":
		return Gone(ref.ID)
	case code == "CONFLICT":
		return fmt.Errorf("%w: batch %s %s", tasks.ErrConflict, ref.ID, detail)
	case code == "UNREADABLE":
		return unreadable(ref.ID, detail)
	}
	return s.Explain(ctx, err)
}

// Gone is the error for a batch that was there a moment ago.
func Gone(batch string) error {
	return fmt.Errorf("batch %s %w any more: it was deleted, or Redis lost its data", batch, tasks.ErrNotFound)
}

func unreadable(batch, detail string) error {
	return fmt.Errorf("%w in batch %s: %s", tasks.ErrUnreadable, batch, detail)
}

// Explain turns an error of go-redis or asynq into one that names the server
// and matches tasks.ErrFull or tasks.ErrUnavailable where it should. It goes by
// the text, since that is all asynq keeps.
func (s *Store) Explain(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, redis.Nil) {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(err.Error(), phrase) {
				return true
			}
		}
		return false
	}
	var reply redis.Error
	switch {
	case says("OOM command"):
		return fmt.Errorf("%w: it is at its maxmemory; %s", tasks.ErrFull, fullCure)
	case says("WRONGPASS", "NOAUTH", "invalid password"):
		return fmt.Errorf("the Redis at %s refused the user name or password", s.target.address)
	case says("NOPERM", "certificate"),
		errors.As(err, &reply) && !says("LOADING", "READONLY", "CLUSTERDOWN", "TRYAGAIN", "MASTERDOWN", "NOREPLICAS",
			"MOVED", "ASK ", "BUSY ", "MISCONF", "UNBLOCKED", "max number of clients"):
		return fmt.Errorf("the Redis at %s: %w", s.target.address, err)
	}
	// Not wrapped: a socket's timeout must not pass for the end of the caller's context.
	return fmt.Errorf("%w at %s: %s", tasks.ErrUnavailable, s.target.address, err.Error())
}

const fullCure = "delete finished batches or raise maxmemory"

// Pause is how long to wait before trying a Redis in trouble again.
const Pause = 250 * time.Millisecond

// Persist calls try until it succeeds, the context ends, or keepOn rejects its error.
func Persist(ctx context.Context, try func() error, keepOn func(error) bool) error {
	for {
		if err := try(); err == nil || !keepOn(err) {
			return err
		}
		select {
		case <-time.After(Pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Every calls step at each interval until the context ends.
func Every(ctx context.Context, interval time.Duration, step func()) {
	for tick := time.Tick(interval); ; {
		select {
		case <-tick:
			step()
		case <-ctx.Done():
			return
		}
	}
}

// A hash is the fields and values of a Redis hash.
type hash map[string]string

func hashOf(pairs []string) hash {
	h := make(hash, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		h[pairs[i]] = pairs[i+1]
	}
	return h
}

// int returns 0 for a field that is absent.
func (h hash) int(field string) int {
	n, _ := strconv.Atoi(h[field])
	return n
}

// time returns the zero time for a field that is absent.
func (h hash) time(field string) time.Time {
	ms, err := strconv.ParseInt(h[field], 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func millis(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 10) }
