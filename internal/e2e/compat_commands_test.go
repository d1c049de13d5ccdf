//go:build unix && compat

package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/viper"

	"github.com/puzzleq/puzzleq/internal/testbed"
)

// A command is the words that name one, such as "completion bash". The root command is "".
type command string

// args returns the command's words, followed by more.
func (c command) args(more ...string) []string {
	return append(strings.Fields(string(c)), more...)
}

var (
	commandInHelp   = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*)  +[A-Z]`)
	commandInManual = regexp.MustCompile("(?m)^\\| `([a-z][a-z-]*)[ `]")
	flagInHelp      = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`)
)

// releasedCommands returns the commands in a release's help, and the hidden ones that only its manual lists.
func releasedCommands(t *testing.T, r release, old *user) []command {
	commands := []command{""}
	overview, _, _ := strings.Cut(r.read(t, "docs/commands.md"), "\n## ")
	for _, match := range commandInManual.FindAllStringSubmatch(overview, -1) {
		commands = append(commands, command(match[1]))
	}
	for i := 0; i < len(commands); i++ { // The list grows as subcommands are found.
		parent := commands[i]
		for _, match := range commandInHelp.FindAllStringSubmatch(old.help(parent), -1) {
			child := command(strings.Join(parent.args(match[1]), " "))
			if !slices.Contains(commands, child) {
				commands = append(commands, child)
			}
		}
	}
	if !slices.Contains(commands, "health") || !slices.Contains(commands, "completion bash") {
		t.Fatalf("a hidden or a nested command was not found in the release: %q", commands)
	}
	return commands
}

func (u *user) help(c command) string {
	u.t.Helper()
	return u.run(c.args("--help")...).out.String()
}

// flagUse tells how a command parses a flag. After --help, it parses the flag but does nothing else.
func (u *user) flagUse(c command, flag string) string {
	u.t.Helper()
	p := u.run(c.args("--help", flag)...)
	switch {
	case p.exitCode() == 0:
		return "accepted"
	case strings.Contains(p.err.String(), "needs an argument"):
		return "in need of a value"
	}
	return "refused"
}

// flagValues returns the values that the shell's completion offers for a flag.
func (u *user) flagValues(c command, flag string) []string {
	u.t.Helper()
	args := append([]string{"__complete"}, c.args(flag, "")...)
	var values []string
	for line := range strings.Lines(u.want(0, args...).out.String()) {
		if isDirective := strings.HasPrefix(line, ":"); !isDirective {
			values = append(values, strings.Fields(line)[0])
		}
	}
	return values
}

func TestCompatCommandsAndFlags(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		today := newUser(t, nowhere(t))
		old := today.on(r)
		for _, c := range releasedCommands(t, r, old) {
			// An unknown subcommand gets the help of its parent, or none.
			usage := strings.Join(append([]string{"Usage:\n  puzzleq"}, c.args()...), " ")
			if !strings.Contains(today.help(c), usage) {
				t.Errorf("the command %q is gone", c)
				continue
			}
			checkFlags(t, old, today, c)
		}
	})
}

func checkFlags(t *testing.T, old, today *user, c command) {
	flags := flagInHelp.FindAllStringSubmatch(old.help(c), -1)
	if len(flags) == 0 {
		t.Fatalf("no flag was found in the release's help for %q", c)
	}
	help := today.help(c)
	for _, match := range flags {
		shorthand, flag := match[1], match[2]
		if shorthand != "" && !strings.Contains(help, shorthand+", "+flag+" ") {
			t.Errorf("%s: %s no longer stands for %s", c, shorthand, flag)
		}
		was := old.flagUse(c, flag)
		if was == "refused" {
			t.Fatalf("%s: the release refuses its own %s", c, flag)
		}
		if is := today.flagUse(c, flag); is != was {
			t.Errorf("%s: %s was %s, and is %s", c, flag, was, is)
		}
		if was == "accepted" {
			continue
		}
		for _, value := range old.flagValues(c, flag) {
			if today.flagUse(c, flag+"="+value) != "accepted" {
				t.Errorf("%s: %s no longer takes %s", c, flag, value)
			}
		}
	}
}

