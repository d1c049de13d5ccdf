package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/puzzleq/puzzleq/tasks"
)

// bucketPrefix starts the name of each counter that is a bucket of the histogram.
const bucketPrefix = "moves:"

// bucketField names the counter of the bucket that starts at least moves.
func bucketField(least int) string { return bucketPrefix + strconv.Itoa(least) }

// bucketOf keeps two digits of a number of moves, which bounds the size of a histogram.
func bucketOf(moves int) tasks.Bucket {
	width := 1
	for moves/width >= 100 {
		width *= 10
	}
	least := moves / width * width
	return tasks.Bucket{Min: least, Max: least + width - 1}
}

func histogramOf(counters fields) []tasks.Bucket {
	buckets := []tasks.Bucket{}
	for field := range counters {
		digits, isBucket := strings.CutPrefix(field, bucketPrefix)
		if !isBucket {
			continue
		}
		least, _ := strconv.Atoi(digits)
		bucket := bucketOf(least)
		bucket.Jobs = counters.int(field)
		buckets = append(buckets, bucket)
	}
	slices.SortFunc(buckets, func(a, b tasks.Bucket) int { return cmp.Compare(a.Min, b.Min) })
	return buckets
}
