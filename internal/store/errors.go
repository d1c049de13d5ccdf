package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// ErrLeaseLost means that a worker has nothing more to do for a chunk. The chunk is
// another worker's, or it is finished, or its batch is canceled, damaged or deleted.
var ErrLeaseLost = errors.New("the chunk is not this worker's")

// ErrOtherKinds means that all of a batch's waiting chunks need kinds that the worker does not know.
var ErrOtherKinds = errors.New("the batch needs other workers")

// A step's refusal starts with one of these codes. See lua/lib/refuse.lua.
const (
	codeGone       = "GONE"
	codeConflict   = "CONFLICT"
	codeOtherInput = "OTHERINPUT"
	codeUnreadable = "UNREADABLE"
	codeInputLost  = "INPUTLOST"
	codeLeaseLost  = "LEASELOST"
)

// explain turns any error of a step about a batch into one for the store's callers.
func (s *Store) explain(ctx context.Context, ref Ref, err error) error {
	if refusal := refusalIn(err, ref); refusal != nil {
		return refusal
	}
	return s.conn.Explain(ctx, err)
}

// refusalIn returns the error that a step's refusal stands for, or nil if err holds no refusal.
func refusalIn(err error, ref Ref) error {
	reply, ok := errors.AsType[redis.Error](err)
	if !ok {
		return nil
	}
	text := strings.TrimPrefix(reply.Error(), "ERR ")
	code, detail, _ := strings.Cut(text, " ")
	switch code {
	case codeGone:
		if ref.Epoch == "" {
			return fmt.Errorf("batch %s %w", ref.ID, tasks.ErrNotFound)
		}
		return GoneError(ref.ID)
	case codeConflict:
		return fmt.Errorf("%w: batch %s %s", tasks.ErrConflict, ref.ID, detail)
	case codeOtherInput:
		return otherInputError(ref.ID)
	case codeUnreadable:
		return unreadableError(ref.ID, detail)
	case codeInputLost:
		return InputLostError(ref.ID)
	case codeLeaseLost:
		return ErrLeaseLost
	}
	return nil
}

// GoneError is the error for a batch that was there a moment ago.
func GoneError(batch string) error {
	return fmt.Errorf("batch %s %w any more: it was deleted, or Redis lost its data", batch, tasks.ErrNotFound)
}

// InputLostError is the error for a batch that has fewer jobs than were stored.
func InputLostError(batch string) error {
	return fmt.Errorf("%w in batch %s: %w; submit the same input again under that name",
		tasks.ErrUnreadable, batch, tasks.ErrInputLost)
}

func otherInputError(batch string) error {
	return fmt.Errorf("%w: batch %s holds other input; choose another name, or delete it first",
		tasks.ErrConflict, batch)
}

func otherCountingError(batch string, countsPaths bool) error {
	how := "without"
	if countsPaths {
		how = "with"
	}
	return fmt.Errorf("%w: batch %s was submitted %s counting paths; do the same to resume it, or choose another name",
		tasks.ErrConflict, batch, how)
}

func unreadableError(batch, detail string) error {
	return fmt.Errorf("%w in batch %s: %s", tasks.ErrUnreadable, batch, detail)
}

// chunkDamage says why the chunk that starts at job first cannot be decoded.
func chunkDamage(first int, cause error) string {
	return fmt.Sprintf("the chunk from job %d: %v", first, cause)
}
