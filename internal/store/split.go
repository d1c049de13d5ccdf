package store

import (
	"context"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

var splitStep = loadStep("split")

// SplitParams say where to cut a chunk. They count the Assigned jobs alone.
type SplitParams struct {
	Done      int // how many have their outcomes. The next one is being solved.
	PieceJobs int // how many of the later ones go in each waiting piece
	Slots     int // as for Claim
}

// A piece is one of the chunks that a split makes, as lua/split.lua takes it.
type piece struct {
	First         int  `json:"first,string"`
	Jobs          int  `json:"jobs"`
	InputBytes    int  `json:"input_bytes"`
	OutcomesBytes int  `json:"outcomes_bytes"`
	Kept          bool `json:"kept"`
}

// Split cuts the chunk around the job that is being solved, and does not touch that job meanwhile. The lease
// then holds that job alone, and the later ones wait for any worker. If some are done, Split returns a
// second lease for those. The caller commits that one first; the first lease renews and releases both.
//
// A lease can be split once, and only if it has several Assigned jobs.
func (l *Lease) Split(ctx context.Context, params SplitParams) (done *Lease, tickets []Ticket, err error) {
	pieces := l.planPieces(params)
	data, err := l.encodePieces(pieces)
	if err != nil {
		return nil, nil, err
	}
	args := named{"pieces": jsonList(pieces), "data": data, "max_tickets": ticketsFor(params.Slots)}
	reply, err := l.store.runForFields(ctx, l.chunkCall(splitStep, args))
	if err != nil {
		return nil, nil, lostIfGone(err)
	}

	running := pieces[0]
	if params.Done > 0 {
		done = new(*l)
		done.keepOnly(pieces[0], l.Assigned[:params.Done])
		running = pieces[1]
	}
	l.keepOnly(running, l.Assigned[params.Done:params.Done+1])
	return done, ticketsOf(l.ref.ID, reply), nil
}

// planPieces starts each piece but the first at an Assigned job, so that every piece has work to do.
func (l *Lease) planPieces(params SplitParams) []piece {
	pieces := []piece{{First: l.first, Kept: true}}
	if params.Done > 0 {
		pieces = append(pieces, piece{First: l.Assigned[params.Done].ID.Number, Kept: true})
	}
	for i := params.Done + 1; i < len(l.Assigned); i += params.PieceJobs {
		pieces = append(pieces, piece{First: l.Assigned[i].ID.Number})
	}
	end := l.first + len(l.results)
	for i := len(pieces) - 1; i >= 0; i-- {
		pieces[i].Jobs = end - pieces[i].First
		end = pieces[i].First
	}
	return pieces
}

// encodePieces returns the data of all the pieces, and sets their sizes.
// It starts from what was stored, since the lease's own jobs have changed and one still does.
func (l *Lease) encodePieces(pieces []piece) (string, error) {
	stored, err := l.decodeStored(nil)
	if err != nil {
		return "", err
	}
	var data strings.Builder
	for i := range pieces {
		p := &pieces[i]
		jobs := p.jobsIn(stored)
		outcomes := ""
		if l.outcomes != "" {
			outcomes = l.buffers.encoder.Outcomes(jobs)
		}
		for j := range jobs {
			jobs[j].Outcome = tasks.Outcome{Status: tasks.Pending}
		}
		input, _ := l.buffers.encoder.Input(jobs)
		p.InputBytes = len(input)
		p.OutcomesBytes = len(outcomes)
		data.WriteString(input)
		data.WriteString(outcomes)
	}
	return data.String(), nil
}

// jobsIn returns the piece's part of all the chunk's jobs.
func (p piece) jobsIn(chunk []tasks.Result) []tasks.Result {
	start := p.First - chunk[0].ID.Number
	return chunk[start : start+p.Jobs]
}

func (l *Lease) keepOnly(p piece, assigned []*tasks.Result) {
	l.first = p.First
	l.results = p.jobsIn(l.results)
	l.Assigned = assigned
}
