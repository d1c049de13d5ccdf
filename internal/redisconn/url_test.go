package redisconn

import (
	"crypto/tls"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/puzzleq/puzzleq/tasks"
)

// clientFor makes a client, which connects to nothing until it is given a command.
func clientFor(t *testing.T, config tasks.Redis) (redis.UniversalClient, error) {
	target, err := parseTarget(config)
	if err != nil {
		return nil, err
	}
	client, err := target.newClient()
	if err == nil {
		t.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func TestBadURLsAreExplainedWithoutTheirPassword(t *testing.T) {
	for url, want := range map[string]string{
		"localhost:1":                           "write it as",
		"ftp://:secret@127.0.0.1:1":             "write it as",
		"http://:secret@127.0.0.1:1":            "starts with http",
		"redis+ring://:secret@127.0.0.1:1":      "write it as",
		"redis://:secret%zz@127.0.0.1:1":        "write it as",
		"redis://user:1#secret@127.0.0.1:1":     "write it as",
		"redis://user:1/secret@127.0.0.1:1":     "write it as",
		"redis://user:1?secret@127.0.0.1:1":     "write it as",
		"redis://:secret@127.0.0.1:1?timeot=1s": "unknown option timeot",
		"redis+sentinel://:secret@127.0.0.1:1":  "master_name",
	} {
		_, err := clientFor(t, tasks.Redis{URL: url})
		if !errors.Is(err, tasks.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		} else if strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: the error shows the password: %v", url, err)
		}
	}
}

func TestTLSSettingsNeedATLSScheme(t *testing.T) {
	_, err := clientFor(t, tasks.Redis{URL: "redis://127.0.0.1:1", TLS: &tls.Config{}})
	if !errors.Is(err, tasks.ErrInvalid) {
		t.Errorf("got %v, want ErrInvalid", err)
	}
}

func TestWhatOutranksWhat(t *testing.T) {
	client, err := clientFor(t, tasks.Redis{URL: "redis://:old@127.0.0.1:1?read_timeout=9s", Password: "new"})
	if err != nil {
		t.Fatal(err)
	}
	got := client.(*redis.Client).Options()
	if got.Password != "new" || got.PoolTimeout != 10*time.Second || got.DialTimeout != dialTimeout {
		t.Errorf("got the password %q and the timeouts %v and %v", got.Password, got.PoolTimeout, got.DialTimeout)
	}
}

func TestOptionsThatCannotWorkAreNamed(t *testing.T) {
	const sentinelURL = "redis+sentinel://127.0.0.1:1?master_name=m&"
	for url, want := range map[string]string{
		sentinelURL + "addr=secret":                       "addr must be HOST:PORT",
		"redis://127.0.0.1:1?pool_size=3000000000":        "pool_size must be from 0 to",
		"redis://127.0.0.1:1?pool_size=secret":            "pool_size must be a whole number",
		"redis://127.0.0.1:1?read_timeout=secret":         "read_timeout must be a duration",
		sentinelURL + "conn_max_lifetime_jitter=2562047h": "jitter must be a year at most",
		"redis://127.0.0.1:1?pool_fifo=secret":            "pool_fifo must be true or false",
		"redis://127.0.0.1:1?read_buffer_size=999999999":  "read_buffer_size must be from 0 to",
	} {
		_, err := clientFor(t, tasks.Redis{URL: url})
		if !errors.Is(err, tasks.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", url, err, want)
		} else if strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: the error shows the value: %v", url, err)
		}
	}
}
