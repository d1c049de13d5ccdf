package verify

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/puzzleq/puzzleq/tasks"
)

// isJSON reports whether answers are JSON. Its first lines may be a fence or junk.
func isJSON(text []byte) bool {
	head := bytes.TrimSpace(text[:min(len(text), 4096)])
	return bytes.HasPrefix(head, []byte("{")) || bytes.Contains(head, []byte(`{"`)) || bytes.HasPrefix(head, []byte("["))
}

// parseJSON reads JSON Lines, in which a broken line costs only itself, or else
// an array or objects that run over several lines.
func parseJSON(text []byte) []answer {
	rows := bytes.Split(text, []byte("\n"))
	if first := bytes.TrimSpace(rows[0]); !bytes.HasPrefix(first, []byte("{")) || !json.Valid(first) {
		if values, err := splitValues(text); err == nil {
			rows = values
		}
	}
	rows = slices.DeleteFunc(rows, func(row []byte) bool {
		row = bytes.TrimSpace(row)
		return len(row) == 0 || bytes.HasPrefix(row, []byte("```"))
	})
	answers, cores := make([]answer, len(rows)), runtime.GOMAXPROCS(0)
	var parsing sync.WaitGroup
	for core := range cores {
		parsing.Go(func() {
			for i := len(rows) * core / cores; i < len(rows)*(core+1)/cores; i++ {
				answers[i] = parseObject(bytes.TrimSpace(rows[i]))
			}
		})
	}
	parsing.Wait()
	return answers
}

func splitValues(text []byte) ([][]byte, error) {
	var values [][]byte
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		list := make([]json.RawMessage, 1)
		if err := decoder.Decode(&list[0]); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		if array := list[0]; array[0] == '[' {
			list = nil
			_ = json.Unmarshal(array, &list) // the decoder has checked it
		}
		for _, value := range list {
			values = append(values, value)
		}
	}
}

// A field is any JSON value as text: a string's content, and otherwise its source.
type field struct {
	text  string
	given bool
}

func (f *field) UnmarshalJSON(value []byte) error {
	switch f.given = string(value) != "null"; {
	case value[0] == '"' && bytes.IndexByte(value, '\\') >= 0:
		return json.Unmarshal(value, &f.text)
	case f.given:
		f.text = string(bytes.Trim(value, `"`))
	}
	return nil
}

func parseObject(row []byte) answer {
	var object struct {
		Name, ID, Status, Moves, Path field
		Meta                          json.RawMessage
	}
	if err := json.Unmarshal(row, &object); err != nil || row[0] != '{' {
		return garbledf("%.40q is not a JSON object", row)
	}
	a := parseClaim(object.Status, object.Moves, object.Path)
	a.name, a.meta = object.Name.text, object.Meta
	if !object.Name.given {
		// As in puzzles, an id serves as the name, unless it is a result's own.
		if _, err := tasks.ParseJobID(object.ID.text); err != nil || !object.Status.given {
			a.name = object.ID.text
		}
	}
	return a
}

func parseClaim(status, moves, path field) answer {
	switch tasks.Status(strings.ToLower(status.text)) {
	case tasks.Unsolvable, tasks.OverLimit, "impossible":
		return answer{claim: unsolvable}
	case tasks.Invalid:
		return answer{claim: invalid}
	case tasks.Failed, tasks.Canceled, tasks.Pending:
		return answer{}
	case tasks.Solved:
	case "":
		if !moves.given && !path.given {
			return garbledf("the answer has no path, moves or status")
		}
	default:
		return garbledf("%.40q is not a status", status.text)
	}
	a := answer{claim: solvable, hasMoves: moves.given, hasPath: path.given, path: strings.Map(pathLetter, path.text)}
	if moves.given {
		count, err := strconv.ParseFloat(moves.text, 64) // data frames write 5 as 5.0
		switch a.moves = int(count); {
		case err != nil || count != math.Trunc(count) || count < -1 || count > math.MaxInt32:
			return garbledf("%.40q is not a number of moves", moves.text)
		case count == -1 && a.path == "" && status.text == "":
			return answer{claim: unsolvable}
		}
	}
	return a
}

// pathLetter lets a path be in either case, spaced out, or an array of letters.
func pathLetter(r rune) rune {
	if unicode.IsSpace(r) || strings.ContainsRune(`,"[]`, r) {
		return -1
	}
	return unicode.ToUpper(r)
}
