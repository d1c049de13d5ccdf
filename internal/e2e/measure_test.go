//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// figures are what a benchmark found, by unit.
type figures map[string]float64

func report(b *testing.B, found figures) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range found {
		b.ReportMetric(value, unit)
	}
}

// medians reports the median of each figure over several runs.
func medians(b *testing.B, runs int, run func() figures) {
	all, middle := map[string][]float64{}, figures{}
	for range runs {
		for unit, value := range run() {
			all[unit] = append(all[unit], value)
		}
	}
	for unit, values := range all {
		slices.Sort(values)
		middle[unit] = values[len(values)/2]
	}
	report(b, middle)
}

func seconds(do func()) float64 {
	began := time.Now()
	do()
	return time.Since(began).Seconds()
}

// A cost is what one command took.
type cost struct{ wall, cpu, peakMiB float64 }

// measure runs a command with its output in the file "out".
func (u *user) measure(args ...string) (c cost) {
	u.t.Helper()
	out, err := os.Create(filepath.Join(u.dir, "out"))
	testbed.Must(u.t, err)
	defer out.Close()
	var stderr text
	cmd := exec.CommandContext(u.t.Context(), binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.dir, u.env, out, &stderr
	c.wall = seconds(func() {
		testbed.Must(u.t, cmd.Start())
		done := make(chan error)
		go func() { done <- cmd.Wait() }()
		for poll := time.Tick(50 * time.Millisecond); ; { // the peak that wait reports includes this process's own
			select {
			case <-poll:
				c.peakMiB = max(c.peakMiB, peakMiB(cmd.Process))
			case err = <-done:
				return
			}
		}
	})
	if err != nil {
		u.t.Fatalf("%v: %v: %s", args, err, stderr.String())
	}
	c.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	return c
}

// keep renames the last measured output.
func (u *user) keep(name string) {
	testbed.Must(u.t, os.Rename(filepath.Join(u.dir, "out"), filepath.Join(u.dir, name)))
}

// wrote checks how many lines the last measured output has.
func (u *user) wrote(want int) {
	out, err := os.Open(filepath.Join(u.dir, "out"))
	testbed.Must(u.t, err)
	defer out.Close()
	countLines(u.t, out, want)
}

func countLines(t testing.TB, r io.Reader, want int) {
	got := 0
	_, err := bufio.NewReaderSize(r, 1<<18).WriteTo(writerFunc(func(p []byte) (int, error) {
		got += bytes.Count(p, []byte("\n"))
		return len(p), nil
	}))
	if err != nil || got != want {
		t.Fatalf("got %d lines, want %d: %v", got, want, err)
	}
}

// peakMiB and cpuSeconds read a running process, on Linux.
func peakMiB(p *os.Process) float64 {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(p.Pid) + "/status")
	if match := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); match != nil {
		return number(string(match[1])) / 1024
	}
	return 0
}

func cpuSeconds(p *os.Process) (total float64) {
	threads, _ := filepath.Glob("/proc/" + strconv.Itoa(p.Pid) + "/task/*/schedstat")
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread)
		nanoseconds, _, _ := strings.Cut(string(stat), " ")
		total += number(nanoseconds) / 1e9
	}
	return total
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

func usedMemory(t testing.TB, redis *testbed.Redis) float64 {
	return number(redis.Client.InfoMap(t.Context(), "memory").Item("Memory", "used_memory"))
}

// keyBytes leaves out the connections' buffers, which would swamp a small batch.
func keyBytes(t testing.TB, redis *testbed.Redis) (total float64) {
	for _, key := range redis.Client.Keys(t.Context(), "puzzleq:*").Val() {
		total += float64(redis.Client.MemoryUsage(t.Context(), key, 0).Val())
	}
	return total
}

// fresh runs a measurement on a Redis of its own, which it then stops.
func (u *user) fresh(workers int, measure func(u *user, redis *testbed.Redis, workers []*process)) {
	redis := testbed.StartRedis(u.t, "--slowlog-log-slower-than", "5000", "--slowlog-max-len", "100000")
	defer redis.Kill()
	u = u.via(redis.URL())
	var started []*process
	for range workers {
		started = append(started, u.start("worker").says("worker started"))
	}
	measure(u, redis, started)
	for _, worker := range started {
		_ = worker.cmd.Process.Kill()
	}
}
