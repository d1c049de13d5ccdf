package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/output"
	"github.com/puzzleq/puzzleq/producer"
	"github.com/puzzleq/puzzleq/tasks"
)

const (
	maxWarnings    = 100
	maxSourceBytes = 255 // every result repeats the name
	discardTimeout = 5 * time.Second
)

// A receipt answers an upload.
type receipt struct {
	tasks.Batch
	Warnings []string `json:"warnings,omitempty"`
}

// An upload is what a request says about its body.
type upload struct {
	input.Choices
	producer.SubmitOptions
	source string
}

func (s *server) submit(w http.ResponseWriter, r *http.Request) error {
	u := upload{source: "upload", SubmitOptions: producer.SubmitOptions{Retention: s.Retention}}
	var wait time.Duration
	err := params{
		"batch": text(&u.Batch, tasks.CheckBatchID), "priority": text(&u.Priority, tasks.Priority.Check),
		"kind": u.SetKind, "problem": u.SetProblem, "max_moves": u.SetMaxMoves, "max_states": number(&u.MaxStates, 1),
		"source": text(&u.source, checkSource), "wait": waitTime(&wait), "retention": u.setRetention,
	}.read(r)
	if err != nil {
		return err
	}
	got, err := s.store(w, r, u)
	if err != nil {
		return err
	}
	if wait > 0 {
		// The batch is stored whatever becomes of the wait, and the client needs its ID.
		if later, err := s.await(r.Context(), got.ID, wait); err == nil {
			got.Batch = later
		}
	}
	w.Header().Set("Location", "/v1/batches/"+got.ID)
	return writeJSON(w, http.StatusAccepted, got)
}

func (u *upload) setRetention(value string) (err error) {
	if u.Retention, err = time.ParseDuration(value); err != nil || u.Retention < time.Second {
		return errors.New("it takes a second or more, such as 90m or 48h")
	}
	return nil
}

func checkSource(name string) error {
	if name == "" || len(name) > maxSourceBytes || output.Printable(name) != name {
		return fmt.Errorf("it takes 1 to %d bytes of printable text", maxSourceBytes)
	}
	return nil
}

// store streams the body into a batch.
func (s *server) store(w http.ResponseWriter, r *http.Request, u upload) (got receipt, err error) {
	if !slices.Contains([]string{"", "identity", "gzip", "x-gzip"}, strings.ToLower(r.Header.Get("Content-Encoding"))) {
		return got, refuse(http.StatusUnsupportedMediaType, "send the body as it is, or compressed with gzip")
	}
	if r.ContentLength > s.MaxBytes {
		return got, tooLarge(s.MaxBytes)
	}
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	default:
		return got, refuse(http.StatusTooManyRequests, fmt.Sprintf("the limit of %d uploads at once is reached; try again shortly", s.MaxUploads))
	}
	u.Warn = func(warning string) {
		if len(got.Warnings) < maxWarnings {
			got.Warnings = append(got.Warnings, warning)
		}
	}
	reading := u.Options()
	reading.Warn, reading.MaxBytes = u.Warn, s.MaxBytes
	body := &body{r.Context(), http.MaxBytesReader(nil, r.Body, s.MaxBytes), http.NewResponseController(w), s.MaxSilence}
	defer context.AfterFunc(r.Context(), body.interrupt)()
	got.Batch, err = s.client.Submit(r.Context(), input.Read(u.source, body, reading), u.SubmitOptions)
	if err != nil && u.Batch == "" && !errors.Is(err, tasks.ErrUnavailable) {
		// Nobody knows this batch's ID, so nobody could resume it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), discardTimeout)
		defer cancel()
		_ = s.client.Delete(ctx, got.ID) // or else it expires
	}
	return got, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d bytes", input.ErrTooLarge, limit)
}

// A body gives up on a client that has stopped sending, and blames the client for its errors.
type body struct {
	request  context.Context
	raw      io.Reader
	control  *http.ResponseController
	patience time.Duration
}

// interrupt ends a read under way, which the end of the request alone does not.
func (b *body) interrupt() { _ = b.control.SetReadDeadline(time.Now()) }

func (b *body) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(b.patience)) // if it fails, so does the read
	if b.request.Err() != nil {
		return 0, context.Cause(b.request)
	}
	n, err := b.raw.Read(p)
	var excess *http.MaxBytesError
	switch {
	case err == nil:
	case errors.Is(err, io.EOF):
		_ = b.control.SetReadDeadline(time.Time{}) // or it would cut a wait short
	case errors.As(err, &excess):
		err = tooLarge(excess.Limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = refuse(http.StatusRequestTimeout, fmt.Sprintf("no part of the body came for %s", b.patience))
	default:
		err = refuse(http.StatusBadRequest, "the body broke off")
	}
	return n, err
}
