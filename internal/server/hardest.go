package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

// These are numbers of results, which docs/http.md and openapi.yaml state too.
const (
	defaultHardest = 10
	maxHardest     = 1000
)

// hardest answers with the results that have the most moves. It ranks the jobs first and
// then reads the chosen ones again, so that it never holds many long paths or large boards.
func (s connected) hardest(w http.ResponseWriter, r *http.Request) error {
	req := options.Request{Limit: defaultHardest}
	limit := options.Option{Name: "limit", Set: options.Count(&req.Limit, 1)}
	if err := readParams(r, append(req.ForOutput(), limit)...); err != nil {
		return err
	}
	place := s.newReadPlace(r)
	defer place.leave()
	toRank := producer.Query{Filter: req.Filter, Reserve: place.reserve}
	ranking, err := s.rank(r.Context(), r.PathValue("id"), toRank, min(req.Limit, maxHardest))
	if err != nil {
		return err
	}

	opts := req.OutputOptions(output.JSONL)
	w.Header().Set("Content-Type", contentType(opts.Format))
	rows := output.NewWriter(w, opts)
	for _, job := range ranking {
		result, err := s.client.Get(r.Context(), job.id, producer.Query{Puzzles: req.Puzzles, Reserve: place.reserve})
		if err != nil {
			return err
		}
		if err := rows.Write(&result); err != nil {
			return err
		}
	}
	return rows.Flush()
}

type rankedJob struct {
	id    tasks.JobID
	moves int
}

// hardestFirst keeps jobs with equal moves in input order.
func hardestFirst(a, b rankedJob) int {
	return cmp.Or(cmp.Compare(b.moves, a.moves), cmp.Compare(a.id.Number, b.id.Number))
}

// rank returns up to so many of the jobs that have a path so far, hardest first.
func (s connected) rank(ctx context.Context, batch string, query producer.Query, count int) ([]rankedJob, error) {
	var ranking []rankedJob
	for result, err := range s.client.Results(ctx, batch, query) {
		if errors.Is(err, tasks.ErrIncomplete) {
			break
		}
		if err != nil {
			return nil, err
		}
		if !result.Status.HasPath() {
			continue
		}
		job := rankedJob{id: result.ID, moves: result.Moves()}
		at, _ := slices.BinarySearchFunc(ranking, job, hardestFirst)
		ranking = slices.Insert(ranking, at, job)
		ranking = ranking[:min(len(ranking), count)]
	}
	return ranking, nil
}
