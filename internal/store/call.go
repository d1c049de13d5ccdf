package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"time"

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
	ref  Ref // the batch that a refusal is about
}

// noChunk is the first job of no chunk, for a step that is about a whole batch.
const noChunk = 0

// batchCall prepares a step about a batch, and about its chunk that starts at job first.
// Beside args, the step can use the arguments batch, epoch and first.
func batchCall(step step, ref Ref, first int, args named) call {
	all := named{"batch": ref.ID, "epoch": ref.Epoch, "first": strconv.Itoa(first)}
	maps.Copy(all, args)
	return call{step: step, keys: ref.keys(first), args: all, ref: ref}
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
	return s, keys, argv
}

// runOn runs the step by its hash, and sends its text only if Redis does not have it.
func (c call) runOn(ctx context.Context, client redis.Scripter) *redis.Cmd {
	script, keys, argv := c.encode()
	return script.Run(ctx, client, keys, argv...)
}

// addTo adds the step to a pipeline with its whole text, since a pipeline cannot try twice.
func (c call) addTo(ctx context.Context, pipe redis.Pipeliner) *redis.Cmd {
	script, keys, argv := c.encode()
	return script.Eval(ctx, pipe, keys, argv...)
}

// addHashTo adds the step to a pipeline by its hash. It fails with NOSCRIPT if Redis does not have the step.
func (c call) addHashTo(ctx context.Context, pipe redis.Pipeliner) *redis.Cmd {
	script, keys, argv := c.encode()
	return script.EvalSha(ctx, pipe, keys, argv...)
}

// run runs a step. The reply's error has been through explain.
func (s *Store) run(ctx context.Context, c call) *redis.Cmd {
	reply := c.runOn(ctx, s.conn.Client)
	reply.SetErr(s.explain(ctx, c.ref, reply.Err()))
	return reply
}

// runForFields runs a step that replies with fields.
func (s *Store) runForFields(ctx context.Context, c call) (fields, error) {
	reply, err := s.run(ctx, c).Slice()
	return fieldsOf(reply), err
}

// runForChunks runs a step that replies with a list of waiting chunks.
func (s *Store) runForChunks(ctx context.Context, c call) ([]WaitingChunk, error) {
	reply, err := s.run(ctx, c).Slice()
	if err != nil {
		return nil, err
	}
	chunks := make([]WaitingChunk, len(reply))
	for i, element := range reply {
		list, ok := element.([]any)
		if !ok {
			return nil, fmt.Errorf("a step replied with %T in place of a chunk", element)
		}
		chunks[i] = waitingChunkOf(c.ref.ID, fieldsOf(list))
	}
	return chunks, nil
}

// fields are the fields of a Redis hash, or of a step's reply.
type fields map[string]string

// fieldsOf reads what fields.reply returns in Lua.
func fieldsOf(list []any) fields {
	f := make(fields, len(list)/2)
	for i := 0; i+1 < len(list); i += 2 {
		name, _ := list[i].(string)
		value, _ := list[i+1].(string)
		f[name] = value
	}
	return f
}

func (f fields) has(name string) bool { return f[name] != "" }

// int returns 0 for a field that is absent.
func (f fields) int(name string) int { return int(f.int64(name)) }

func (f fields) int64(name string) int64 {
	n, _ := strconv.ParseInt(f[name], 10, 64)
	return n
}

// time reads Unix milliseconds. It returns the zero time for a field that is absent.
func (f fields) time(name string) time.Time {
	if !f.has(name) {
		return time.Time{}
	}
	return time.UnixMilli(f.int64(name)).UTC()
}

// millis is the form in which a step takes a time.
func millis(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 10) }

// jsonList is the form in which a step takes a list.
func jsonList[T any](items []T) string {
	if len(items) == 0 {
		return "[]"
	}
	text, _ := json.Marshal(items) // Callers pass only strings and numbers.
	return string(text)
}

// increments are amounts to add to the fields of a hash.
type increments map[string]int64

// json writes the amounts as strings, because Lua would round a large number.
func (i increments) json() string {
	digits := make(map[string]string, len(i))
	for field, amount := range i {
		digits[field] = strconv.FormatInt(amount, 10)
	}
	text, _ := json.Marshal(digits) // Strings always marshal.
	return string(text)
}
