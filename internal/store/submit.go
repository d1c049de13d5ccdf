package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	beginStep = loadStep("begin")
	touchStep = loadStep("touch")
	sealStep  = loadStep("seal")
)

// Settings are what a batch is given when it is created.
type Settings struct {
	Priority  tasks.Priority
	MaxStates int
	Retention time.Duration // Redis keeps whole milliseconds
	NoKeys    bool
}

// BeginParams describe a batch to submit. A batch that exists keeps its own settings.
type BeginParams struct {
	ID string
	Settings

	// Restorable lets a later Begin create the batch again if Redis loses it.
	Restorable bool
	// Restores, unless it is zero, is the Origin that an earlier Begin gave. Begin then opens only that batch, or
	// creates it again if Redis has lost it. It refuses one that was deleted or canceled.
	Restores Origin

	// Memory is a recent reading of the masters. Append refuses a chunk whose results would not fit in them.
	Memory []redisconn.Memory
}

// A Submission adds jobs to one batch. Appending what is already stored changes
// nothing, and that is all there is to resuming.
type Submission struct {
	Ref
	Created  bool     // the batch did not exist before
	Settings Settings // the batch's own
	Origin   Origin

	store        *Store
	latest       Record // the batch as a step last gave it
	storedBefore int    // the jobs that the batch had at Begin
	allowance    int    // the bytes that it may add before it looks at Redis's memory again
}

// Begin creates a batch, or opens the one of that name.
func (s *Store) Begin(ctx context.Context, params BeginParams) (*Submission, error) {
	const epochLength = 10
	fresh := Ref{ID: params.ID, Epoch: rand.Text()[:epochLength]}
	begin := batchCall(beginStep, cmp.Or(params.Restores.Ref, fresh), named{
		"priority":   string(params.Priority),
		"max_states": strconv.Itoa(params.MaxStates),
		"retention":  strconv.FormatInt(params.Retention.Milliseconds(), 10),
		"no_keys":    strconv.FormatBool(params.NoKeys),
		"restorable": strconv.FormatBool(params.Restorable),
		"restores":   strconv.FormatBool(params.Restores != Origin{}),
		"noted_at":   params.Restores.notedAt,
		"lifetime":   strconv.FormatInt(originLifetime.Milliseconds(), 10),
	})
	begin.keys["origins"] = s.originsKey(params.ID)
	replies := s.runAll(ctx, []call{addToIndex(params.ID), begin})
	resultsToCome, indexErr := replies[0].Int()
	status, err := fieldsIn(replies[1])
	if err != nil || indexErr != nil {
		return nil, cmp.Or(err, indexErr)
	}
	record := recordOf(params.ID, status)
	return &Submission{
		Ref:          record.Ref,
		Created:      record.Ref == fresh,
		Settings:     settingsOf(status),
		Origin:       Origin{Ref: record.Ref, notedAt: status["noted_at"]},
		store:        s,
		latest:       record,
		storedBefore: record.Total,
		allowance:    allowanceIn(params.Memory, resultsToCome),
	}, nil
}

func settingsOf(status fields) Settings {
	return Settings{
		Priority:  tasks.Priority(status["priority"]),
		MaxStates: status.int("max_states"),
		Retention: time.Duration(status.int64("retention")) * time.Millisecond,
		NoKeys:    status.has("no_keys"),
	}
}

// Touch shows that the submitter is alive. Call it every HeartbeatInterval.
// It may be called at the same time as any other method.
func (b *Submission) Touch(ctx context.Context) error {
	record, err := b.store.runForRecord(ctx, batchCall(touchStep, b.Ref, nil))
	if err != nil {
		return err
	}
	return b.store.UpdateIndex(ctx, record)
}

// Seal declares that the batch has all its jobs, and returns it as it then is. It reports whether the jobs
// are as safe as this Redis can make them: false means that no replica confirmed them in time.
func (b *Submission) Seal(ctx context.Context, total int) (record Record, safe bool, err error) {
	s := b.store
	seal := batchCall(sealStep, b.Ref, named{"total": strconv.Itoa(total)})
	record, err = b.sealAndIndex(ctx, seal)
	if err != nil {
		return Record{}, false, err
	}
	sealAgain := func(pipe redis.Pipeliner) { seal.sendText(ctx, pipe) }
	safe, err = s.conn.AwaitReplica(ctx, b.recordKey(), sealAgain)
	if refusal := refusalIn(err, b.Ref); refusal != nil {
		return Record{}, false, refusal
	}
	return record, safe, err
}

// sealAndIndex takes one round trip for both, unless the batch turns out not to be as it was last seen.
func (b *Submission) sealAndIndex(ctx context.Context, seal call) (Record, error) {
	replies := b.store.runAll(ctx, []call{b.latest.indexEntry().update(), seal})
	status, err := fieldsIn(replies[1])
	if err != nil {
		return Record{}, err
	}
	record := recordOf(b.ID, status)
	if record.State.Ended() || record.Total != b.latest.Total {
		return record, b.store.UpdateIndex(ctx, record)
	}
	return record, replies[0].Err()
}
