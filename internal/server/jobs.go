package server

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/draw"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

func (s connected) job(w http.ResponseWriter, r *http.Request) error {
	var req options.Request
	if err := readParams(r, append(req.ForJob(), waitOption(&req))...); err != nil {
		return err
	}
	place := s.newReadPlace(r)
	defer place.leave()
	result, err := s.readJob(r, &req, place)
	if err != nil {
		return err
	}
	opts := req.OutputOptions(output.JSONL)
	if opts.Format == output.JSONL {
		w.Header().Set("Content-Type", "application/json") // One line of JSON Lines is JSON.
	} else {
		w.Header().Set("Content-Type", contentType(opts.Format))
	}
	rows := output.NewWriter(w, opts)
	if err := rows.Write(&result); err != nil {
		return err
	}
	return rows.Flush()
}

func (s connected) drawing(w http.ResponseWriter, r *http.Request) error {
	req := options.Request{Puzzles: true}
	if err := readParams(r, append(req.ForDrawing(), waitOption(&req))...); err != nil {
		return err
	}
	place := s.newReadPlace(r)
	defer place.leave()
	result, err := s.readJobToDraw(r, &req, place)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	err = draw.SVG(w, result.Puzzle, req.PathToDraw(&result))
	if illegal, ok := errors.AsType[*solver.IllegalMoveError](err); ok {
		return refuse(http.StatusBadRequest, "parameter path: "+illegal.Error())
	}
	return err
}

func (s connected) thumbnail(w http.ResponseWriter, r *http.Request) error {
	if err := readParams(r); err != nil {
		return err
	}
	place := s.newReadPlace(r)
	defer place.leave()
	result, err := s.readJobToDraw(r, &options.Request{Puzzles: true}, place)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	return draw.Thumbnail(w, result.Puzzle)
}

// readJobToDraw is readJob, and fails if the job has no board.
func (s connected) readJobToDraw(r *http.Request, req *options.Request, place *readPlace) (tasks.Result, error) {
	result, err := s.readJob(r, req, place)
	if err != nil {
		return tasks.Result{}, err
	}
	if err := chunk.CheckKindIsKnown(&result); err != nil {
		return tasks.Result{}, err
	}
	if len(result.Puzzle.Cells) == 0 {
		why := fmt.Sprintf("job %s is %s, and has no board to draw", result.ID, result.Status)
		return tasks.Result{}, refuse(http.StatusNotFound, why)
	}
	return result, nil
}

// readJob reads the job that the request's path names.
func (s connected) readJob(r *http.Request, req *options.Request, place *readPlace) (tasks.Result, error) {
	id, err := tasks.ParseJobID(r.PathValue("id"))
	if err != nil {
		return tasks.Result{}, err
	}
	if err := s.pingBeforeWait(r, req); err != nil {
		return tasks.Result{}, err
	}
	query := req.Query()
	query.Reserve = place.reserve
	return s.client.Get(r.Context(), id, query)
}
