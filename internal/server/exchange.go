package server

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

// exchange wraps a handler in what all requests share: the guards, the limit on
// silence, the answer to an error, and a line in the log.
func (s *server) exchange(h handler) http.HandlerFunc {
	return func(raw http.ResponseWriter, r *http.Request) {
		began := time.Now()
		w := &reply{ResponseWriter: raw, control: http.NewResponseController(raw), patience: s.MaxSilence}
		defer w.renew() // net/http writes the end of the reply, perhaps long after its last part
		if r.ContentLength != 0 {
			_ = w.control.SetReadDeadline(began.Add(s.MaxSilence)) // net/http drains a body that nobody reads
		}
		setSafetyHeaders(w.Header())
		err := s.admit(r)
		if err == nil {
			err = h(w, r)
		}
		brokeOff := err != nil && w.status != 0
		if err != nil && !brokeOff {
			answerError(w, r, err)
		}
		s.log(r, cmp.Or(w.status, http.StatusOK), time.Since(began), err)
		if brokeOff {
			panic(http.ErrAbortHandler) // drops the connection, so that the reply has no proper end
		}
	}
}

// log leaves out the query and the headers, where a secret could be.
func (s *server) log(r *http.Request, status int, took time.Duration, err error) {
	level := slog.LevelInfo
	switch {
	case err != nil && r.Context().Err() == nil && problemOf(r, err).Status >= http.StatusInternalServerError:
		level = slog.LevelWarn
	case r.Method == http.MethodGet && (err == nil || r.Context().Err() != nil):
		level = slog.LevelDebug
	}
	attrs := []slog.Attr{slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", status), slog.Duration("took", took)}
	if err != nil {
		attrs = append(attrs, slog.String("cause", err.Error()))
	}
	s.Logger.LogAttrs(context.Background(), level, "request", attrs...)
}

// A reply notes its status, and gives up on a client that has stopped reading.
type reply struct {
	http.ResponseWriter
	control  *http.ResponseController
	patience time.Duration
	status   int // 0 until the reply has begun
}

func (w *reply) renew() { _ = w.control.SetWriteDeadline(time.Now().Add(w.patience)) } // if it fails, so does the write

func (w *reply) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *reply) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	w.renew()
	return w.ResponseWriter.Write(p)
}

// FlushError and Unwrap are for http.ResponseController.
func (w *reply) FlushError() error {
	w.status = cmp.Or(w.status, http.StatusOK)
	w.renew()
	return w.control.Flush()
}

func (w *reply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A document is what the API sends as JSON.
type document interface {
	tasks.Batch | tasks.Result | tasks.Overview | receipt | page | problem
}

func writeJSON[D document](w http.ResponseWriter, status int, d D) error {
	w.Header().Set("Content-Type", cmp.Or(w.Header().Get("Content-Type"), "application/json"))
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(d)
}
