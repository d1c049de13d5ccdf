package redisconn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

const refusalAdvice = "allow that in the user's ACL, and rename no command"

// A refusalError matches tasks.ErrRefused.
type refusalError struct {
	address string
	refused string // the commands, keys and channels
}

func (e refusalError) Error() string {
	return fmt.Sprintf("the Redis at %s refuses what puzzleq needs: %s; %s", e.address, e.refused, refusalAdvice)
}

// WithoutAddress is the message for someone who must not learn where Redis is.
func (e refusalError) WithoutAddress() string {
	return fmt.Sprintf("%v: %s; %s", tasks.ErrRefused, e.refused, refusalAdvice)
}

func (refusalError) Unwrap() error { return tasks.ErrRefused }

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
