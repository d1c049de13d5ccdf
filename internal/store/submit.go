package store

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// Settings are what a batch stores beside its jobs.
type Settings struct {
	Priority  tasks.Priority
	MaxStates int
	Retention time.Duration
}

// A Submission adds jobs to one batch. Appending what is already stored changes
// nothing, and that is all there is to resuming.
type Submission struct {
	Ref
	Created bool // the batch did not exist before

	store    *Store
	priority tasks.Priority
	stored   int  // jobs that the batch had at the start
	limited  bool // Redis has a maxmemory
	enqueuer *asynq.Client
	encoder  encoder
}

var beginScript = redis.NewScript(batchNames + `
if batch.deleting then return redis.error_reply('CONFLICT is still being deleted; run delete again to finish that') end
if #fields == 0 then
  redis.call('HSET', record, 'format', 1, 'epoch', epoch, 'created', now,
    'priority', args[1], 'max_states', args[2], 'retention', args[3])
  redis.call('DEL', counts, chunks, waiting, leases, failed)
  redis.call('HSET', counts, 'total', 0, 'finished', 0, 'touched', now)
end
return {'epoch', batch.epoch or epoch, 'priority', batch.priority or args[1], 'total', redis.call('HGET', counts, 'total') or '0'}
`)

// Begin creates a batch, or opens the one of that name, which keeps its settings.
// If memory is limited, Append admits a chunk only while its results will fit.
func (s *Store) Begin(ctx context.Context, id string, settings Settings, limited bool) (*Submission, error) {
	fresh := Ref{id, rand.Text()[:10]}
	reply, err := s.call(ctx, beginScript, fresh, 0, string(settings.Priority), strconv.Itoa(settings.MaxStates),
		strconv.FormatInt(settings.Retention.Milliseconds(), 10)).StringSlice()
	if err != nil {
		return nil, err
	}
	found := hashOf(reply)
	return &Submission{
		Ref: Ref{id, found["epoch"]}, Created: found["epoch"] == fresh.Epoch,
		store: s, priority: tasks.Priority(found["priority"]), stored: found.int("total"), limited: limited,
		enqueuer: s.newEnqueuer(),
	}, s.Refresh(ctx, id)
}

const otherInput = `return redis.error_reply('CONFLICT holds other input; choose another name, or delete it first')`

const inputLost = `return redis.error_reply('UNREADABLE Redis lost part of its input; submit the same input again under that name')`

var appendScript = redis.NewScript(liveBatch + `
local digest, input, jobs, malformed, reserve = unpack(args)
if first <= total then
  if redis.call('HGET', chunk, 'digest') ~= digest then ` + otherInput + ` end
  return tonumber(redis.call('ZSCORE', waiting, first) or 0)
end
if batch.sealed then ` + otherInput + ` end
if batch.canceled then return redis.error_reply('CONFLICT was canceled; retry it first, or delete it') end
if first > total + 1 then ` + inputLost + ` end
redis.call('ZADD', chunks, first, first)
redis.call('DEL', chunk)
redis.call('HSET', chunk, 'digest', digest, 'input', input, 'jobs', jobs)
redis.call('HINCRBY', counts, 'total', jobs)
redis.call('HINCRBY', counts, 'malformed', malformed)
redis.call('HINCRBY', counts, 'reserve', reserve)
redis.call('HSET', counts, 'touched', now)
return await(first)
`)

// Append stores the next chunk, or checks it against the stored one. Enqueue must follow.
func (b *Submission) Append(ctx context.Context, jobs []tasks.Result) (Parcel, error) {
	first, malformed, reserve := jobs[0].ID.Number, 0, resultBytes(jobs)
	for i := range jobs {
		if jobs[i].Fault != nil {
			malformed++
		}
	}
	input := b.encoder.encode(jobs, true)
	if b.limited && first > b.stored {
		if err := b.store.admit(ctx, b.ID, len(input), reserve); err != nil {
			return Parcel{}, err
		}
	}
	sent, err := b.store.call(ctx, appendScript, b.Ref, first,
		b.encoder.digest, input, strconv.Itoa(len(jobs)), strconv.Itoa(malformed), strconv.Itoa(reserve)).Int64()
	return b.parcel(first, sent, b.priority), err
}

// Enqueue hands an appended chunk to asynq, unless it is finished or in a worker's
// hands already. It may be called at the same time as any other method.
func (b *Submission) Enqueue(ctx context.Context, p Parcel) error {
	return b.store.enqueue(ctx, b.enqueuer, p)
}

var touchScript = redis.NewScript(liveBatch + `
if not batch.sealed then
  evenIfFull()
  redis.call('HSET', counts, 'touched', now)
end
return 0
`)

// Touch shows that the submitter is alive. Call it every Heartbeat.
func (b *Submission) Touch(ctx context.Context) error {
	if err := b.store.call(ctx, touchScript, b.Ref, 0).Err(); err != nil {
		return err
	}
	return b.store.Refresh(ctx, b.ID)
}

var sealScript = redis.NewScript(liveBatch + `
if total > tonumber(args[1]) then ` + otherInput + ` end
if total < tonumber(args[1]) then ` + inputLost + ` end
evenIfFull()
redis.call('HSET', counts, 'touched', now)
redis.call('HSETNX', record, 'sealed', 1)
batch.sealed = 1
settle()
changed()
return 0
`)

// Seal declares that the batch has all its jobs. It reports whether they are as
// safe as this Redis can make them: false means that no replica confirmed in time.
func (b *Submission) Seal(ctx context.Context, total int) (safe bool, err error) {
	s := b.store
	if err := s.call(ctx, sealScript, b.Ref, 0, strconv.Itoa(total)).Err(); err != nil {
		return false, err
	}
	if err := s.Refresh(ctx, b.ID); err != nil {
		return false, err
	}
	master := redis.Cmdable(s.client)
	if s.cluster != nil {
		if master, err = s.cluster.MasterForKey(ctx, b.recordKey()); err != nil {
			return false, s.Explain(ctx, err)
		}
	}
	replication, err := infoOf(ctx, master, "replication")
	if err != nil || replication.int("connected_slaves") == 0 && !s.target.sentinel {
		return true, s.Explain(ctx, err)
	}
	// WAIT covers what came before its own connection's last write, so seal again beside it.
	pipe := master.Pipeline()
	sealScript.Eval(ctx, pipe, b.keys(0), b.args(0, []string{strconv.Itoa(total)})...)
	confirmed := pipe.Do(ctx, "WAIT", 1, (ioTimeout * 2 / 3).Milliseconds())
	if _, err := pipe.Exec(ctx); err != nil && !redis.IsPermissionError(err) {
		return false, s.explainFor(ctx, b.Ref, err)
	}
	replicas, _ := confirmed.Int()
	return replicas > 0, nil
}
