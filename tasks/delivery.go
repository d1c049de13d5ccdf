package tasks

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/hibiken/asynq"
)

// TypeChunk is the type of the asynq tasks. Their payload is a Delivery in JSON.
const TypeChunk = "puzzleq:chunk"

// FrontQueue is the asynq queue for work that should pass all other: chunks that were lost or handed back.
const FrontQueue = "puzzleq-front"

// Queue returns the asynq queue of the priority.
func (p Priority) Queue() string { return "puzzleq-" + string(p) }

// A Delivery gives a worker a turn at a batch. It only names the batch: the jobs
// stay in the store, which also decides who may solve which. So a delivery that
// is repeated or out of date does no harm.
type Delivery struct {
	Batch string `json:"batch"`
	Epoch string `json:"epoch"` // tells apart batches that had the same name
	First int    `json:"first"` // the first job of a chunk that was waiting; the worker may get another
	At    int64  `json:"at"`    // when it was sent, in Unix milliseconds on Redis's clock

	Since  int64 `json:"since,omitempty"`  // when that chunk began to wait, on the same clock
	Ticket int   `json:"ticket,omitempty"` // its number among the batch's deliveries
}

// TaskID returns an ID that no other delivery has.
func (d Delivery) TaskID() string {
	id := fmt.Sprintf("%s:%s:%d:%d", d.Batch, d.Epoch, d.First, d.At)
	if d.Ticket != 0 {
		id += ":" + strconv.Itoa(d.Ticket)
	}
	return id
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
