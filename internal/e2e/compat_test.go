//go:build unix && compat

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// releasedCommits are the commits that today's code must stay compatible with. Add a line for each release.
var releasedCommits = []string{
	"1cc3688706dc87409fe00bab874c5a5a0306fff1",
}

// A release is a released commit, built from git history.
type release struct {
	name   string // the start of its commit's hash
	tree   string // the folder of its files
	binary string
}

// buildReleases builds each release once, however many tests ask.
var buildReleases = sync.OnceValues(func() ([]release, error) {
	var releases []release
	for _, commit := range releasedCommits {
		built, err := buildRelease(commit)
		if err != nil {
			return nil, err
		}
		releases = append(releases, built)
	}
	return releases, nil
})

func buildRelease(commit string) (release, error) {
	if err := runTool(projectRoot, "git", "cat-file", "-e", commit+"^{commit}"); err != nil {
		const advice = "these tests need the git history; in a shallow clone, run git fetch --unshallow"
		return release{}, fmt.Errorf("the released commit %s is not here: %s\n%w", commit, advice, err)
	}
	tree := filepath.Join(buildDir, commit)
	if err := os.Mkdir(tree, 0o700); err != nil {
		return release{}, err
	}
	archive := tree + ".tar"
	if err := runTool(projectRoot, "git", "archive", "--output", archive, commit); err != nil {
		return release{}, err
	}
	if err := runTool(tree, "tar", "-xf", archive); err != nil {
		return release{}, err
	}
	built := release{name: commit[:7], tree: tree, binary: filepath.Join(tree, "puzzleq")}
	return built, runTool(tree, "go", "build", "-o", built.binary, "./cmd/puzzleq")
}

// forEachRelease runs a parallel subtest for each release.
func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Parallel()
	releases, err := buildReleases()
	testbed.Must(t, err)
	for _, r := range releases {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

// on returns the same user with a release's binary.
func (u *user) on(r release) *user {
	other := *u
	other.binary = r.binary
	return &other
}

// read returns a file of the release.
func (r release) read(t testing.TB, name string) string {
	t.Helper()
	return readFile(t, filepath.Join(r.tree, name))
}

// samplePuzzles have every kind, both formats, every optional field and every outcome that the input decides.
// The heading draws a warning.
const samplePuzzles = `Some puzzles to try
3 5
#####
#R.O#
##B##

{"kind":"marble","name":"short of moves","grid":["R..B","##O#"],"max_moves":1,"meta":{"world":[1,"two"]}}
{"kind":"marble","name":"blue falls too","grid":["#####","#BRO#","#####"]}
{"kind":"marble","name":"no blue, \"quoted\"","grid":["#####","#R.O#","#####"]}
{"kind":"pacman","name":"팩맨","grid":[".X..","P..G","..XP"],"author":"nobody"}
{"kind":"rectangle","name":"sofa","grid":["110","000","000"],"height":1,"width":2,"start":[2,1],"finish":[3,2]}
`
