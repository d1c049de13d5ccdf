package cli

import (
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A fileStamp stands for the names, sizes and times of some files. It changes if their contents do.
type fileStamp uint64

// stampFiles reports false if any of the paths can be read only once, as standard input or a pipe.
func stampFiles(paths []string) (stamp fileStamp, canReread bool) {
	if len(paths) == 0 || slices.ContainsFunc(paths, isReadOnce) {
		return 0, false
	}
	hash := fnv.New64a()
	for _, path := range paths {
		describe(hash, path)
	}
	return fileStamp(hash.Sum64()), true
}

func isReadOnce(path string) bool {
	// Opening a descriptor by its name may share its place in the file.
	if path == "-" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err != nil || !info.IsDir() && !info.Mode().IsRegular()
}

// describe writes a line for a file, or for each file in a folder. Like the
// reader of the input, it passes over hidden entries and links to folders.
func describe(w io.Writer, path string) {
	describeFile(w, path)
	entries, _ := os.ReadDir(path) // A file has none.
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			describe(w, inner)
		default:
			describeFile(w, inner)
		}
	}
}

func describeFile(w io.Writer, path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano())
	}
}
