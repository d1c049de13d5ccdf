// Package embedded runs a Redis and a worker inside the process. It keeps
// nothing on disk.
package embedded

import (
	"context"
	"crypto/rand"

	"github.com/alicebob/miniredis/v2"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/internal/store"
	"github.com/puzzleq/puzzleq/tasks"
	"github.com/puzzleq/puzzleq/worker"
)

// Redis starts a private server. It listens on a loopback port, which other users
// of the machine could reach, and so it has a random password.
func Redis() (config tasks.Redis, stop func(), err error) {
	server := miniredis.NewMiniRedis()
	password := rand.Text()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return tasks.Redis{}, nil, err
	}
	return tasks.Redis{URL: "redis://" + server.Addr(), Password: password}, server.Close, nil
}

// Forget frees the memory of a batch's finished jobs before one, for a caller that will not read them again.
func Forget(ctx context.Context, config tasks.Redis, batch string, beforeJob int) error {
	conn, err := redisconn.Open(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close()
	return store.New(conn).Forget(ctx, batch, beforeJob)
}

// Worker starts a worker that runs until stop is called, whatever becomes of the context.
func Worker(ctx context.Context, opts worker.Options) (stop func() error, err error) {
	w, err := worker.New(ctx, opts)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan error, 1)
	go func() { stopped <- w.Run(ctx) }()
	return func() error {
		cancel()
		return <-stopped
	}, nil
}
