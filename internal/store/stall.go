package store

import (
	"context"
	"strings"

	"github.com/puzzleq/puzzleq/internal/redisconn"
	"github.com/puzzleq/puzzleq/tasks"
)

var stallStep = loadStep("stall")

func (s *Store) lookForStall(ctx context.Context) (fields, error) {
	keys := named{"system": systemKey, "alive": aliveKey, "probe": probeKey}
	return s.runForFields(ctx, call{step: stallStep, keys: keys})
}

// StallReason says why no batch can move, or returns "" if they can.
func (s *Store) StallReason(ctx context.Context) (string, error) {
	reply, err := s.lookForStall(ctx)
	if err != nil {
		return "", err
	}
	readOnly := s.checkTakesWrites(ctx, reply)
	switch {
	case readOnly != nil:
		return readOnly.Error(), nil
	case reply.has("full"), strings.Contains(reply["refusal"], "OOM"):
		return "Redis is at its maxmemory, so work is paused; " + redisconn.MakeRoomAdvice, nil
	case reply.int("workers") == 0:
		return tasks.StalledNoWorker, nil
	}
	return "", nil
}

// CheckReady fails unless Redis answers and takes writes. One that is only full passes, since it takes deletes.
func (s *Store) CheckReady(ctx context.Context) error {
	reply, err := s.lookForStall(ctx)
	if err != nil {
		return err
	}
	return s.checkTakesWrites(ctx, reply)
}

// checkTakesWrites takes the reply of the stall step, which in a Cluster speaks only for the master of the index.
func (s *Store) checkTakesWrites(ctx context.Context, stall fields) error {
	readOnly := redisconn.ReadOnlyIn(stall["refusal"])
	if readOnly != nil || !s.conn.IsCluster() {
		return readOnly
	}
	return s.conn.CheckMastersTakeWrites(ctx, probeKey)
}
