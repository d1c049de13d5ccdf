package input_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/puzzleq/puzzleq/internal/input"
)

// A lockstepSender gives out one line at a time, and fails if it is read before that line has had its entry.
type lockstepSender struct {
	lines          []string
	rest           string
	sent, answered int
}

func (s *lockstepSender) Read(p []byte) (int, error) {
	if s.rest == "" {
		if s.answered < s.sent {
			return 0, fmt.Errorf("the reader waits for more than line %d", s.sent)
		}
		if s.sent == len(s.lines) {
			return 0, io.EOF
		}
		s.rest = s.lines[s.sent] + "\n"
		s.sent++
	}
	n := copy(p, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

func checkLockstep(t *testing.T, first string) {
	t.Helper()
	sender := &lockstepSender{lines: []string{first, pacmanJSON}}
	var last string
	for entry, err := range input.Entries("f", sender, input.Options{}) {
		if err != nil {
			t.Fatalf("%.40q: %v", first, err)
		}
		sender.answered++
		last = describe(&entry.Job)
	}
	if sender.answered != 2 || last != pacman {
		t.Errorf("%.40q: got %d entries, of which the last is %s", first, sender.answered, last)
	}
}

func FuzzEachLineGetsOneEntryAtOnce(f *testing.F) {
	for _, line := range []string{
		"x", "é", "\xff", "\x00\x00\x00", "{", "[", `{"a":"\`, "```json", "3 4", "a\rb", "{\r}", "{}é", "{\x00",
		"\uFEFF" + pacmanJSON, `{"input":"3 4\n"}`, `{"a":` + strings.Repeat("[", 2000), pacmanJSON + "\r",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		isBlank := strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")) == ""
		isMarked := len(line) >= 2 && slices.Contains([]string{"\x1f\x8b", "\xff\xfe", "\xfe\xff"}, line[:2])
		if !isBlank && !isMarked && !strings.Contains(line, "\n") {
			checkLockstep(t, line)
		}
	})
}

func TestALineOverTheLimitCostsOnlyItsEntry(t *testing.T) {
	t.Parallel()
	checkLockstep(t, strings.Repeat("x", 40<<20))
}

func TestEntriesOfSavedFiles(t *testing.T) {
	t.Parallel()
	const text = "\r\n" + pacmanJSON + "\r\n \r\n" + pacmanJSON
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(w, text) // A buffer takes everything.
	_ = w.Close()
	for _, file := range []string{text, "\uFEFF" + text, wide, zipped.String()} {
		var got []string
		for entry, err := range input.Entries("f", strings.NewReader(file), input.Options{}) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, fmt.Sprint(entry.Job.Line, " ", describe(&entry.Job)))
		}
		if diff := cmp.Diff([]string{"2 " + pacman, "4 " + pacman}, got); diff != "" {
			t.Errorf("%.20q: -want +got:\n%s", file, diff)
		}
	}
}
