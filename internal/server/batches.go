package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

// A page is a part of the list of batches.
type page struct {
	Batches []tasks.Batch `json:"batches"`
	Next    string        `json:"next,omitempty"` // the next page comes after this batch
}

func (s connected) list(w http.ResponseWriter, r *http.Request) error {
	var after string
	req := options.Request{Limit: defaultPageSize}
	afterOption := options.Option{Name: "after", Set: options.Text(&after, tasks.CheckBatchID)}
	if err := readParams(r, append(req.ForList(), afterOption)...); err != nil {
		return err
	}
	limit := min(req.Limit, maxPageSize)
	withOneMore := producer.ListOptions{States: req.States, After: after, Limit: limit + 1}
	p := page{Batches: []tasks.Batch{}}
	for batch, err := range s.client.List(r.Context(), withOneMore) {
		if err != nil {
			return err
		}
		if len(p.Batches) == limit {
			p.Next = p.Batches[limit-1].ID
			break
		}
		p.Batches = append(p.Batches, batch)
	}
	return writeJSON(w, http.StatusOK, p)
}

func (s connected) status(w http.ResponseWriter, r *http.Request) error {
	var req options.Request
	if err := readParams(r, waitOption(&req)); err != nil {
		return err
	}
	batch, err := s.statusAfterWait(r.Context(), r.PathValue("id"), &req)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, batch)
}

// statusAfterWait returns a batch's status once it has ended or the wait is over.
// In the second case it reads afresh, so that an old status does not hide an outage.
func (s connected) statusAfterWait(ctx context.Context, id string, req *options.Request) (tasks.Batch, error) {
	if req.Wait {
		waiting, cancel := context.WithTimeout(ctx, req.Timeout)
		defer cancel()
		batch, err := s.client.Wait(waiting, id)
		timedOut := waiting.Err() != nil && ctx.Err() == nil
		if !timedOut {
			return batch, err
		}
	}
	return s.client.Status(ctx, id)
}

func (s connected) cancel(w http.ResponseWriter, r *http.Request) error {
	if err := readParams(r); err != nil {
		return err
	}
	batch, err := s.client.Cancel(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, batch)
}

func (s connected) retry(w http.ResponseWriter, r *http.Request) error {
	var req options.Request
	if err := readParams(r, req.ForRetry()...); err != nil {
		return err
	}
	batch, err := s.client.Retry(r.Context(), r.PathValue("id"), req.MaxStates)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, batch)
}

func (s connected) delete(w http.ResponseWriter, r *http.Request) error {
	var req options.Request
	if err := readParams(r, req.ForDelete()...); err != nil {
		return err
	}
	err := s.client.Delete(r.Context(), r.PathValue("id"))
	ignored := req.IgnoreNotFound && errors.Is(err, tasks.ErrNotFound)
	if err != nil && !ignored {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s connected) workers(w http.ResponseWriter, r *http.Request) error {
	if err := readParams(r); err != nil {
		return err
	}
	overview, err := s.client.Overview(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, overview)
}
