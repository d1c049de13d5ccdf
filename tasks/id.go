package tasks

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var batchID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// NewBatchID returns a random ID. It is short because every result holds it twice.
func NewBatchID() string { return strings.ToLower(rand.Text()[:10]) }

// CheckBatchID fails with ErrInvalid unless id can name a batch.
func CheckBatchID(id string) error {
	if len(id) > 64 || !batchID.MatchString(id) {
		return fmt.Errorf("%w batch name %.70q: use 1 to 64 letters, digits, '-', '_' and '.',"+
			" starting with a letter or digit", ErrInvalid, id)
	}
	return nil
}

// A JobID names a job. Its text form is BATCH:NUMBER.
type JobID struct {
	Batch  string
	Number int // from 1, in input order
}

// ParseJobID reads the text form, and fails with ErrInvalid.
func ParseJobID(text string) (JobID, error) {
	batch, digits, _ := strings.Cut(text, ":")
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 || CheckBatchID(batch) != nil {
		return JobID{}, fmt.Errorf("%w job ID %.90q: it should look like BATCH:17, with jobs counted from 1",
			ErrInvalid, text)
	}
	return JobID{Batch: batch, Number: number}, nil
}

func (id JobID) String() string { return string(id.Append(nil)) }

// Append appends the text form to dst.
func (id JobID) Append(dst []byte) []byte {
	dst = append(dst, id.Batch...)
	dst = append(dst, ':')
	return appendInt(dst, id.Number)
}
