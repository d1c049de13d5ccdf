package server_test

import (
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/server"
	"github.com/puzzleq/puzzleq/internal/testbed"
	"github.com/puzzleq/puzzleq/tasks"
)

// refusesWrites checks that readiness and each route that writes give the cause, and no address.
func (s *site) refusesWrites(status int, cause string) {
	s.Helper()
	for _, body := range []string{
		s.want(503, "GET /readyz"),
		s.post(status, "batch=b", solvable),
		s.want(status, "POST /v1/batches/b/cancel"),
		s.want(status, "POST /v1/batches/b/retry"),
		s.want(status, "DELETE /v1/batches/b"),
	} {
		contains(s, body, cause)
		if strings.Contains(body, "127.0.0.1") {
			s.Errorf("the reply tells where Redis is: %s", body)
		}
	}
}

func TestAServerThatStartsOnAReplica(t *testing.T) {
	t.Parallel()
	replica := testbed.StartRedis(t, "--replicaof", "127.0.0.1", testbed.FreePort(t))
	s := start(t, replica.Config(), server.Options{})
	s.refusesWrites(503, "Redis refuses writes: it is a read-only replica")

	testbed.Must(t, replica.Client.Do(t.Context(), "REPLICAOF", "NO", "ONE").Err())
	s.want(200, "GET /readyz")
	s.post(202, "batch=b", solvable)
}

func TestAServerWhoseUserCannotWrite(t *testing.T) {
	t.Parallel()
	redis := testbed.StartRedis(t)
	setRules := func(rules ...string) { testbed.Must(t, redis.Client.ACLSetUser(t.Context(), "u", rules...).Err()) }
	setRules("on", ">secret", "~*", "&*", "+@all", "-hincrby")
	s := start(t, tasks.Redis{URL: "redis://u:secret@" + redis.Addr}, server.Options{})
	s.refusesWrites(500, "Redis refuses what puzzleq needs: HINCRBY;")

	setRules("+hincrby")
	s.want(200, "GET /readyz")
	s.post(202, "batch=b", solvable)

	setRules("-zadd")
	s.refusesWrites(500, "Redis refuses what puzzleq needs: ZADD;")
	s.want(200, "GET /v1/batches/b/results")
}
