package redisconn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

const refusalAdvice = "allow that in the user's ACL, and rename no command"

// refusalReplies are how Redis refuses a command, a key or a channel, outside a script and within one.
var refusalReplies = []string{
	"NOPERM", "unknown command",
	"The user executing the script can't", "ACL failure in script", "Unknown Redis command called from",
}

// A refusalError matches tasks.ErrRefused.
type refusalError struct {
	address string
	refused string // the commands, keys and channels
	reply   error  // Redis's own words, if the samples did not show what it refuses
}

func (e refusalError) Error() string {
	refused := e.refused
	if e.reply != nil {
		refused += " (" + e.reply.Error() + ")"
	}
	return fmt.Sprintf("the Redis at %s refuses what puzzleq needs: %s; %s", e.address, refused, refusalAdvice)
}

// WithoutAddress is the message for someone who must not learn where Redis is.
func (e refusalError) WithoutAddress() string {
	return fmt.Sprintf("%v: %s; %s", tasks.ErrRefused, e.refused, refusalAdvice)
}

func (refusalError) Is(target error) bool { return target == tasks.ErrRefused }

func (e refusalError) Unwrap() error { return e.reply }

// explainRefusal takes a refusal that no check foresaw. Nothing is checked before a read, and Redis's reply
// may not say what it refused, so this sends the samples for reading. The next write is checked again.
func (c *Conn) explainRefusal(ctx context.Context, reply error) error {
	c.inDoubt[writing].Store(true)
	err := c.forEachMaster(ctx, c.tryReads)
	if errors.Is(err, tasks.ErrRefused) {
		return err
	}
	return refusalError{address: c.target.address(), refused: "a command, key or channel", reply: reply}
}

// refusalAmong returns an error that names all the samples that were refused, if any was. Other replies do
// not matter, such as that Redis is full or that a key has the wrong type: Redis looks for a refusal first.
func (c *Conn) refusalAmong(replies []*redis.Cmd) error {
	var refused []string
	for _, reply := range replies {
		err := reply.Err()
		if err != nil && !isReply(err) {
			return err
		}
		if isRefusal(err) {
			refused = append(refused, subjectOfRefusal(reply))
		}
	}
	if len(refused) == 0 {
		return nil
	}
	slices.Sort(refused)
	return refusalError{address: c.target.address(), refused: strings.Join(slices.Compact(refused), ", ")}
}

// subjectOfRefusal names the key, the channel or the command that a sample was refused for.
func subjectOfRefusal(reply *redis.Cmd) string {
	switch {
	case !mentions(reply.Err(), "permissions to access"):
		return strings.ToUpper(reply.Name())
	case reply.Name() == "publish":
		return fmt.Sprint("the channel ", reply.Args()[1])
	}
	return fmt.Sprint("the keys ", reply.Args()[1])
}

// isRefusal reports whether the user's ACL forbids a command, or the server does not have it.
func isRefusal(err error) bool {
	return isReply(err) && mentions(err, "NOPERM", "unknown command")
}

// isPingRefused tells a refusal of PING itself from one of the commands that set up a new connection.
func isPingRefused(err error) bool {
	return isRefusal(err) && mentions(err, "'ping'", "`ping`")
}
