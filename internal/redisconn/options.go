package redisconn

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/puzzleq/puzzleq/tasks"
)

const (
	maxConnections = 1_000_000
	maxBufferBytes = 64 << 20
)

// optionRanges bound the numbers that go-redis takes on trust. Beyond them it panics, or allocates without limit.
// A negative pipeline_pool_size turns that pool off.
var optionRanges = map[string]tasks.Range{
	"protocol":                   {Min: 0, Max: 3},
	"pool_size":                  {Min: 0, Max: maxConnections},
	"min_idle_conns":             {Min: -maxConnections, Max: maxConnections},
	"max_idle_conns":             {Min: -maxConnections, Max: maxConnections},
	"max_active_conns":           {Min: -maxConnections, Max: maxConnections},
	"pipeline_pool_size":         {Min: -maxConnections, Max: maxConnections},
	"read_buffer_size":           {Min: 0, Max: maxBufferBytes},
	"write_buffer_size":          {Min: 0, Max: maxBufferBytes},
	"pipeline_read_buffer_size":  {Min: 0, Max: maxBufferBytes},
	"pipeline_write_buffer_size": {Min: 0, Max: maxBufferBytes},
}

// checkOptions refuses the options of a URL that go-redis would accept, but that cannot work.
// Its errors quote no value, since that could be a part of a password.
func checkOptions(options url.Values) error {
	for name, allowed := range optionRanges {
		for _, value := range options[name] {
			n, err := strconv.Atoi(value)
			if err == nil && (n < allowed.Min || n > allowed.Max) {
				return optionError(name, fmt.Sprintf("must be from %d to %d", max(allowed.Min, 0), allowed.Max))
			}
		}
	}
	return checkJitter(options)
}

// checkJitter refuses a jitter that overflows when go-redis doubles it, which would fail every connection.
func checkJitter(options url.Values) error {
	const name = "conn_max_lifetime_jitter"
	for _, value := range options[name] {
		jitter, err := time.ParseDuration(value)
		if err != nil {
			jitter, _ = time.ParseDuration(value + "s") // A bare number is seconds.
		}
		if jitter > forever {
			return optionError(name, "must be a year at most")
		}
	}
	return nil
}

func optionError(name, why string) error {
	return fmt.Errorf("%w Redis URL: the option %s %s", tasks.ErrInvalid, name, why)
}

// badValue matches the start of go-redis's error for a value that it cannot parse.
var badValue = regexp.MustCompile(`^redis: invalid (\w+) (number|duration|boolean):`)

var wantedValues = map[string]string{
	"number":   "a whole number within its range",
	"duration": "a duration such as 500ms or 3s",
	"boolean":  "true or false",
}

// explainParseError names the option that is at fault, unless that could be a part of a password.
func (t target) explainParseError(err error) error {
	if option, ok := strings.CutPrefix(err.Error(), "redis: unexpected option: "); ok {
		if strings.Contains(t.url.RawQuery, "@") {
			return errMalformedURL
		}
		return fmt.Errorf("%w Redis URL: unknown option %s", tasks.ErrInvalid, option)
	}
	if strings.HasPrefix(err.Error(), "redis: invalid database number") && t.url.Query().Has("db") {
		return optionError("db", "must be a whole number from 0")
	}
	if match := badValue.FindStringSubmatch(err.Error()); match != nil && t.url.Query().Has(match[1]) {
		return optionError(match[1], "must be "+wantedValues[match[2]])
	}
	if strings.HasPrefix(err.Error(), "redis: unable to parse addr param") {
		return optionError("addr", "must be HOST:PORT")
	}
	return errMalformedURL
}
