package server

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/internal/options"
)

// readParams gives each query parameter to the option of its name, and refuses any other.
func readParams(r *http.Request, taken ...options.Option) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refuse(http.StatusBadRequest, "malformed query: "+err.Error())
	}
	byName := map[string]*options.Option{}
	for i := range taken {
		byName[paramName(taken[i].Name)] = &taken[i]
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		option, ok := byName[paramName(name)]
		if !ok {
			return unknownParam(name, slices.Sorted(maps.Keys(byName)))
		}
		for _, value := range query[name] {
			if err := option.Set(value); err != nil {
				return refuse(http.StatusBadRequest, fmt.Sprintf("parameter %s: %v", name, err))
			}
			if option.NeedsOther(value) && !query.Has(option.Needs) {
				return refuse(http.StatusBadRequest, fmt.Sprintf("parameter %s needs %s", name, option.Needs))
			}
		}
	}
	return nil
}

// paramName spells a name with underscores. A request may use hyphens too.
func paramName(name string) string { return strings.ReplaceAll(name, "-", "_") }

func unknownParam(name string, known []string) error {
	list := "none"
	if len(known) > 0 {
		list = strings.Join(known, ", ")
	}
	return refuse(http.StatusBadRequest, fmt.Sprintf("unknown parameter %.40q: this route takes %s", name, list))
}

// waitOption asks for a wait and gives its timeout at once, since no request may wait for ever.
func waitOption(req *options.Request) options.Option {
	set := func(text string) error {
		timeout, ok := parseWait(text)
		if !ok {
			return fmt.Errorf("it takes a duration such as 30s, of at most %.0fm", maxWait.Minutes())
		}
		req.Wait = timeout > 0
		req.Timeout = timeout
		return nil
	}
	return options.Option{Name: "wait", Set: set}
}

// parseWait reads a timeout, or true for the longest one, or false for no wait.
func parseWait(text string) (timeout time.Duration, ok bool) {
	if timeout, err := options.ParseTimeout(text); err == nil {
		return timeout, timeout <= maxWait
	}
	on, err := options.ParseSwitch(text)
	if on {
		return maxWait, true
	}
	return 0, err == nil
}
