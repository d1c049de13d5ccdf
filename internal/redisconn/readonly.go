package redisconn

import (
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

// readOnlyCauses explain the replies with which a Redis that can still be read refuses every write.
var readOnlyCauses = map[string]string{
	"READONLY":   "it is a read-only replica",
	"MISCONF":    "it cannot save to its disk, which may be full",
	"NOREPLICAS": "it has fewer replicas than its min-replicas-to-write",
}

// ReadOnlyIn returns an error that matches tasks.ErrReadOnly if a reply to a write is such a refusal, and else nil.
// The error does not say where Redis is.
func ReadOnlyIn(reply string) error {
	for code, cause := range readOnlyCauses {
		if strings.Contains(reply, code) {
			return readOnlyError{cause: cause}
		}
	}
	return nil
}

// A readOnlyError is a case of tasks.ErrUnavailable, since waiting may cure it, but does not share its words.
type readOnlyError struct{ cause string }

func (e readOnlyError) Error() string { return tasks.ErrReadOnly.Error() + ": " + e.cause }

func (readOnlyError) Unwrap() []error { return []error{tasks.ErrReadOnly, tasks.ErrUnavailable} }

// A replicaError is the readOnlyError of a single server that was found to be a replica before any write.
type replicaError struct{ address, master string }

func (e replicaError) Error() string {
	return "the Redis at " + e.address + " is a read-only replica: use the address of its master, " + e.master
}

// WithoutAddress is the message for someone who must not learn where Redis is.
func (e replicaError) WithoutAddress() string { return e.Unwrap().Error() }

func (replicaError) Unwrap() error { return ReadOnlyIn("READONLY") }
