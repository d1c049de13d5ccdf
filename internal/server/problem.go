package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/tasks"
)

// A problem is an error in the form of RFC 9457.
type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

func (p problem) Error() string { return p.Detail }

func refuse(status int, detail string) problem {
	return problem{Title: http.StatusText(status), Status: status, Detail: detail}
}

// problemOf is the one place where errors get their status. Those that could
// tell where Redis is keep their details for the log.
func problemOf(r *http.Request, err error) problem {
	// A server that stops ends its requests with a problem, which explains whatever error follows.
	if p, ok := errors.AsType[problem](context.Cause(r.Context())); ok {
		return p
	}
	if p, ok := errors.AsType[problem](err); ok {
		return p
	}
	switch {
	case errors.Is(err, ErrUnknownHost):
		return refuse(http.StatusForbidden, err.Error())
	case errors.Is(err, input.ErrTooLarge):
		return refuse(http.StatusRequestEntityTooLarge, err.Error())
	case errors.Is(err, tasks.ErrInvalid):
		return refuse(http.StatusBadRequest, err.Error())
	case errors.Is(err, tasks.ErrNotFound):
		return refuse(http.StatusNotFound, err.Error())
	case errors.Is(err, tasks.ErrConflict), errors.Is(err, tasks.ErrIncomplete):
		return refuse(http.StatusConflict, err.Error())
	case errors.Is(err, tasks.ErrFull):
		return refuse(http.StatusInsufficientStorage, err.Error())
	case errors.Is(err, tasks.ErrUnreadable):
		return refuse(http.StatusInternalServerError, err.Error())
	case errors.Is(err, tasks.ErrRefused):
		return refuse(http.StatusInternalServerError, withoutAddress(err))
	case errors.Is(err, tasks.ErrReadOnly):
		return refuse(http.StatusServiceUnavailable, withoutAddress(err))
	case errors.Is(err, tasks.ErrUnavailable):
		return refuse(http.StatusServiceUnavailable, tasks.ErrUnavailable.Error())
	case r.Context().Err() != nil:
		return refuse(http.StatusRequestTimeout, "the client went away")
	}
	return refuse(http.StatusInternalServerError, "the request failed; the server's log says why")
}

// An addressedError tells where Redis is, and can also be put without that.
type addressedError interface {
	error
	WithoutAddress() string
}

func withoutAddress(err error) string {
	if addressed, ok := errors.AsType[addressedError](err); ok {
		return addressed.WithoutAddress()
	}
	return err.Error()
}

func answerError(w http.ResponseWriter, r *http.Request, err error) {
	p := problemOf(r, err)
	h := w.Header()
	h.Set("Content-Type", "application/problem+json")
	switch p.Status {
	case http.StatusUnauthorized:
		h.Set("WWW-Authenticate", `Bearer realm="puzzleq"`)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		h.Set("Retry-After", "1")
	}
	if r.ContentLength != 0 {
		h.Set("Connection", "close") // Otherwise the answer would wait for the rest of the body.
	}
	_ = writeJSON(w, p.Status, p) // If this fails, the client is gone.
}
