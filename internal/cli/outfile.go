package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// checkOutFile finds, before any long work, the usual reasons why a file could not or should not be written.
func checkOutFile(path, inputPath string) error {
	folder := filepath.Dir(path)
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, folder)
	}
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return writeError(path, err)
	case existing.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	}
	if input, err := os.Stat(inputPath); err == nil && os.SameFile(existing, input) {
		return fmt.Errorf("cannot write %s: it is the input", path)
	}
	return nil
}

// replaceFile writes a file so that a failure leaves its old content. It follows a link, and keeps the permissions.
func replaceFile(path string, content []byte) error {
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() { // A new file, a device or a pipe has no content to lose.
		return writeError(path, os.WriteFile(path, content, 0o666))
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return writeError(path, err)
	}
	temporary := filepath.Join(filepath.Dir(target), ".puzzleq-"+rand.Text())
	defer func() { _ = os.Remove(temporary) }() // After the rename, there is nothing to remove.
	if err := os.WriteFile(temporary, content, 0o600); err != nil {
		return writeError(path, err)
	}
	if err := os.Chmod(temporary, old.Mode().Perm()); err != nil {
		return writeError(path, err)
	}
	return writeError(path, os.Rename(temporary, target))
}

// writeError names the user's file in place of the one that the system was given. It returns nil for nil.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
