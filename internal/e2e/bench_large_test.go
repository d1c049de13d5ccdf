//go:build unix

package e2e

import (
	"fmt"
	"testing"
)

func BenchmarkLarge(b *testing.B) {
	for _, jobs := range []int{million, 10 * million} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) { oneLargeBatch(b, jobs) })
	}
}

func oneLargeBatch(b *testing.B, jobs int) {
	r := newUser(b, nowhere(b)).startRig(1)
	defer r.stop()
	r.marbles(jobs)
	submit := r.measure("submit", "--batch", "b", "boards.txt")
	export := r.measure("results", "b", "--wait", "--json")
	r.wrote(jobs)
	workerMiB := peakMiB(r.workers[0].cmd.Process)
	redisMiB := r.usedMemory() / (1 << 20)

	status := r.measure("status", "b")
	get := r.measure("get", fmt.Sprint("b:", jobs/2))
	deletion := r.measure("delete", "b")
	report(b, figures{
		"s":                  submit.wall + export.wall,
		"submit-MiB":         submit.peakMiB,
		"results-MiB":        export.peakMiB,
		"worker-MiB":         workerMiB,
		"redis-MiB":          redisMiB,
		"status-ms":          1000 * status.wall,
		"get-ms":             1000 * get.wall,
		"delete-s":           deletion.wall,
		"slowest-command-ms": r.slowestCommandMillis(),
	})
}
