package server

import (
	"net/http"
	"time"

	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

func (s *server) job(w http.ResponseWriter, r *http.Request) error {
	var q producer.Query
	result, err := s.get(r, &q, params{"with_puzzles": flag(&q.Puzzles)})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

func (s *server) drawing(w http.ResponseWriter, r *http.Request) error {
	result, err := s.get(r, &producer.Query{Puzzles: true}, params{})
	if err != nil {
		return err
	}
	if len(result.Puzzle.Cells) == 0 {
		return refuse(http.StatusNotFound, "job "+result.ID.String()+" is invalid, and has no board to draw")
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	return draw.SVG(w, result.Puzzle, result.Path)
}

// get reads the job that a request names.
func (s *server) get(r *http.Request, q *producer.Query, p params) (tasks.Result, error) {
	p["wait"] = queryWait(q)
	if err := p.read(r); err != nil {
		return tasks.Result{}, err
	}
	id, err := tasks.ParseJobID(r.PathValue("id"))
	if err != nil {
		return tasks.Result{}, err
	}
	if err := s.reachable(r, *q); err != nil {
		return tasks.Result{}, err
	}
	return s.client.Get(r.Context(), id, *q)
}

// queryWait is the setter of "wait" for a query.
func queryWait(q *producer.Query) func(string) error {
	return func(value string) error {
		var wait time.Duration
		err := waitTime(&wait)(value)
		q.Wait, q.Deadline = wait > 0, time.Now().Add(wait)
		return err
	}
}
