package server

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/options"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/internal/repeat"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	maxWarnings    = 100
	maxSourceBytes = 255             // Every result repeats the name.
	cleanupTime    = 5 * time.Second // A submit may go on for this long after its request has ended.
)

// A receipt answers an upload.
type receipt struct {
	tasks.Batch
	Warnings []string `json:"warnings,omitempty"`
}

// warnings are those of one upload. The reader and the submit may add to them at the same time.
type warnings struct {
	mu   sync.Mutex
	list []string
}

func (w *warnings) add(warning string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.list) < maxWarnings {
		w.list = append(w.list, warning)
	}
}

// An upload is what a request says about its body.
type upload struct {
	options.Request
	source string // the file name that results cite
}

func newUpload() upload { return upload{source: "upload"} }

func (u *upload) sourceOption() options.Option {
	return options.Option{Name: "source", Set: options.Text(&u.source, checkSource)}
}

func (s connected) submit(w http.ResponseWriter, r *http.Request) error {
	u := newUpload()
	if err := readParams(r, append(u.ForSubmit(), u.sourceOption(), waitOption(&u.Request))...); err != nil {
		return err
	}
	stored, err := s.store(w, r, &u)
	if err != nil {
		return err
	}
	if u.Wait {
		stored.Batch, err = s.waitSubmitted(r.Context(), stored.Batch, u.Timeout)
		if err != nil {
			return err
		}
	}
	w.Header().Set("Location", "/v1/batches/"+stored.ID)
	return writeJSON(w, http.StatusAccepted, stored)
}

func checkSource(name string) error {
	if name == "" || len(name) > maxSourceBytes || output.Printable(name) != name {
		return fmt.Errorf("it takes 1 to %d bytes of printable text", maxSourceBytes)
	}
	return nil
}

// waitSubmitted returns the latest status of a batch that was just stored. It fails
// only if all or part of the batch is lost. After a timeout, an outage or the
// server's stop the batch is still there, and the client needs its ID.
func (s connected) waitSubmitted(ctx context.Context, stored tasks.Batch, timeout time.Duration) (tasks.Batch, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	latest, err := s.client.WaitSubmitted(ctx, stored.ID)
	if errors.Is(err, tasks.ErrUnreadable) || errors.Is(err, tasks.ErrNotFound) {
		return tasks.Batch{}, err
	}
	if latest.ID == "" {
		return stored, nil // The wait ended before it had read a status.
	}
	return latest, nil
}

// store streams the body into a batch.
func (s connected) store(w http.ResponseWriter, r *http.Request, u *upload) (receipt, error) {
	if err := checkBodyHeaders(r, s.MaxBytes); err != nil {
		return receipt{}, err
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	default:
		detail := fmt.Sprintf("the limit of %d uploads at once is reached; try again shortly", s.MaxUploads)
		return receipt{}, refuse(http.StatusTooManyRequests, detail)
	}
	body := s.openBody(w, r, s.MaxBytes)
	defer body.close()

	place := &place{classes: s.uploadClasses}
	defer place.leave()

	var warned warnings
	reading := u.InputOptions()
	reading.Warn = warned.add
	reading.MaxBytes = s.MaxBytes
	reading.Reserve = func(bytes int) error { return place.growWithin(r.Context(), bytes, s.MaxQueueTime) }
	opts := u.SubmitOptions(s.Retention)
	opts.Warn = warned.add

	// Submit discards a broken batch only while its context lasts. So the end of
	// the request reaches it as an error in the input, and its context ends later.
	jobs := untilDone(r.Context(), input.Read(u.source, body, reading))
	ctx, cancel := repeat.WithGracePeriod(r.Context(), cleanupTime)
	defer cancel()
	batch, err := s.client.Submit(ctx, jobs, opts)
	return receipt{Batch: batch, Warnings: warned.list}, err
}

// untilDone ends the jobs with an error once the context has ended. The body does
// that only at its next read, and one read of gzip can hold many chunks.
func untilDone(ctx context.Context, jobs iter.Seq2[tasks.Job, error]) iter.Seq2[tasks.Job, error] {
	return func(yield func(tasks.Job, error) bool) {
		for job, err := range jobs {
			if err == nil && ctx.Err() != nil {
				yield(tasks.Job{}, context.Cause(ctx))
				return
			}
			if !yield(job, err) {
				return
			}
		}
	}
}
