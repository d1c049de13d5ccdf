package verify

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// spoolMemory is how much a spool holds before it needs a file.
const spoolMemory = 1 << 20

// A spool takes bytes, and then lets them be read any number of times. Its zero value is empty. Close it after use.
type spool struct {
	recent []byte   // those that are not in the file
	file   *os.File // nil until one is needed
	filed  int64
}

func (s *spool) Write(p []byte) (int, error) {
	s.recent = append(s.recent, p...)
	if len(s.recent) < spoolMemory {
		return len(p), nil
	}
	if err := s.moveToFile(); err != nil {
		return 0, fmt.Errorf("input of this size needs a temporary file: %w", err)
	}
	return len(p), nil
}

func (s *spool) moveToFile() error {
	if s.file == nil {
		file, err := os.CreateTemp("", "puzzleq-")
		if err != nil {
			return err
		}
		s.file = file
		_ = os.Remove(file.Name()) // Where this works on an open file, not even a kill leaves it behind.
	}
	written, err := s.file.Write(s.recent)
	s.filed += int64(written)
	s.recent = s.recent[:0]
	return err
}

func (s *spool) open() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.recent)
	}
	return io.MultiReader(bufio.NewReader(io.NewSectionReader(s.file, 0, s.filed)), bytes.NewReader(s.recent))
}

func (s *spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if removeErr := os.Remove(s.file.Name()); !errors.Is(removeErr, os.ErrNotExist) {
		return errors.Join(err, removeErr)
	}
	return err
}
