//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// BenchmarkVerifyMemory shows whether the memory of verify depends on the number of answers that are in order.
func BenchmarkVerifyMemory(b *testing.B) {
	for _, count := range []int{million / 10, million, 3 * million} {
		b.Run("answers="+strconv.Itoa(count), func(b *testing.B) {
			u := newUser(b, nowhere(b))
			u.measure("gen", "marble", "--count", strconv.Itoa(count), "--moves", "1", "--size", "5", "--prefix", "p")
			testbed.Must(b, os.Rename(u.path(measuredOutput), u.path("boards.jsonl")))
			file, err := os.Create(u.path("answers.jsonl"))
			testbed.Must(b, err)
			defer file.Close()
			answers := bufio.NewWriter(file)
			for n := range count {
				fmt.Fprintf(answers, `{"name":"p%d","model":"m","completion":"One will do.\nAnswer: 1 move"}`+"\n", n+1)
			}
			testbed.Must(b, answers.Flush())

			verify := u.measure("verify", "--json", "boards.jsonl", "answers.jsonl")
			u.wrote(count)
			report(b, figures{"answers/s": float64(count) / verify.wall, "MiB": verify.peakMiB})
		})
	}
}
