package server

import (
	"context"
	"errors"
	"net/http"
	"time"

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

func (s *server) list(w http.ResponseWriter, r *http.Request) error {
	after, limit := "", defaultPageSize
	if err := (params{"after": text(&after, tasks.CheckBatchID), "limit": number(&limit, 1)}).read(r); err != nil {
		return err
	}
	p := page{Batches: []tasks.Batch{}}
	for batch, err := range s.client.Batches(r.Context(), after) {
		if err != nil {
			return err
		}
		if n := len(p.Batches); n == min(limit, maxPageSize) {
			p.Next = p.Batches[n-1].ID
			break
		}
		p.Batches = append(p.Batches, batch)
	}
	return writeJSON(w, http.StatusOK, p)
}

// answerBatch reads the parameters, and answers with the status that get returns.
func answerBatch(w http.ResponseWriter, r *http.Request, p params, get func(context.Context, string) (tasks.Batch, error)) error {
	if err := p.read(r); err != nil {
		return err
	}
	batch, err := get(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, batch)
}

func (s *server) status(w http.ResponseWriter, r *http.Request) error {
	var wait time.Duration
	return answerBatch(w, r, params{"wait": waitTime(&wait)}, func(ctx context.Context, id string) (tasks.Batch, error) {
		return s.await(ctx, id, wait)
	})
}

// await returns a batch's status once it has ended or the wait is over. In the
// second case it reads afresh, so that an outage is not hidden by an old status.
func (s *server) await(ctx context.Context, id string, wait time.Duration) (tasks.Batch, error) {
	if wait > 0 {
		waiting, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		if batch, err := s.client.Wait(waiting, id); waiting.Err() == nil || ctx.Err() != nil {
			return batch, err
		}
	}
	return s.client.Status(ctx, id)
}

func (s *server) cancel(w http.ResponseWriter, r *http.Request) error {
	return answerBatch(w, r, nil, s.client.Cancel)
}

func (s *server) retry(w http.ResponseWriter, r *http.Request) error {
	var maxStates int
	return answerBatch(w, r, params{"max_states": number(&maxStates, 1)}, func(ctx context.Context, id string) (tasks.Batch, error) {
		return s.client.Retry(ctx, id, maxStates)
	})
}

func (s *server) delete(w http.ResponseWriter, r *http.Request) error {
	var ignoreNotFound bool
	if err := (params{"ignore_not_found": flag(&ignoreNotFound)}).read(r); err != nil {
		return err
	}
	if err := s.client.Delete(r.Context(), r.PathValue("id")); err != nil && (!ignoreNotFound || !errors.Is(err, tasks.ErrNotFound)) {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (s *server) workers(w http.ResponseWriter, r *http.Request) error {
	if err := (params{}).read(r); err != nil {
		return err
	}
	overview, err := s.client.Overview(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, overview)
}
