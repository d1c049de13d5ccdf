package tasks

import "errors"

// The ways a request can fail, to be matched with errors.Is. A puzzle's own
// outcome is never an error: it is the Status of its result.
var (
	// ErrInvalid is a malformed ID, option or request.
	ErrInvalid = errors.New("invalid")
	// ErrNotFound is a batch or job that does not exist, or no longer does.
	ErrNotFound = errors.New("not found")
	// ErrConflict is a request that the batch's state or stored input rules out.
	ErrConflict = errors.New("conflict")
	// ErrUnavailable is a Redis that cannot be reached for now.
	ErrUnavailable = errors.New("cannot reach Redis")
	// ErrReadOnly is the case of ErrUnavailable in which Redis can still be read.
	ErrReadOnly = errors.New("Redis refuses writes")
	// ErrRefused is a Redis whose ACL forbids something that puzzleq needs, or that lacks a command.
	ErrRefused = errors.New("Redis refuses what puzzleq needs")
	// ErrFull is a Redis without room for the batch.
	ErrFull = errors.New("no room in Redis")
	// ErrEvicts is a Redis that may evict keys, where Redis.AllowEviction does not accept that.
	ErrEvicts = errors.New("can drop jobs and results unnoticed")
	// ErrIncomplete ends the results of a batch whose input is not all there.
	ErrIncomplete = errors.New("the batch is not fully submitted")
	// ErrUnreadable is stored data that is missing, damaged or of a newer format.
	ErrUnreadable = errors.New("unreadable stored data")
	// ErrInputLost is the case of ErrUnreadable that the same submit mends.
	ErrInputLost = errors.New("Redis lost part of its input")
)
