package store

import (
	"embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/internal/chunk"
	"github.com/puzzleq/puzzleq/internal/codec"
)

// luaFiles has a file for each step in lua, and the modules that steps share in lua/lib.
//
//go:embed lua
var luaFiles embed.FS

// luaConstants is the module "const", so that no number or name stands in both languages.
func luaConstants() string {
	var text strings.Builder
	number := func(name string, value int64) { fmt.Fprintf(&text, "%s = %d,\n", name, value) }
	str := func(name, value string) { fmt.Fprintf(&text, "%s = %q,\n", name, value) }

	str("format", strconv.Itoa(codec.Format))
	str("changedChannel", changedChannel)
	str("codeGone", codeGone)
	str("codeConflict", codeConflict)
	str("codeUnreadable", codeUnreadable)
	str("codeLeaseLost", codeLeaseLost)
	str("codeInputLost", codeInputLost)
	number("frontJobs", frontJobs)
	number("maxChunkJobs", chunk.MaxJobs)
	number("reclaimLimit", reclaimLimit)
	number("deadWorkerLimit", deadWorkerLimit)
	number("leaseMillis", leaseDuration.Milliseconds())
	number("rateWindowMillis", rateWindow.Milliseconds())
	number("aliveMillis", aliveDuration.Milliseconds())
	number("fullMillis", fullDuration.Milliseconds())
	number("sweepGapMillis", sweepGap.Milliseconds())
	number("maxClockSkewMillis", maxClockSkew.Milliseconds())
	return "return {\n" + text.String() + "}\n"
}

// loadStep returns the script of the file lua/NAME.lua.
//
// Redis has no require. So the script starts with its own, and with the
// modules that the step needs. Each module runs once, before any that needs it.
func loadStep(name string) *redis.Script {
	var script strings.Builder
	script.WriteString("local modules = {}\n")
	script.WriteString("local function require(name) return modules[name] end\n")
	step := readLua(name)
	writeModules(&script, step, map[string]bool{})
	script.WriteString(step)
	return redis.NewScript(script.String())
}

var requireCall = regexp.MustCompile(`require\('(\w+)'\)`)

// writeModules writes the modules that source needs, except those that are already written.
func writeModules(script *strings.Builder, source string, written map[string]bool) {
	for _, match := range requireCall.FindAllStringSubmatch(source, -1) {
		name := match[1]
		if written[name] {
			continue
		}
		written[name] = true
		module := readModule(name)
		writeModules(script, module, written)
		fmt.Fprintf(script, "modules.%s = (function()\n%send)()\n", name, module)
	}
}

func readModule(name string) string {
	if name == "const" {
		return luaConstants()
	}
	return readLua("lib/" + name)
}

// readLua returns a file without its comment lines, since a commit sends its whole script each time.
func readLua(name string) string {
	source, err := luaFiles.ReadFile("lua/" + name + ".lua")
	if err != nil {
		panic(err) // The files are part of the program.
	}
	var code strings.Builder
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "--") {
			code.WriteString(line + "\n")
		}
	}
	return code.String()
}
