package server

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/metrics"
	"github.com/puzzleq/puzzleq/tasks"
)

// wrap adds to a handler what all requests share: the guards, the limit on
// silence, the answer to an error, the metrics and a line in the log.
func (s *server) wrap(h handler) http.HandlerFunc {
	return func(raw http.ResponseWriter, r *http.Request) {
		began := time.Now()
		w := &reply{ResponseWriter: raw, control: http.NewResponseController(raw), maxSilence: s.MaxSilence}
		// net/http writes the end of the reply, perhaps long after its last part.
		defer w.extendDeadline()
		if r.ContentLength != 0 {
			// net/http drains a body that nobody reads, and that must end too.
			_ = w.control.SetReadDeadline(began.Add(s.MaxSilence))
		}
		setSafetyHeaders(w.Header())

		err := s.admit(r)
		if err == nil {
			err = h(w, r)
		}
		if err != nil && s.AddHint != nil {
			err = s.AddHint(err)
		}
		brokeOff := err != nil && w.status != 0
		if err != nil && !brokeOff {
			answerError(w, r, err)
		}
		status := cmp.Or(w.status, http.StatusOK)
		took := time.Since(began)
		s.requests.Add(routeOf(r), status, took)
		s.log(r, status, took, err)
		if brokeOff {
			// This drops the connection, so that the reply has no proper end.
			panic(http.ErrAbortHandler)
		}
	}
}

// routeOf names the route that a request matched. Only the patterns of refusals have no method.
func routeOf(r *http.Request) metrics.Route {
	method, path, hasMethod := strings.Cut(r.Pattern, " ")
	if !hasMethod {
		return metrics.Route{Method: "other", Path: "other"}
	}
	return metrics.Route{Method: method, Path: strings.TrimSuffix(path, "{$}")}
}

// log leaves out the query and the headers, where a secret could be.
func (s *server) log(r *http.Request, status int, took time.Duration, err error) {
	attrs := []slog.Attr{
		slog.String("method", r.Method),
		slog.String("path", r.URL.Path),
		slog.Int("status", status),
		slog.Duration("took", took),
	}
	if err != nil {
		attrs = append(attrs, slog.String("cause", err.Error()))
	}
	s.Logger.LogAttrs(context.Background(), logLevel(r, err), "request", attrs...)
}

// logLevel warns of the server's own faults, and keeps quiet about reads and calls that went well.
func logLevel(r *http.Request, err error) slog.Level {
	interrupted := r.Context().Err() != nil
	failed := err != nil && !interrupted
	switch {
	case failed && problemOf(r, err).Status >= http.StatusInternalServerError:
		return slog.LevelWarn
	case !failed && (r.Method == http.MethodGet || isCall(r)):
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

// A reply notes its status, and gives up on a client that has stopped reading.
type reply struct {
	http.ResponseWriter
	control    *http.ResponseController
	maxSilence time.Duration
	status     int // 0 until the reply has begun
}

func (w *reply) extendDeadline() {
	_ = w.control.SetWriteDeadline(time.Now().Add(w.maxSilence)) // If this fails, so does the write.
}

func (w *reply) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *reply) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	w.extendDeadline()
	return w.ResponseWriter.Write(p)
}

// FlushError is for http.ResponseController.
func (w *reply) FlushError() error {
	w.status = cmp.Or(w.status, http.StatusOK)
	w.extendDeadline()
	return w.control.Flush()
}

// Unwrap is for http.ResponseController.
func (w *reply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A document is what the API sends as JSON.
type document interface {
	tasks.Batch | tasks.Overview | receipt | page | problem
}

// writeJSON keeps a content type that is set already.
func writeJSON[D document](w http.ResponseWriter, status int, d D) error {
	if w.Header().Get("Content-Type") == "" {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(d)
}
