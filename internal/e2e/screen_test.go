//go:build unix

package e2e

import (
	"cmp"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A terminal is a command whose stdout and stderr are a pseudo-terminal. Its standard input is a pipe.
type terminal struct {
	*process
	columns int
	raw     text // all that was written, with its escape sequences
	closed  chan struct{}
}

// onTerminal starts a command on a terminal of 120 columns.
func (u *user) onTerminal(args ...string) *terminal {
	u.t.Helper()
	return u.onTerminalOf(120, args...)
}

func (u *user) onTerminalOf(columns int, args ...string) *terminal {
	u.t.Helper()
	return u.startOnTerminal(columns, nil, args)
}

// onTerminalTo is onTerminal with stdout redirected to a file in the user's folder.
func (u *user) onTerminalTo(name string, args ...string) *terminal {
	u.t.Helper()
	file, err := os.Create(u.path(name))
	testbed.Must(u.t, err)
	defer file.Close() // The command has its own copy.
	return u.startOnTerminal(120, file, args)
}

// startOnTerminal gives stdout to the terminal too, unless there is a file for it.
func (u *user) startOnTerminal(columns int, stdout *os.File, args []string) *terminal {
	u.t.Helper()
	controller, device, err := pty.Open()
	testbed.Must(u.t, err)
	defer device.Close() // The command has its own copy.
	testbed.Must(u.t, pty.Setsize(device, &pty.Winsize{Rows: 50, Cols: uint16(columns)}))

	cmd := u.command(args...)
	cmd.Stdout = cmp.Or(stdout, device)
	cmd.Stderr = device
	term := &terminal{process: startProcess(u.t, cmd), columns: columns, closed: make(chan struct{})}
	go func() {
		defer close(term.closed)
		defer controller.Close()
		_, _ = io.Copy(&term.raw, controller) // On Linux it ends with an error once the command has exited.
	}()
	u.t.Cleanup(func() {
		if u.t.Failed() {
			raw := term.raw.String()
			u.t.Logf("the last that %s drew: %q", term, raw[max(0, len(raw)-1000):])
		}
	})
	return term
}

// shows waits until the screen matches a regular expression.
func (term *terminal) shows(pattern string) {
	term.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testbed.Eventually(term.t, "the screen matches "+pattern, func() bool { return wanted.MatchString(term.screen()) })
}

// leaves waits for the command to exit with a code, and returns what it has left on the screen.
func (term *terminal) leaves(code int) string {
	term.t.Helper()
	term.exits(code)
	<-term.closed
	return term.screen()
}

// terminalToken matches a control sequence with its numbers and its letter, or else one character.
var terminalToken = regexp.MustCompile(`(?s)\x1b\[([\d;]*)([A-Za-z])|.`)

// screen returns the text that a person would see now, with the lines that have scrolled away.
func (term *terminal) screen() string {
	term.t.Helper()
	s := screen{columns: term.columns, lines: make([][]rune, 1)}
	for _, token := range terminalToken.FindAllStringSubmatch(term.raw.String(), -1) {
		if letter := token[2]; letter != "" {
			s.control(term.t, token[1], letter)
		} else {
			s.put([]rune(token[0])[0])
		}
	}
	lines := make([]string, len(s.lines))
	for i, line := range s.lines {
		lines[i] = string(line)
	}
	return strings.Join(lines, "\n")
}

// A screen follows the few controls that puzzleq uses. It has no last row, and each character is one column wide.
type screen struct {
	columns     int
	lines       [][]rune
	row, column int
}

func (s *screen) put(character rune) {
	switch character {
	case '\r':
		s.column = 0
		return
	case '\n':
		s.down()
		return
	}
	if s.column == s.columns {
		s.down()
		s.column = 0
	}
	for len(s.lines[s.row]) <= s.column {
		s.lines[s.row] = append(s.lines[s.row], ' ')
	}
	s.lines[s.row][s.column] = character
	s.column++
}

func (s *screen) down() {
	s.row++
	if s.row == len(s.lines) {
		s.lines = append(s.lines, nil)
	}
}

func (s *screen) control(t testing.TB, numbers, letter string) {
	switch {
	case letter == "m":
		// A colour changes no text.
	case letter == "A":
		rows, _ := strconv.Atoi(numbers) // No number means one row.
		s.row = max(s.row-max(rows, 1), 0)
	case numbers+letter == "H":
		s.row, s.column = 0, 0
	case numbers+letter == "K":
		s.eraseRestOfLine()
	case numbers+letter == "J":
		s.eraseRestOfLine()
		s.lines = s.lines[:s.row+1]
	default:
		t.Fatalf("this screen does not know the control sequence ESC [%s%s", numbers, letter)
	}
}

func (s *screen) eraseRestOfLine() {
	line := s.lines[s.row]
	s.lines[s.row] = line[:min(s.column, len(line))]
}
