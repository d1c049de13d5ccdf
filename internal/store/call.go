package store

import (
	"context"
	"maps"

	"github.com/redis/go-redis/v9"
)

// named is a step's keys or arguments, by the names that its header gives them.
type named map[string]string

// get panics if Lua uses a name that Go does not give, since that is a mistake in the program.
func (n named) get(name string) string {
	value, ok := n[name]
	if !ok {
		panic("no value for the Lua name " + name)
	}
	return value
}

// A call is one use of a step. Of its keys and arguments, only those that the step uses are sent.
type call struct {
	step step
	keys named
	args named
	rest []any // further arguments, which follow the named ones
	ref  Ref   // the batch that a refusal is about
}

// batchCall prepares a step about a batch. Beside args, the step can use the arguments batch and epoch.
func batchCall(step step, ref Ref, args named) call {
	all := named{"batch": ref.ID, "epoch": ref.Epoch}
	maps.Copy(all, args)
	return call{step: step, keys: ref.keys(), args: all, ref: ref}
}

// encode returns the script with its KEYS and ARGV.
func (c call) encode() (s *script, keys []string, argv []any) {
	s = c.step()
	for _, name := range s.keys {
		keys = append(keys, c.keys.get(name))
	}
	for _, name := range s.args {
		argv = append(argv, c.args.get(name))
	}
	return s, keys, append(argv, c.rest...)
}

// sendText sends the step with its whole text. Redis then has it, until it restarts or is told to forget.
func (c call) sendText(ctx context.Context, client redis.Scripter) *redis.Cmd {
	script, keys, argv := c.encode()
	return script.Eval(ctx, client, keys, argv...)
}

// sendHash sends only the step's hash. It fails with NOSCRIPT if Redis does not have the step.
func (c call) sendHash(ctx context.Context, client redis.Scripter) *redis.Cmd {
	script, keys, argv := c.encode()
	return script.EvalSha(ctx, client, keys, argv...)
}

func lacksStep(err error) bool { return redis.HasErrorPrefix(err, "NOSCRIPT") }

// send sends a step's text at its first use, which saves a round trip if Redis is new, and its hash after that.
func (s *Store) send(ctx context.Context, client redis.Scripter, c call) *redis.Cmd {
	s.mu.Lock()
	sentBefore := s.sentSteps[c.step()]
	s.sentSteps[c.step()] = true
	s.mu.Unlock()
	if sentBefore {
		return c.sendHash(ctx, client)
	}
	return c.sendText(ctx, client)
}

// run runs a step. The reply's error has been through explain.
func (s *Store) run(ctx context.Context, c call) *redis.Cmd {
	reply := s.send(ctx, s.conn.Client, c)
	if lacksStep(reply.Err()) {
		reply = c.sendText(ctx, s.conn.Client)
	}
	reply.SetErr(s.explain(ctx, c.ref, reply.Err()))
	return reply
}

// runForFields runs a step that replies with fields.
func (s *Store) runForFields(ctx context.Context, c call) (fields, error) {
	return fieldsIn(s.run(ctx, c))
}

// runAll runs steps in order, in one round trip. Each reply has its own error, as from run.
func (s *Store) runAll(ctx context.Context, calls []call) []*redis.Cmd {
	replies := make([]*redis.Cmd, len(calls))
	pipe := s.conn.Client.Pipeline()
	for i, c := range calls {
		replies[i] = s.send(ctx, pipe, c)
	}
	_, _ = pipe.Exec(ctx)

	for i, c := range calls {
		if lacksStep(replies[i].Err()) {
			replies[i] = c.sendText(ctx, pipe)
		}
	}
	_, _ = pipe.Exec(ctx) // With nothing to send again, this does nothing.

	for i, reply := range replies {
		reply.SetErr(s.explain(ctx, calls[i].ref, reply.Err()))
	}
	return replies
}
