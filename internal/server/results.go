package server

import (
	"errors"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/tasks"
)

func (s connected) results(w http.ResponseWriter, r *http.Request) error {
	var req options.Request
	if err := readParams(r, append(req.ForResults(), waitOption(&req))...); err != nil {
		return err
	}
	if err := s.pingBeforeWait(r, &req); err != nil {
		return err
	}
	opts := req.OutputOptions(output.JSONL)
	out := &outbox{client: w, stalledExports: s.stalledExports}
	defer func() { _ = out.await() }() // A send is left only after an error, and that is the one to tell.
	body := &export{w: w, format: opts.Format, compress: acceptsGzip(r), outbox: out}
	rows := output.NewWriter(body, opts)

	query := req.Query()
	written := 0
	query.Waiting = func(tasks.Batch) error {
		if written > 0 { // The columns of CSV go by the first result.
			if err := rows.Flush(); err != nil {
				return err
			}
		}
		return body.flush()
	}
	var row tasks.Result // Sharing it saves an allocation for each result.
	place := s.newReadPlace(r)
	defer place.leave()
	leavePlace := func() {
		row = tasks.Result{}
		rows.Shrink()
		place.leave()
	}
	query.Reserve = func(bytes int) (int, error) {
		leavePlace()
		if body.hasBegun() {
			place.patience = 0 // It is too late for a 429.
		}
		if err := out.await(); err != nil {
			return 0, err
		}
		return place.reserve(bytes)
	}
	query.Behind = out.isStalled
	for result, err := range s.client.Results(r.Context(), r.PathValue("id"), query) {
		if err != nil {
			if req.Partial && errors.Is(err, tasks.ErrIncomplete) {
				break
			}
			if body.hasBegun() {
				_ = rows.Flush() // The client may be gone.
				body.markIncomplete(problemOf(r, err))
			}
			return err
		}
		row = result
		if err := rows.Write(&row); err != nil {
			return err
		}
		if err := out.sendUntilStalled(); err != nil {
			return err
		}
		written++
		if written == req.Limit {
			break
		}
	}
	leavePlace() // The client may yet stall on the last rows.
	if err := rows.Flush(); err != nil {
		return err
	}
	return body.close()
}

// pingBeforeWait makes a request fail at once if Redis is down. Its query would wait for Redis to return.
func (s connected) pingBeforeWait(r *http.Request, req *options.Request) error {
	if !req.Wait {
		return nil
	}
	return s.client.Ping(r.Context())
}
