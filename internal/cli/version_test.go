package cli

import "testing"

func TestVersion(t *testing.T) {
	t.Parallel()
	u := user{T: t}
	for _, command := range []string{"version", "--version"} {
		contains(t, u.want(0, command, "").stdout, "puzzleq "+buildVersion()+"\n")
		contains(t, u.want(0, command+" --json", "").stdout, `"`+buildVersion()+`"`)
	}
	contains(t, u.want(2, "version now", "").stderr, "usage: puzzleq version")
}