func TestCompatSettings(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		today := newUser(t, nowhere(t))
		file := filepath.Join(r.tree, "configs", "puzzleq.yaml")
		settings := viper.New()
		settings.SetConfigFile(file)
		testbed.Must(t, settings.ReadInConfig())

		// --version loads the settings, and does nothing with them. Were unknown ones accepted, it would prove nothing.
		today.with("PUZZLEQ_NO_SUCH_SETTING=1").want(2, "--version")
		today.want(0, "--version", "--config", file)
		today.with("PUZZLEQ_CONFIG=absent.yaml").want(2, "--version").says("absent.yaml")

		for _, key := range settings.AllKeys() {
			variable := "PUZZLEQ_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
			if today.with(variable+"="+settings.GetString(key)).run("--version").exitCode() != 0 {
				t.Errorf("the variable %s is gone", variable)
			}
			if today.on(r).checksSetting(key) && !today.checksSetting(key) {
				t.Errorf("the setting %s is no longer read", key)
			}
		}
	})
}

// checksSetting reports whether a bad value of a setting is refused by name, which shows that the setting is read.
func (u *user) checksSetting(key string) bool {
	u.t.Helper()
	bad := viper.New()
	bad.Set(key, []string{"not", "one value"})
	testbed.Must(u.t, bad.WriteConfigAs(u.path("bad.yaml")))
	p := u.run("--version", "--config", "bad.yaml")
	return p.exitCode() == 2 && strings.Contains(p.err.String(), key)
}

// sampleAnswers are attempts at samplePuzzles: one right, one wrong with its own meta, and the rest missing.
const sampleAnswers = `{"path":"R"}
{"name":"short of moves","path":"U","meta":{"model":"m"}}
`

// TestCompatOutputs runs the same commands with both binaries, each on a Redis of its own.
func TestCompatOutputs(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		old := newUser(t, testbed.StartRedis(t).URL()).on(r)
		today := newUser(t, testbed.StartRedis(t).URL())
		for _, u := range []*user{old, today} {
			u.write("in.txt", samplePuzzles)
			u.write("attempts.jsonl", sampleAnswers)
		}
		compareCommands(t, old, today,
			"--version --json",
			"solve --json in.txt",
			"solve --with-puzzles in.txt",
			"solve --json --max-states 1 in.txt",
			"solve --format csv in.txt",
			"solve --format csv --with-puzzles in.txt",
			"run --json in.txt",
			"show --json in.txt",
			"verify --json in.txt attempts.jsonl",
			"gen --json marble --max-moves 12",
			"gen --json pacman",
			"gen --json rectangle",
			"submit --json --batch b in.txt",
			"status --json b",
			"status --json",
			"results --json b",
			"cancel --json b",
			"results --json b",
			"retry --json b",
		)
		workers := []*process{old.worker(), today.worker()}
		compareCommands(t, old, today,
			"status --json --wait b",
			"results --with-puzzles b",
			"results --format csv --with-puzzles b",
			"get --json b:2 b:4",
			"show --json b:6",
		)
		for _, worker := range workers {
			worker.signal(syscall.SIGTERM).exits(0)
		}
		compareCommands(t, old, today, "delete --json b", "delete --json --ignore-not-found b")
		old.worker()
		today.worker()
		compareCommands(t, old, today, "status --json")
		old.checkAnswers("in.txt", today.run("solve", "--json", "in.txt").out.String())
	})
}

// compareCommands compares the exit code and the output of each command line, which prints CSV or JSON.
func compareCommands(t *testing.T, old, today *user, lines ...string) {
	t.Helper()
	compare := newComparison(t)
	for _, line := range lines {
		args := strings.Fields(line)
		was := old.run(args...)
		if was.out.String() == "" {
			t.Fatalf("%s: the release printed nothing to compare", line)
		}
		is := today.want(was.exitCode(), args...)
		if slices.Contains(args, "csv") {
			compare.csv(line, was.out.String(), is.out.String())
		} else {
			compare.json(line, was.out.String(), is.out.String())
		}
	}
}
