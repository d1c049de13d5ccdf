package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/puzzleq/puzzleq/internal/input"
)

// checkBodyHeaders refuses an upload that need not be read to be refused.
func checkBodyHeaders(r *http.Request, maxBytes int64) error {
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "", "identity", "gzip", "x-gzip":
	default:
		return refuse(http.StatusUnsupportedMediaType, "send the body as it is, or compressed with gzip")
	}
	if r.ContentLength > maxBytes {
		return tooLarge(maxBytes)
	}
	return nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d bytes", input.ErrTooLarge, limit)
}

// An uploadBody fails when its request ends, or when the client sends too much or
// falls silent. Its errors are the client's, and have a status that says so.
type uploadBody struct {
	request       context.Context
	raw           io.Reader
	control       *http.ResponseController
	maxSilence    time.Duration
	stopInterrupt func() bool

	mu      sync.Mutex // guards the fields below, and each change of the read deadline by Read
	closed  bool
	reading bool
}

func (s *server) openBody(w http.ResponseWriter, r *http.Request, maxBytes int64) *uploadBody {
	b := &uploadBody{
		request:    r.Context(),
		raw:        http.MaxBytesReader(nil, r.Body, maxBytes),
		control:    http.NewResponseController(w),
		maxSilence: s.MaxSilence,
	}
	b.stopInterrupt = context.AfterFunc(r.Context(), b.interrupt)
	return b
}

// close ends a read that package input has left under way. After it, no read touches the response.
func (b *uploadBody) close() {
	b.stopInterrupt()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	if b.reading {
		b.interrupt()
	}
}

// interrupt ends a read under way, which the end of the request alone does not.
func (b *uploadBody) interrupt() { _ = b.control.SetReadDeadline(time.Now()) }

func (b *uploadBody) Read(p []byte) (int, error) {
	if err := b.beginRead(); err != nil {
		return 0, err
	}
	n, err := b.raw.Read(p)
	atEnd := errors.Is(err, io.EOF)
	b.endRead(atEnd)
	if err == nil || atEnd {
		return n, err
	}
	return n, b.explain(err)
}

func (b *uploadBody) beginRead() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return http.ErrBodyReadAfterClose
	}
	// The deadline is set first, so that it cannot undo an interrupt that comes after the check.
	_ = b.control.SetReadDeadline(time.Now().Add(b.maxSilence)) // If this fails, so does the read.
	if b.request.Err() != nil {
		return context.Cause(b.request)
	}
	b.reading = true
	return nil
}

func (b *uploadBody) endRead(atEnd bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reading = false
	if atEnd && !b.closed {
		_ = b.control.SetReadDeadline(time.Time{}) // Otherwise it would cut a wait short.
	}
}

func (b *uploadBody) explain(err error) error {
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(excess.Limit)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, fmt.Sprintf("no part of the body came for %s", b.maxSilence))
	}
	return refuse(http.StatusBadRequest, "the body broke off")
}
