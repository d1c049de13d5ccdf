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

// report prints figures in place of the benchmark's own time.
func report(b *testing.B, found figures) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range found {
		b.ReportMetric(value, unit)
	}
}

// medians reports the median of each figure over several runs.
func medians(b *testing.B, runs int, run func() figures) {
	all := map[string][]float64{}
	for range runs {
		for unit, value := range run() {
			all[unit] = append(all[unit], value)
		}
	}
	middle := figures{}
	for unit, values := range all {
		slices.Sort(values)
		middle[unit] = values[len(values)/2]
	}
	report(b, middle)
}

// seconds returns how long a function takes.
func seconds(do func()) float64 {
	began := time.Now()
	do()
	return time.Since(began).Seconds()
}

// A cost is what one command took.
type cost struct {
	wall, cpu float64 // in seconds
	peakMiB   float64
}

// measuredOutput is the file that holds the standard output of the last measured command.
const measuredOutput = "out"

// measure runs a command that must succeed.
func (u *user) measure(args ...string) cost {
	u.t.Helper()
	out, err := os.Create(u.path(measuredOutput))
	testbed.Must(u.t, err)
	defer out.Close()
	var stderr text
	cmd := u.command(args...)
	cmd.Stdout = out
	cmd.Stderr = &stderr

	began := time.Now()
	peak, err := runForPeakMiB(cmd)
	wall := time.Since(began)
	if err != nil {
		u.t.Fatalf("%v: %v: %s", args, err, stderr.String())
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{wall: wall.Seconds(), cpu: cpu.Seconds(), peakMiB: peak}
}

// runForPeakMiB runs a command, and samples its peak memory. The peak that wait reports includes this process's own.
func runForPeakMiB(cmd *exec.Cmd) (float64, error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	poll := time.Tick(50 * time.Millisecond)
	peak := 0.0
	for {
		select {
		case <-poll:
			peak = max(peak, peakMiB(cmd.Process))
		case err := <-done:
			return peak, err
		}
	}
}

// marbles writes random marble boards to boards.txt, without holding them in memory.
func (u *user) marbles(count int) {
	u.measure("gen", "marble", "--count", strconv.Itoa(count), "--format", "judge")
	testbed.Must(u.t, os.Rename(u.path(measuredOutput), u.path("boards.txt")))
}

// wrote checks how many lines the last measured output has.
func (u *user) wrote(want int) {
	out, err := os.Open(u.path(measuredOutput))
	testbed.Must(u.t, err)
	defer out.Close()
	countLines(u.t, out, want)
}

func countLines(t testing.TB, r io.Reader, want int) {
	got := 0
	counter := writerFunc(func(p []byte) (int, error) {
		got += bytes.Count(p, []byte("\n"))
		return len(p), nil
	})
	_, err := bufio.NewReaderSize(r, 1<<18).WriteTo(counter)
	if err != nil || got != want {
		t.Fatalf("got %d lines, want %d: %v", got, want, err)
	}
}

// peakMiB returns the most memory that a running process has had, on Linux. It is 0 once the process has exited.
func peakMiB(p *os.Process) float64 { return statusMiB(p, "VmHWM") }

// presentMiB is like peakMiB, for the memory that it has now.
func presentMiB(p *os.Process) float64 { return statusMiB(p, "VmRSS") }

func statusMiB(p *os.Process, field string) float64 {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(p.Pid) + "/status")
	match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	return number(string(match[1])) / 1024
}

// A cpuMeter measures the CPU time that a running process uses from some moment on, on Linux.
type cpuMeter struct {
	process *os.Process
	before  float64
}

func startCPUMeter(p *os.Process) cpuMeter {
	return cpuMeter{process: p, before: cpuSeconds(p)}
}

func (m cpuMeter) seconds() float64 {
	return cpuSeconds(m.process) - m.before
}

func cpuSeconds(p *os.Process) float64 {
	threads, _ := filepath.Glob("/proc/" + strconv.Itoa(p.Pid) + "/task/*/schedstat")
	total := 0.0
	for _, thread := range threads {
		stat, _ := os.ReadFile(thread) // A thread that has just ended counts as 0.
		nanoseconds, _, _ := strings.Cut(string(stat), " ")
		total += number(nanoseconds) / 1e9
	}
	return total
}

// number returns the number in a text, or 0 if there is none.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}
