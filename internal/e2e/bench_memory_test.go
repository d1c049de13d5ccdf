//go:build linux

package e2e

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// windingBoard returns a rectangle puzzle as judge text, whose path covers half of its cells.
func windingBoard(side int) string {
	open, walls := strings.Repeat("0 ", side), strings.Repeat("1 ", side-1)
	fourRows := open + "\n" + walls + "0\n" + open + "\n0 " + walls + "\n"
	return fmt.Sprintf("%d %[1]d\n%s1 1 1 1 %d 1\n", side, strings.Repeat(fourRows, side/4), side-1)
}

// labelledBoards returns small puzzles with long names, which pack badly.
func labelledBoards(count int) string {
	var lines strings.Builder
	for range count {
		fmt.Fprintf(&lines, `{"grid":["P.P"],"name":"%s"}`+"\n", strings.Repeat(rand.Text(), 1000))
	}
	return lines.String()
}

func BenchmarkWorkerMemory(b *testing.B) {
	for name, boards := range map[string]string{
		"one hard pacman":    hardPacman(180, 0.025),
		"six in a row":       strings.Repeat(hardPacman(128, 0.05)+hardPacman(180, 0.05), 3),
		"largest rectangles": strings.Repeat(windingBoard(4096), 6),
	} {
		b.Run(name, func(b *testing.B) {
			u := newUser(b, testbed.StartRedis(b).URL())
			worker := u.worker()
			u.write("boards.txt", boards)
			u.submit()
			u.run("results", "b", "--wait")
			idle := seconds(func() { testbed.Eventually(b, "the worker is small", worker.isAsSmallAsAnIdleWorker) })
			report(b, figures{"peak-MiB": peakMiB(worker.cmd.Process), "s-to-return": idle})
		})
	}
}

func BenchmarkServerMemory(b *testing.B) {
	const (
		clients   = 240
		stallTime = 5 * time.Second
	)
	uploads := func(count int, text string) func(loadedServer) {
		body := gzipped(b, text)
		return func(s loadedServer) { s.atOnce(count, "/v1/batches", body) }
	}
	stalls := func(path string) func(loadedServer) {
		return func(s loadedServer) {
			s.stall(clients, path)
			time.Sleep(stallTime)
		}
	}
	stored := map[string]string{
		"largest": windingBoard(4096),
		"judge":   strings.Repeat(windingBoard(1000), 20),
		"small":   strings.Repeat(openBoard(10), 100_000),
	}
	largest := uploads(clients, openBoard(4096))
	judge := uploads(40, strings.Repeat(windingBoard(1000), 5))
	labelled := uploads(80, labelledBoards(400))
	conflicts := func(s loadedServer) { s.atOnce(clients, "/v1/batches?batch=largest", []byte(openBoard(10))) }
	reads := []func(loadedServer){
		stalls("/v1/batches/largest/results?with_puzzles=true"),
		stalls("/v1/batches/judge/results?with_puzzles=true"),
		stalls("/v1/batches/small/results?with_puzzles=true"),
	}
	for name, loads := range map[string][]func(loadedServer){
		"largest uploads":  {largest},
		"files of largest": {uploads(24, strings.Repeat(windingBoard(4096), 3))},
		"judge uploads":    {uploads(clients, stored["judge"])},
		"labelled uploads": {uploads(128, labelledBoards(400))},
		"conflicts":        {conflicts},
		"stalled exports":  reads,
		"pictures":         {func(s loadedServer) { s.atOnce(clients, "/v1/jobs/largest:1/drawing", nil) }},
		"all at once":      append(reads, uploads(8, openBoard(4096)), judge, labelled),
	} {
		b.Run(name, func(b *testing.B) {
			u := newUser(b, testbed.StartRedis(b).URL())
			server := u.loadedServer()
			worker := u.worker()
			for batch, text := range stored {
				server.serves("/v1/batches?wait=1m&batch="+batch, []byte(text))
			}
			_ = worker.cmd.Process.Kill() // It would only compete for the cores.
			var running sync.WaitGroup
			for _, load := range loads {
				running.Go(func() { load(server) })
			}
			running.Wait()
			report(b, figures{"peak-MiB": peakMiB(server.cmd.Process)})
		})
	}
}
