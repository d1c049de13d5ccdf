package tasks

import (
	"fmt"
	"slices"
	"time"
)

// A Priority is a batch's share of the workers while other batches wait too.
type Priority string

// The priorities. None is ever starved.
const (
	High   Priority = "high"
	Normal Priority = "normal"
	Low    Priority = "low"
)

// Check fails with ErrInvalid unless p is one of the priorities.
func (p Priority) Check() error {
	if p != High && p != Normal && p != Low {
		return fmt.Errorf("%w priority %.40q: use high, normal or low", ErrInvalid, p)
	}
	return nil
}

// A State is where a batch stands.
type State string

// The states.
const (
	StateSubmitting State = "submitting" // its input is not all there
	StateRunning    State = "running"
	StateDone       State = "done"
	StateCanceled   State = "canceled"
)

// States returns every state.
func States() []State { return []State{StateSubmitting, StateRunning, StateDone, StateCanceled} }

// Check fails with ErrInvalid unless s is one of the states.
func (s State) Check() error {
	if !slices.Contains(States(), s) {
		return fmt.Errorf("%w state %.40q: use submitting, running, done or canceled", ErrInvalid, s)
	}
	return nil
}

// Unfinished reports whether the batch has yet to end. One that cannot be read is neither unfinished nor ended.
func (s State) Unfinished() bool { return s == StateSubmitting || s == StateRunning }

// Ended reports whether nothing more will happen to the batch by itself.
func (s State) Ended() bool { return s == StateDone || s == StateCanceled }

// A Batch is the status of one batch.
type Batch struct {
	ID        string    `json:"id"`
	State     State     `json:"state"`
	Total     int       `json:"total"`
	Finished  int       `json:"finished"` // the sum of Counts
	Counts    Counts    `json:"counts"`
	Malformed int       `json:"malformed"` // invalid jobs in the input, finished or not
	Histogram []Bucket  `json:"histogram"` // of the jobs that have a path, by rising moves
	Priority  Priority  `json:"priority"`
	MaxStates int       `json:"max_states"`
	NoKeys    bool      `json:"no_keys,omitempty"` // its jobs have no result keys in Redis
	CreatedAt time.Time `json:"created_at"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`

	// JobsPerSecond is the recent rate, or the overall one once the batch has ended.
	JobsPerSecond float64 `json:"jobs_per_second"`
	// SecondsLeft is how long the unfinished jobs take at that rate, or 0 if unknown.
	SecondsLeft float64 `json:"seconds_left,omitempty"`
	// Stalled says why the batch is not moving, if it is not.
	Stalled string `json:"stalled,omitempty"`
}

// Two reasons for a stall that a program can act on. Stalled may also hold other text.
const (
	StalledNoWorker  = "no worker is alive"
	StalledAbandoned = "its submit stopped halfway; submit the same input again under the batch's name"
)

// Counts are a batch's finished jobs by status.
type Counts struct {
	Solved     int `json:"solved"`
	OverLimit  int `json:"over_limit"`
	Unsolvable int `json:"unsolvable"`
	Invalid    int `json:"invalid"`
	Failed     int `json:"failed"`
	Canceled   int `json:"canceled"`
}

// A Bucket counts the paths of Min to Max moves. Lengths under 100 have a
// bucket each, and longer ones share by their first two digits.
type Bucket struct {
	Min  int `json:"min"`
	Max  int `json:"max"`
	Jobs int `json:"jobs"`
}
