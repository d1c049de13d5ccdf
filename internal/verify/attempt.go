package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/internal/input"
	"github.com/puzzleq/puzzleq/internal/input/loosejson"
	"github.com/puzzleq/puzzleq/solver"
	"github.com/puzzleq/puzzleq/tasks"
)

// A claim is what an attempt says about its puzzle.
type claim uint8

const (
	nothing   claim = iota
	nullReply       // unlike nothing, it counts as an attempt
	garbled
	solvable
	unsolvable // within the move limit
	invalid
	inReply // it is in free text, which cannot be read without the puzzle
)

// An Attempt is someone's answer to a puzzle, in whatever form it came. Its zero value is no answer.
type Attempt struct {
	claim             claim
	hasMoves, hasPath bool
	isLoose           bool // its path may be in any of the forms that a reply may use
	hasUnreadReply    bool // its line has free text too, which the claim outranks
	moves             int
	path              string
	reply             string
	fault             string // why it is garbled
	name              string
	meta              json.RawMessage
}

func garbledf(format string, args ...any) Attempt {
	return Attempt{claim: garbled, fault: fmt.Sprintf(format, args...)}
}

func notAnObject(text []byte) Attempt { return garbledf("%.40q is not a JSON object", text) }

// ParseAttempt reads a JSON object, with its keys in any letter case, and keeps no reference to it. Its free text
// counts only if it has no other answer, or if that may be the true one: it is a result, or it holds its puzzle.
func ParseAttempt(object loosejson.Value) Attempt { return parseObject(object, false) }

// ParseInlineAttempt is ParseAttempt for an object that is known to hold its puzzle.
func ParseInlineAttempt(object loosejson.Value) Attempt { return parseObject(object, true) }

func parseObject(object loosejson.Value, isInline bool) Attempt {
	if !object.IsObject() {
		return notAnObject(object)
	}
	f := fields(slices.Collect(object.Members))
	replyKey := f.replyKey()
	var status loosejson.Value
	if replyKey == "" || isKnownStatus(f.peek("status")) { // Beside a reply, it may be that of a model's API.
		status = f.take("status")
	}
	moves, path := f.take("moves"), f.take("path")
	isResult := isGiven(status) && input.IsJobID(f.peek("id"))
	if isResult {
		f.drop("id", "kind", "paths", "error", "source")
	}
	holdsPuzzle := isInline || f.peek("grid") != nil
	if holdsPuzzle {
		f.dropPuzzle()
	}

	a := parseClaim(status, moves, path)
	hasOwnClaim := isGiven(status) || isGiven(moves) || isGiven(path)
	switch {
	case replyKey == "":
	case hasOwnClaim && !holdsPuzzle && !isResult:
		a.hasUnreadReply = isGiven(f.peek(replyKey))
	default:
		a = parseReply(f.take(replyKey))
	}
	name := f.takeFirst("name", "id") // As in puzzles, an id serves as the name.
	if isGiven(name) {
		a.name = string(name.Text())
	}
	meta := f.take("meta")
	a.meta = input.MergeMeta(meta, f)
	return a
}

// fields are the members of an object that are not accounted for yet.
type fields []loosejson.Member

// peek returns the last value of a key, or nil if there is none.
func (f *fields) peek(key string) loosejson.Value {
	for _, member := range slices.Backward(*f) {
		if bytes.EqualFold(member.Key, []byte(key)) {
			return member.Value
		}
	}
	return nil
}

func (f *fields) take(key string) loosejson.Value {
	value := f.peek(key)
	if value != nil {
		*f = slices.DeleteFunc(*f, func(m loosejson.Member) bool { return bytes.EqualFold(m.Key, []byte(key)) })
	}
	return value
}

// takeFirst takes keys until one has a value other than null, and returns the last value that it has found.
func (f *fields) takeFirst(keys ...string) loosejson.Value {
	var found loosejson.Value
	for _, key := range keys {
		if value := f.take(key); value != nil {
			found = value
		}
		if isGiven(found) {
			break
		}
	}
	return found
}

