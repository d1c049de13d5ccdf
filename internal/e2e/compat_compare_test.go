//go:build unix && compat

package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A comparison checks that today's output says all that a release's did. Today's may have further fields.
// Values must be equal, apart from those for which valueAgrees has a rule.
type comparison struct {
	t    testing.TB
	seen map[string]bool // the name of each JSON field that the release's output had
}

func newComparison(t testing.TB) *comparison {
	return &comparison{t: t, seen: map[string]bool{}}
}

// json compares two streams of JSON values. what names the command or request that gave them.
func (c *comparison) json(what, released, today string) {
	c.t.Helper()
	if err := c.value("", decodeJSON(c.t, released), decodeJSON(c.t, today)); err != nil {
		c.t.Errorf("%s: %v", what, err)
	}
}

func decodeJSON(t testing.TB, stream string) []any {
	t.Helper()
	var values []any
	decoder := json.NewDecoder(strings.NewReader(stream))
	for decoder.More() {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v in %.200q", err, stream)
		}
		values = append(values, value)
	}
	return values
}

// value returns the first difference between two decoded values. The path leads to them, as in ".counts.solved".
func (c *comparison) value(path string, released, today any) error {
	if reflect.TypeOf(released) != reflect.TypeOf(today) {
		return fmt.Errorf("%s was %#v, and is %#v", path, released, today)
	}
	switch released := released.(type) {
	case map[string]any:
		return c.object(path, released, today.(map[string]any))
	case []any:
		return c.array(path, released, today.([]any))
	}
	if !valueAgrees(path, fmt.Sprint(released), fmt.Sprint(today)) {
		return fmt.Errorf("%s was %#v, and is %#v", path, released, today)
	}
	return nil
}

func (c *comparison) object(path string, released, today map[string]any) error {
	for name, was := range released {
		c.seen[name] = true
		is, ok := today[name]
		if !ok {
			return fmt.Errorf("the field %s.%s is gone", path, name)
		}
		if err := c.value(path+"."+name, was, is); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) array(path string, released, today []any) error {
	if len(released) != len(today) {
		return fmt.Errorf("%s had %d items, and has %d", path, len(released), len(today))
	}
	for i := range released {
		if err := c.value(path, released[i], today[i]); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

// csv compares two tables. Scripts find a column by its name or by its place, so new ones must come last.
func (c *comparison) csv(what, released, today string) {
	c.t.Helper()
	was := decodeCSV(c.t, released)
	is := decodeCSV(c.t, today)
	columns := was[0]
	if len(is[0]) < len(columns) || !slices.Equal(is[0][:len(columns)], columns) {
		c.t.Errorf("%s: the columns were %v, and are %v", what, columns, is[0])
		return
	}
	if len(was) != len(is) {
		c.t.Errorf("%s: there were %d rows, and are %d", what, len(was), len(is))
		return
	}
	for row := 1; row < len(was); row++ {
		for i, column := range columns {
			if !valueAgrees("."+column, was[row][i], is[row][i]) {
				c.t.Errorf("%s: row %d: %s was %q, and is %q", what, row, column, was[row][i], is[row][i])
			}
		}
	}
}

func decodeCSV(t testing.TB, table string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	testbed.Must(t, err)
	if len(rows) == 0 {
		t.Fatal("the CSV has no header")
	}
	return rows
}

// The fields whose values may differ from a release's.
var (
	timeField    = regexp.MustCompile(`_at$`)
	wordingField = regexp.MustCompile(`\.(error|detail|stalled|warnings)$`)
	runField     = regexp.MustCompile(`(\.version|\.jobs_per_second|seconds|\.workers\.(id|pid|busy|jobs))$`)
)

// placeInInput matches the file and line with which an error about a puzzle begins.
var placeInInput = regexp.MustCompile(`^\S+:\d+:`)

// valueAgrees reports whether today's value of a field may stand for the release's.
func valueAgrees(path, released, today string) bool {
	switch {
	case released == "" || today == "":
		return released == today
	case strings.HasSuffix(path, ".path"):
		// Any shortest path will do. checkAnswers sees to it that paths win.
		return len(released) == len(today)
	case timeField.MatchString(path):
		_, err := time.Parse(time.RFC3339, today)
		return err == nil
	case wordingField.MatchString(path):
		return strings.HasPrefix(today, placeInInput.FindString(released))
	case runField.MatchString(path):
		return true
	}
	return released == today
}

// checkAnswers has the user's binary replay results, which are JSON Lines, on the puzzles of a file.
func (u *user) checkAnswers(puzzles, results string) {
	u.t.Helper()
	u.write("answers.jsonl", results)
	count := strings.Count(results, "\n")
	verdicts := u.run("verify", "--json", puzzles, "answers.jsonl").out.String()
	if correct := strings.Count(verdicts, `"correct":true`); correct != count {
		u.t.Errorf("only %d of %d answers are correct", correct, count)
	}
}
