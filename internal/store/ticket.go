package store

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

var passStep = loadStep("pass")

const (
	// fewTickets is how many tickets a step issues at once, and how many a batch has before workers ask for more.
	fewTickets = 2
	// maxTickets is the most tickets that a batch has in the queue of its priority.
	maxTickets = 64
)

// A Ticket gives one worker a turn at a batch. Whoever gets one from a step sends a task for it.
// lua/lib/tickets.lua says when they are issued.
type Ticket struct {
	tasks.Delivery       // the payload of the task
	Queue          Queue `json:"queue"`
}

// A Queue is where a ticket's task waits.
type Queue string

// FrontQueue is for the tickets of chunks that were lost or handed back.
const FrontQueue Queue = "front"

const startSuffix = "-start"

// StartQueue returns the queue for the ticket of a batch that had nothing waiting before.
func StartQueue(priority tasks.Priority) Queue { return Queue(priority) + startSuffix }

// IsStart reports whether the queue is a StartQueue.
func (q Queue) IsStart() bool { return strings.HasSuffix(string(q), startSuffix) }

// MainQueue returns the queue for the other tickets of a batch.
func MainQueue(priority tasks.Priority) Queue { return Queue(priority) }

// ticketsOf reads the field tickets of a step's reply.
func ticketsOf(batch string, reply fields) []Ticket {
	if !reply.has("tickets") {
		return nil
	}
	var tickets []Ticket
	_ = json.Unmarshal([]byte(reply["tickets"]), &tickets) // A sweep replaces any that cannot be read.
	for i := range tickets {
		tickets[i].Batch = batch
	}
	return tickets
}

// ticketsFor returns the argument max_tickets that lets one batch keep so many slots busy.
func ticketsFor(slots int) string {
	return strconv.Itoa(min(max(slots, fewTickets), maxTickets))
}

// Pass gives up the turn of a ticket, and returns the tickets that replace it. Slots is as for Lease.Claim.
func (s *Store) Pass(ctx context.Context, ticket Ticket, slots int) ([]Ticket, error) {
	args := named{"ticket": strconv.Itoa(ticket.Ticket), "max_tickets": ticketsFor(slots)}
	reply, err := s.runForFields(ctx, batchCall(passStep, Ref{ID: ticket.Batch, Epoch: ticket.Epoch}, args))
	return ticketsOf(ticket.Batch, reply), err
}
