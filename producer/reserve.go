package producer

import "github.com/puzzleq/puzzleq/internal/store"

// reserveForRead drops the last read, and asks the query's Reserve for as much again. It returns what was granted,
// or 0 if the query has no Reserve.
func (r *chunkReader) reserveForRead() (granted int, err error) {
	return r.reserve(max(r.pageBytes, 1))
}

// reserveNothing is for a reader that is about to wait.
func (r *chunkReader) reserveNothing() error {
	r.pageBytes = 0
	_, err := r.reserve(0)
	return err
}

// dropAfter forgets all that has been read after a job. The next read starts there, with one chunk.
func (r *chunkReader) dropAfter(job int) {
	r.job = job + 1
	r.page = store.Page{}
	r.pageBytes = 0
	r.chunksPerRead = 1
}

func (r *chunkReader) reserve(bytes int) (granted int, err error) {
	if r.query.Reserve == nil {
		return 0, nil
	}
	r.page = store.Page{}
	r.buffer = nil
	return r.query.Reserve(bytes)
}

// fits reports whether a page may be kept. If not, the next read reserves enough for it.
func (r *chunkReader) fits(page *store.Page, granted int) bool {
	if r.query.Reserve == nil {
		return true
	}
	r.pageBytes = page.Bytes()
	return r.pageBytes <= granted
}
