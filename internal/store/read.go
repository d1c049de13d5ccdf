package store

import (
	"context"
	"strconv"

	"github.com/puzzleq/puzzleq/internal/codec"
	"github.com/puzzleq/puzzleq/tasks"
)

var (
	readStep   = loadStep("read")
	forgetStep = loadStep("forget")
)

// readBytes is the size at which a Read takes no further chunk.
const readBytes = 512 << 10

// ReadParams say which chunks to read, and how.
type ReadParams struct {
	Ref    Ref
	Job    int  // start at the chunk that holds this job
	Chunks int  // the most to read
	Boards bool // read the jobs' boards too
	Final  bool // stop before a job that does not have its last status, or before its chunk
	Room   int  // if the stored chunks take more bytes, the Page has nothing but its Bytes; 0 for no limit
}

// A Page is some chunks in a row, still encoded, with the state of their batch at the same moment.
// It has none if the batch has no such job so far, or if the first is not Final as asked.
type Page struct {
	Ref      Ref
	Total    int  // the jobs that the batch has so far
	Sealed   bool // those are all
	Canceled bool
	Record   Record // set only if there is no chunk

	wanted int // the job that was asked for
	first  int // the first job of the next chunk
	chunks []storedChunk

	partial  bool // its one chunk has pending jobs, at which a Final read must stop
	withheld int  // the bytes of the chunks for which there was no room
}

// A storedChunk has its outcomes, its input or both.
type storedChunk struct{ input, outcomes string }

// Read returns chunks as they stand.
func (s *Store) Read(ctx context.Context, params ReadParams) (Page, error) {
	reply, err := s.runForFields(ctx, batchCall(readStep, params.Ref, named{
		"job":    strconv.Itoa(params.Job),
		"count":  strconv.Itoa(params.Chunks),
		"boards": strconv.FormatBool(params.Boards),
		"final":  strconv.FormatBool(params.Final),
		"room":   strconv.Itoa(params.Room),
	}))
	if err != nil {
		return Page{}, err
	}
	if reply.has("withheld") {
		return Page{withheld: reply.int("withheld")}, nil
	}
	page := Page{
		Ref:      Ref{ID: params.Ref.ID, Epoch: reply["epoch"]},
		Total:    reply.int("total"),
		Sealed:   reply.has("sealed"),
		Canceled: reply.has("canceled"),
		wanted:   params.Job,
		first:    reply.int("first"),
		partial:  reply.has("partial"),
	}
	for n := 1; n <= reply.int("count"); n++ {
		suffix := strconv.Itoa(n)
		chunk := storedChunk{input: reply["input:"+suffix], outcomes: reply["outcomes:"+suffix]}
		page.chunks = append(page.chunks, chunk)
	}
	if page.partial && page.wantedJobIsPending() {
		page.chunks = nil
	}
	if !page.HasNext() {
		page.Record = recordOf(params.Ref.ID, reply)
	}
	return page, nil
}

// wantedJobIsPending leaves it to Next to report a chunk that is damaged.
func (p *Page) wantedJobIsPending() bool {
	results, _ := codec.Decode(nil, tasks.JobID{Number: p.first}, p.chunks[0].outcomes)
	at := p.wanted - p.first
	return at < len(results) && results[at].Status == tasks.Pending
}

// firstPending returns the index of the first pending job, or the number of jobs if there is none.
func firstPending(results []tasks.Result) int {
	for i := range results {
		if results[i].Status == tasks.Pending {
			return i
		}
	}
	return len(results)
}

// HasNext reports whether a chunk is left for Next.
func (p *Page) HasNext() bool { return len(p.chunks) > 0 }

// Bytes returns the size of the stored chunks, and of the largest one unpacked.
func (p *Page) Bytes() int {
	stored, largest := p.withheld, 0
	for _, chunk := range p.chunks {
		stored += len(chunk.input) + len(chunk.outcomes)
		largest = max(largest, codec.PlainSize(chunk.input)+codec.PlainSize(chunk.outcomes))
	}
	return stored + largest
}

// Next returns the results of the next chunk, from the job that was asked for. It decodes them into a buffer,
// which the caller may pass again once it has finished with them.
func (p *Page) Next(buffer *[]tasks.Result) ([]tasks.Result, error) {
	results, err := p.chunks[0].decode(*buffer, tasks.JobID{Batch: p.Ref.ID, Number: p.first})
	if err != nil {
		return nil, unreadableError(p.Ref.ID, chunkDamage(p.first, err))
	}
	*buffer = results
	unwanted := max(p.wanted-p.first, 0)
	if unwanted >= len(results) {
		return nil, unreadableError(p.Ref.ID, "the chunk with job "+strconv.Itoa(p.wanted)+" is missing")
	}
	p.chunks = p.chunks[1:]
	p.first += len(results)
	if p.Canceled {
		cancelPending(results)
	}
	results = results[unwanted:]
	if p.partial {
		results = results[:firstPending(results)]
	}
	return results, nil
}

func (c storedChunk) decode(reuse []tasks.Result, first tasks.JobID) ([]tasks.Result, error) {
	if c.input == "" && c.outcomes != "" {
		return codec.Decode(reuse, first, c.outcomes)
	}
	return codec.DecodeWithBoards(reuse, first, c.input, c.outcomes)
}

// cancelPending gives jobs the status canceled. That is never stored, since a retry undoes it.
func cancelPending(results []tasks.Result) {
	for i := range results {
		if results[i].Status == tasks.Pending {
			results[i].Status = tasks.Canceled
		}
	}
}

// readRange returns those of a few jobs that the batch has.
func (s *Store) readRange(ctx context.Context, ref Ref, jobs tasks.Range) ([]tasks.Result, error) {
	var found []tasks.Result
	err := s.visitRange(ctx, ref, jobs, false, func(results []tasks.Result) error {
		found = append(found, results...)
		return nil
	})
	return found, err
}

// visitRange is like readRange, but holds one chunk at a time. The results are valid during their visit.
func (s *Store) visitRange(
	ctx context.Context, ref Ref, jobs tasks.Range, boards bool, visit func([]tasks.Result) error,
) error {
	const chunksAtOnce = 4
	var buffer []tasks.Result
	var page Page
	for next := jobs.Min; next <= jobs.Max; {
		var err error
		if !page.HasNext() {
			page, err = s.Read(ctx, ReadParams{Ref: ref, Job: next, Chunks: chunksAtOnce, Boards: boards})
		}
		if err != nil || !page.HasNext() {
			return err
		}
		results, err := page.Next(&buffer)
		if err != nil {
			return err
		}
		if err := visit(results[:min(jobs.Max+1-next, len(results))]); err != nil {
			return err
		}
		next += len(results)
	}
	return nil
}

// Forget frees the chunks that end before a job, which must be finished. Nobody can read them after that.
func (s *Store) Forget(ctx context.Context, batch string, job int) error {
	return s.run(ctx, batchCall(forgetStep, Ref{ID: batch}, named{"job": strconv.Itoa(job)})).Err()
}
