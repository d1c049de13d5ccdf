package tasks

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/hibiken/asynq"
)

// TypeChunk is the type of the asynq tasks. Their payload is a Delivery in JSON.
const TypeChunk = "puzzleq:chunk"

// FrontQueue is the asynq queue for work that should pass the backlog: lost
// chunks, and the first jobs of every batch.
const FrontQueue = "puzzleq-front"

// Queue returns the asynq queue of the priority.
func (p Priority) Queue() string { return "puzzleq-" + string(p) }

// A Delivery asks a worker to solve one chunk of a batch. It only names the
// chunk: the jobs stay in the store, which also decides who may solve them. So a
// delivery that is repeated or out of date does no harm.
type Delivery struct {
	Batch string `json:"batch"`
	Epoch string `json:"epoch"` // tells apart batches that had the same name
	First int    `json:"first"` // the number of the chunk's first job
	At    int64  `json:"at"`    // when it was sent, in Unix milliseconds on Redis's clock
}

// TaskID returns an ID that no other delivery has.
func (d Delivery) TaskID() string {
	return fmt.Sprintf("%s:%s:%d:%d", d.Batch, d.Epoch, d.First, d.At)
}

// Task returns the delivery as an asynq task.
//
// Workers recover lost chunks themselves. The task has retries only so that asynq, which
// finds a dead worker's task much later, hands it to a worker to drop and does not archive it.
// Its timeout is meant never to be reached, since a job is bounded by its budget of states.
func (d Delivery) Task() *asynq.Task {
	payload, _ := json.Marshal(d) // Strings and numbers always marshal.
	return asynq.NewTask(TypeChunk, payload, asynq.TaskID(d.TaskID()), asynq.MaxRetry(10), asynq.Timeout(24*time.Hour))
}
