package store

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// ReadOptions say what Read should fetch.
type ReadOptions struct {
	Boards bool // the jobs' boards too
	Final  bool // nothing, unless every job of the chunk has its last status
}

// A Page is one chunk's results. With no Results, there is nothing to read there
// for now, or ever if Sealed and Past are both set.
type Page struct {
	Results  []tasks.Result
	Past     bool // the batch has no job of that number
	Sealed   bool // the batch has all its jobs
	Canceled bool
}

var readScript = redis.NewScript(liveBatch + `
local boards, final = args[1] == 'true', args[2] == 'true'
local reply = {'sealed', batch.sealed or '', 'canceled', batch.canceled or ''}
local function add(field, value)
  table.insert(reply, field)
  table.insert(reply, value or '')
end
if first > total then
  add('past', '1')
  return reply
end
local open = redis.call('ZSCORE', waiting, first) or redis.call('ZSCORE', leases, first)
if open and final and not batch.canceled then
  add('unfinished', '1')
  return reply
end
local outcomes = redis.call('HGET', chunk, 'outcomes')
if not open and not outcomes then
  return redis.error_reply('UNREADABLE the results from job ' .. ARGV[3] .. ' are missing')
end
add('outcomes', outcomes)
if boards or not outcomes then add('input', redis.call('HGET', chunk, 'input')) end
return reply
`)

// Read returns the chunk that starts at job first, in the memory of reuse.
func (s *Store) Read(ctx context.Context, ref Ref, first int, opts ReadOptions, reuse []tasks.Result) (Page, error) {
	reply, err := s.call(ctx, readScript, ref, first, strconv.FormatBool(opts.Boards), strconv.FormatBool(opts.Final)).StringSlice()
	chunk := hashOf(reply)
	page := Page{Past: chunk["past"] != "", Sealed: chunk["sealed"] != "", Canceled: chunk["canceled"] != ""}
	if err != nil || page.Past || chunk["unfinished"] != "" {
		return page, err
	}
	if page.Results, err = decodeChunk(reuse, tasks.JobID{Batch: ref.ID, Number: first}, chunk, opts.Boards); err != nil {
		return Page{}, unreadableChunk(ref.ID, first, err)
	}
	for i := range page.Results {
		if result := &page.Results[i]; page.Canceled && result.Status == tasks.Pending {
			result.Status = tasks.Canceled
		}
	}
	return page, nil
}

// Locate returns the first job of the last chunk that starts at or before a job.
func (s *Store) Locate(ctx context.Context, ref Ref, job int) (int, error) {
	firsts, err := s.client.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: ref.chunksKey(), Start: job, Stop: 1, ByScore: true, Rev: true, Count: 1,
	}).Result()
	if err != nil || len(firsts) == 0 {
		return 1, s.Explain(ctx, err)
	}
	return strconv.Atoi(firsts[0])
}
