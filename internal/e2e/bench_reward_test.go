//go:build unix

package e2e

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// replies returns different 10 x 10 marble boards, each on a line with a right reply in free text.
func (u *user) replies(count int) []string {
	boards := u.want(0, "gen", "marble", "--size=10", "--moves=1..10", "--distinct", "--count", strconv.Itoa(count))
	u.write("boards.jsonl", boards.out.String())
	var lines []string
	for line := range strings.Lines(u.want(0, "solve", "--with-puzzles", "boards.jsonl").out.String()) {
		_, rest, _ := strings.Cut(line, `"path":"`)
		path, _, _ := strings.Cut(rest, `"`)
		completion := strings.Repeat("Let me see where the marbles roll. ", 10) + "<answer>" + path + "</answer>"
		lines = append(lines, `{"completion":"`+completion+`",`+line[1:])
	}
	return lines
}

// BenchmarkReward makes one call at a time, each with a board that has not come before in its process or request.
// HTTP uses one connection that stays open.
func BenchmarkReward(b *testing.B) {
	u := newUser(b, nowhere(b))
	lines := u.replies(10_000)
	url := u.server()
	rate := func(call func(line string)) float64 {
		return float64(len(lines)) / seconds(func() {
			for _, line := range lines {
				call(line)
			}
		})
	}
	posting := func(route, want string) func(string) {
		return func(line string) {
			if _, got := post(b, url+route, line); !strings.Contains(got, want) {
				b.Fatalf("%s: got %s, want %s in it", route, got, want)
			}
		}
	}
	medians(b, 3, func() figures {
		pipe := u.verifyPipe()
		defer pipe.endInput()
		found := figures{
			"healthz/s": rate(func(string) { getAlive(b, url) }),
			"pipe/s":    rate(func(line string) { pipe.ask(line, `"correct":true`) }),
			"verify/s":  rate(posting("/v1/verify", `"correct":true`)),
			"solve/s":   rate(posting("/v1/solve", `"status":"solved"`)),
		}
		for _, name := range []string{"pipe", "verify", "solve"} {
			found[name+"/healthz"] = found[name+"/s"] / found["healthz/s"]
		}
		return found
	})
}

func getAlive(t testing.TB, url string) {
	reply, err := http.Get(url + "/healthz")
	testbed.Must(t, err)
	defer reply.Body.Close()
	_, err = io.Copy(io.Discard, reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		t.Fatalf("got %s, %v", reply.Status, err)
	}
}
