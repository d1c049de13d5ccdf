package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// params are the query parameters that a route takes, each with its setter.
type params map[string]func(string) error

// read calls the setters, and refuses any other parameter. A hyphen in a name
// stands for an underscore, so that the spelling of the flags works too.
func (p params) read(r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return refuse(http.StatusBadRequest, "malformed query: "+err.Error())
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		set := p[strings.ReplaceAll(name, "-", "_")]
		if set == nil {
			known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(p)), ", "), "none")
			return refuse(http.StatusBadRequest, fmt.Sprintf("unknown parameter %.40q: this route takes %s", name, known))
		}
		for _, value := range query[name] {
			if err := set(value); err != nil {
				return refuse(http.StatusBadRequest, fmt.Sprintf("parameter %s: %v", name, err))
			}
		}
	}
	return nil
}

func text[T ~string](dst *T, check func(T) error) func(string) error {
	return func(value string) error {
		*dst = T(value)
		return check(*dst)
	}
}

func number(dst *int, least int) func(string) error {
	return func(value string) (err error) {
		if *dst, err = strconv.Atoi(value); err != nil || *dst < least {
			return fmt.Errorf("it takes a whole number of %d or more", least)
		}
		return nil
	}
}

// flag takes a parameter without a value for true.
func flag(dst *bool) func(string) error {
	return func(value string) (err error) {
		if *dst, err = strconv.ParseBool(cmp.Or(value, "true")); err != nil {
			return errors.New("it takes true or false")
		}
		return nil
	}
}

// waitTime takes a duration or a number of seconds, and "true" for the longest wait.
func waitTime(dst *time.Duration) func(string) error {
	return func(value string) (err error) {
		if _, err := strconv.Atoi(value); err == nil {
			value += "s"
		}
		switch value {
		case "", "true":
			*dst = maxWait
		case "false":
			*dst = 0
		default:
			*dst, err = time.ParseDuration(value)
		}
		if err != nil || *dst < 0 || *dst > maxWait {
			return fmt.Errorf("it takes a duration such as 30s, of at most %.0fm", maxWait.Minutes())
		}
		return nil
	}
}
