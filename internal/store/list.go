package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

var indexMissedStep = loadStep("index_missed")

const (
	// maxListPage is the most batches that a listing reads in one round trip.
	maxListPage = 1000
	// missedSample is how many due batches index_missed.lua looks at, from either end.
	missedSample = 25
)

// ListParams say which batches List reads.
type ListParams struct {
	// After, unless it is "", names the batch that they follow. It may be in any state, but it must exist.
	After string
	// MaySkipEnded lets List leave out batches that have ended, so that their number costs nothing.
	MaySkipEnded bool
	// FirstPage is how many to read at first. Each later page is twice as large.
	FirstPage int
}

// List yields batches, newest first. Batches that come, end or go meanwhile cause no other to be
// skipped or repeated. One that cannot be read has only its ID and, in Stalled, the reason.
func (s *Store) List(ctx context.Context, params ListParams) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		cursor, err := s.startListing(ctx, params)
		if err != nil {
			yield(Record{}, err)
			return
		}
		for !cursor.atEnd {
			records, err := s.nextPage(ctx, cursor)
			if err != nil {
				yield(Record{}, err)
				return
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
		}
	}
}

// Count returns the number of batches.
func (s *Store) Count(ctx context.Context) (int, error) {
	count, err := s.conn.Client.ZCount(ctx, batchesKey, "-inf", "+inf").Result()
	return int(count), s.conn.Explain(ctx, err)
}

// A listCursor is a place in a list of batches. It holds the time and the name that
// the list is sorted by, so it stays valid when that batch leaves the list.
type listCursor struct {
	key      string
	created  float64 // of the last batch that was read
	batch    string
	pageSize int
	atEnd    bool
}

func (s *Store) startListing(ctx context.Context, params ListParams) (*listCursor, error) {
	cursor := &listCursor{key: batchesKey, created: math.Inf(1), pageSize: min(params.FirstPage, maxListPage)}
	if params.After != "" {
		created, err := s.conn.Client.ZScore(ctx, batchesKey, params.After).Result()
		if errors.Is(err, redis.Nil) {
			return nil, fmt.Errorf("batch %s %w", params.After, tasks.ErrNotFound)
		}
		if err != nil {
			return nil, s.conn.Explain(ctx, err)
		}
		cursor.created = created
		cursor.batch = params.After
	}
	if params.MaySkipEnded {
		missed, err := s.missedUnfinished(ctx)
		if err != nil {
			return nil, err
		}
		if !missed {
			cursor.key = unfinishedKey
		}
	}
	return cursor, nil
}

// missedUnfinished reports whether it finds an unfinished batch that is not on the list of those.
// A batch that the first release submits or retries is such a one, until its next sweep.
func (s *Store) missedUnfinished(ctx context.Context) (bool, error) {
	ids, err := s.run(ctx, call{
		step: indexMissedStep,
		keys: indexKeys,
		args: named{"count": strconv.Itoa(missedSample)},
	}).StringSlice()
	if err != nil {
		return false, err
	}
	records, err := s.listedRecords(ctx, ids)
	return slices.ContainsFunc(records, func(r Record) bool { return r.State.Unfinished() }), err
}

// nextPage reads the batches that follow a cursor, and moves it past them.
func (s *Store) nextPage(ctx context.Context, cursor *listCursor) ([]Record, error) {
	entries, err := s.conn.Client.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{
		Key: cursor.key, Start: cursor.created, Stop: "-inf", ByScore: true, Rev: true, Count: int64(cursor.pageSize),
	}).Result()
	if err != nil {
		return nil, s.conn.Explain(ctx, err)
	}
	var ids []string
	for _, entry := range entries {
		id := fmt.Sprint(entry.Member)
		// Batches that were created in the same millisecond come by falling name.
		if entry.Score < cursor.created || id < cursor.batch {
			ids = append(ids, id)
			cursor.created = entry.Score
			cursor.batch = id
		}
	}
	cursor.atEnd = len(entries) < cursor.pageSize
	readBefore := len(entries) - len(ids) // The next page may start with as many again, and must get past them.
	cursor.pageSize = min(2*cursor.pageSize, maxListPage) + readBefore
	return s.listedRecords(ctx, ids)
}

// listedRecords reads batches in one round trip. It leaves out those that are gone.
func (s *Store) listedRecords(ctx context.Context, ids []string) ([]Record, error) {
	calls := make([]call, len(ids))
	for i, id := range ids {
		calls[i] = batchCall(recordStep, Ref{ID: id}, nil)
	}
	var records []Record
	for i, reply := range s.runAll(ctx, calls) {
		status, err := fieldsIn(reply)
		switch {
		case err == nil:
			records = append(records, recordOf(ids[i], status))
		case errors.Is(err, tasks.ErrUnreadable):
			unreadable := tasks.Batch{ID: ids[i], Histogram: []tasks.Bucket{}, Stalled: err.Error()}
			records = append(records, Record{Batch: unreadable})
		case !errors.Is(err, tasks.ErrNotFound):
			return nil, err
		}
	}
	return records, nil
}
