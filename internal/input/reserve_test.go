package input_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/input"
)

func TestReserveHearsOfLongPuzzlesAndNotOfLongFiles(t *testing.T) {
	t.Parallel()
	const limit = 100_000
	errNoRoom := errors.New("no room")
	reserve := func(bytes int) error {
		if bytes > limit {
			return errNoRoom
		}
		return nil
	}
	row := strings.Repeat("0", 1000)
	for name, test := range map[string]struct {
		text string
		jobs int
		err  error
	}{
		"a long file": {text: strings.Repeat("1 3\nP.P\n", limit), jobs: limit},
		"judge text":  {text: "1 3\nP.P\n1000 1000\n" + strings.Repeat(row+"\n", 1000), jobs: 1, err: errNoRoom},
		"JSON":        {text: `{"grid":[` + strings.Repeat(`"`+row+`",`, 1000) + "]}", err: errNoRoom},
	} {
		jobs := 0
		var last error
		for _, err := range input.Read("", strings.NewReader(test.text), input.Options{Reserve: reserve}) {
			last = err
			if err == nil {
				jobs++
			}
		}
		if jobs != test.jobs || !errors.Is(last, test.err) {
			t.Errorf("%s: got %d jobs and %v, want %d and %v", name, jobs, last, test.jobs, test.err)
		}
	}
}