// replyKey returns the key of the free text, or "" if there is none. A completion or a response that is null still
// outranks an answer, which in a data set is often the true one.
func (f *fields) replyKey() string {
	switch {
	case isGiven(f.peek("completion")):
		return "completion"
	case f.peek("response") != nil:
		return "response"
	case f.peek("completion") != nil:
		return "completion"
	case f.peek("answer") != nil:
		return "answer"
	}
	return ""
}

func (f *fields) drop(keys ...string) {
	for _, key := range keys {
		f.take(key)
	}
}

func (f *fields) dropPuzzle() {
	if f.peek("grid") == nil {
		f.drop("input")
	}
	f.drop("kind", "grid", "max_moves")
	for _, kind := range solver.Kinds() {
		for _, param := range kind.Params {
			f.drop(param.Name)
		}
	}
}

func isGiven(value loosejson.Value) bool { return value != nil && !value.IsNull() }

func isKnownStatus(status loosejson.Value) bool {
	return !isGiven(status) || isStatus(string(status.Text())) || bytes.EqualFold(status.Text(), []byte("impossible"))
}

func parseReply(text loosejson.Value) Attempt {
	if text.IsNull() {
		return Attempt{claim: nullReply}
	}
	return Attempt{claim: inReply, reply: textOf(text)}
}

// textOf returns the content of a string or a chat message, the last of a list of messages, or a list of moves.
func textOf(value loosejson.Value) string {
	const maxDepth = 4
	for range maxDepth {
		if value.IsArray() && bytes.HasPrefix(value[1:], []byte("{")) {
			messages := slices.Collect(value.Elements)
			value = messages[len(messages)-1]
		}
		if !value.IsObject() {
			break
		}
		message := fields(slices.Collect(value.Members))
		content := message.takeFirst("content", "text")
		if content == nil {
			break
		}
		value = content
	}
	if !value.IsArray() {
		return string(value.Text())
	}
	var items [][]byte
	for item := range value.Elements {
		items = append(items, item.Text())
	}
	return string(bytes.Join(items, []byte(" ")))
}

func parseClaim(status, moves, path loosejson.Value) Attempt {
	var statusText string
	if isGiven(status) {
		statusText = string(status.Text())
	}
	switch tasks.Status(strings.ToLower(statusText)) {
	case tasks.Unsolvable, tasks.OverLimit, "impossible":
		return Attempt{claim: unsolvable}
	case tasks.Invalid:
		return Attempt{claim: invalid}
	case tasks.Failed, tasks.Canceled, tasks.Pending:
		return Attempt{}
	case tasks.Solved:
	case "":
		if !isGiven(moves) && !isGiven(path) {
			return garbledf("the attempt has no answer, path, moves or status")
		}
	default:
		return garbledf("%.40q is not a status", statusText)
	}
	a := Attempt{claim: solvable, hasPath: isGiven(path), isLoose: true}
	if a.hasPath {
		a.path = strings.TrimSpace(textOf(path))
	}
	if !isGiven(moves) {
		return a
	}
	count, ok := parseCount(string(moves.Text()))
	switch {
	case !ok && !a.hasPath: // A list of moves may well go by this name.
		a.hasPath = true
		a.path = textOf(moves)
		a.fault = fmt.Sprintf("%.40q is neither a number nor a list of moves", moves.Text())
	case !ok:
		return garbledf("%.40q is not a number of moves", moves.Text())
	case count == -1 && a.path == "" && statusText == "":
		return Attempt{claim: unsolvable}
	default:
		a.hasMoves = true
		a.moves = count
	}
	return a
}

// parseCount reads a count of moves, or -1. Data frames write 5 as 5.0.
func parseCount(text string) (int, bool) {
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || count != math.Trunc(count) {
		return 0, false
	}
	return int(count), count >= -1 && count <= math.MaxInt32
}
