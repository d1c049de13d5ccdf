package store

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	beginStep  = loadStep("begin")
	appendStep = loadStep("append")
	touchStep  = loadStep("touch")
	sealStep   = loadStep("seal")
)

// BeginParams describe a batch to submit. A batch that exists keeps its own settings.
type BeginParams struct {
	ID        string
	Priority  tasks.Priority
	MaxStates int
	Retention time.Duration

	// MemoryIsLimited makes Append refuse a chunk whose results would not fit in Redis.
	MemoryIsLimited bool
}

// A Submission adds jobs to one batch. Appending what is already stored changes
// nothing, and that is all there is to resuming.
type Submission struct {
	Ref
	Created bool // the batch did not exist before

	store           *Store
	storedBefore    int // the jobs that the batch had at Begin
	memoryIsLimited bool
	encoder         codec.Encoder
}

// Begin creates a batch, or opens the one of that name.
func (s *Store) Begin(ctx context.Context, params BeginParams) (*Submission, error) {
	const epochLength = 10
	fresh := Ref{ID: params.ID, Epoch: rand.Text()[:epochLength]}
	found, err := s.runForFields(ctx, batchCall(beginStep, fresh, noChunk, named{
		"priority":   string(params.Priority),
		"max_states": strconv.Itoa(params.MaxStates),
		"retention":  strconv.FormatInt(params.Retention.Milliseconds(), 10),
	}))
	if err != nil {
		return nil, err
	}
	if err := s.UpdateIndex(ctx, params.ID); err != nil {
		return nil, err
	}
	return &Submission{
		Ref:             Ref{ID: params.ID, Epoch: found["epoch"]},
		Created:         found["epoch"] == fresh.Epoch,
		store:           s,
		storedBefore:    found.int("total"),
		memoryIsLimited: params.MemoryIsLimited,
	}, nil
}

// Append stores the next chunk, or checks it against the stored one.
// It returns the chunk if that needs a task.
func (b *Submission) Append(ctx context.Context, jobs []tasks.Result) ([]WaitingChunk, error) {
	first := jobs[0].ID.Number
	input, digest := b.encoder.Input(jobs)
	size := chunkSize{input: len(input), results: resultBytes(jobs)}
	if b.memoryIsLimited && first > b.storedBefore {
		if err := b.store.checkRoom(ctx, b.ID, size); err != nil {
			return nil, err
		}
	}
	return b.store.runForChunks(ctx, batchCall(appendStep, b.Ref, first, named{
		"digest":    digest,
		"input":     input,
		"jobs":      strconv.Itoa(len(jobs)),
		"malformed": strconv.Itoa(countMalformed(jobs)),
		"reserve":   strconv.Itoa(size.results),
	}))
}

func countMalformed(jobs []tasks.Result) int {
	count := 0
	for i := range jobs {
		if jobs[i].Fault != nil {
			count++
		}
	}
	return count
}

// Touch shows that the submitter is alive. Call it every HeartbeatInterval.
// It may be called at the same time as Append or Seal.
func (b *Submission) Touch(ctx context.Context) error {
	if err := b.store.run(ctx, batchCall(touchStep, b.Ref, noChunk, nil)).Err(); err != nil {
		return err
	}
	return b.store.UpdateIndex(ctx, b.ID)
}

// Seal declares that the batch has all its jobs. It reports whether they are as
// safe as this Redis can make them: false means that no replica confirmed them in time.
func (b *Submission) Seal(ctx context.Context, total int) (safe bool, err error) {
	s := b.store
	seal := batchCall(sealStep, b.Ref, noChunk, named{"total": strconv.Itoa(total)})
	if err := s.run(ctx, seal).Err(); err != nil {
		return false, err
	}
	if err := s.UpdateIndex(ctx, b.ID); err != nil {
		return false, err
	}
	sealAgain := func(pipe redis.Pipeliner) { seal.addTo(ctx, pipe) }
	safe, err = s.conn.AwaitReplica(ctx, b.recordKey(), sealAgain)
	if refusal := refusalIn(err, b.Ref); refusal != nil {
		return false, refusal
	}
	return safe, err
}
