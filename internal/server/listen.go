package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	maxIdleTime = 2 * time.Minute // of a connection between requests
	stopGrace   = 2 * time.Second // for replies to get out once the server stops
)

// ErrExposed is an address that other hosts could reach.
var ErrExposed = errors.New("other hosts could reach it")

// CheckAddress fails with ErrExposed unless an address to listen on is loopback.
func CheckAddress(address string) error {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	if !resolved.IP.IsLoopback() {
		return fmt.Errorf("cannot listen on %q: %w", address, ErrExposed)
	}
	return nil
}

// Serve answers requests until the context ends. Then it ends all waits and
// streams, and returns nil within a few seconds.
func Serve(ctx context.Context, listener net.Listener, h http.Handler, log *slog.Logger) error {
	requests, endRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer endRequests(nil)
	s := &http.Server{
		Handler:           h,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: maxHeaderTime,
		MaxHeaderBytes:    maxHeaderBytes,
		IdleTimeout:       maxIdleTime,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer s.Close()
	log.Info("listening", "url", "http://"+listener.Addr().String())
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	endRequests(refuse(http.StatusServiceUnavailable, "the server is stopping"))
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	_ = s.Shutdown(grace) // Close cuts off whoever is left.
	return nil
}
