// Package configs reads puzzleq's settings. The file puzzleq.yaml beside it is
// both the commented example and the source of the defaults.
package configs

import (
	"bytes"
	"crypto/tls"
	_ "embed"
	"errors"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"github.com/spf13/viper"
)

//go:embed puzzleq.yaml
var defaults []byte

// Settings are the checked settings, with secrets and certificates read from their files.
type Settings struct {
	RedisURL           string
	RedisPassword      string
	RedisTLS           *tls.Config // nil unless a TLS setting is given
	RedisAllowEviction bool
	Retention          time.Duration
	WorkerConcurrency  int
	WorkerListen       string
	ServerListen       string
	ServerToken        string
	ServerAllowOpen    bool
	ServerHosts        []string
	LogLevel           slog.Level
	LogJSON            bool
}

// Load reads the settings. Flags outrank PUZZLEQ_* variables, which outrank the
// file, which outranks the defaults. The file may be "", and the flags are keyed
// by the setting that they set. The error names every setting that is unknown or bad.
func Load(file string, flags map[string]*pflag.Flag) (Settings, error) {
	v := viper.New()
	v.SetConfigType("yaml")
	if err := v.ReadConfig(bytes.NewReader(defaults)); err != nil {
		return Settings{}, err
	}
	known := v.AllKeys()
	p := parser{viper: v}
	if file != "" {
		if err := p.mergeFile(file, known); err != nil {
			return Settings{}, err
		}
	}
	p.bindVariables(known)
	for key, flag := range flags {
		if flag.Changed {
			v.Set(key, flag.Value.String())
		}
	}
	s := Settings{
		RedisURL:           p.text("redis.url"),
		RedisPassword:      p.secret("redis.password"),
		RedisTLS:           p.redisTLS(),
		RedisAllowEviction: p.boolean("redis.allow_eviction"),
		Retention:          p.retention("retention"),
		WorkerConcurrency:  p.count("worker.concurrency"),
		WorkerListen:       p.text("worker.listen"),
		ServerListen:       p.text("server.listen"),
		ServerToken:        p.secret("server.token"),
		ServerAllowOpen:    p.boolean("server.allow_open"),
		ServerHosts:        p.list("server.hosts"),
		LogJSON:            p.choice("log.format", "text", "json") == "json",
		LogLevel:           p.logLevel("log.level"),
	}
	if len(p.faults) > 0 {
		return s, errors.New(strings.Join(p.faults, "; "))
	}
	return s, nil
}

// notASetting matches the entries of the environment, NAME=VALUE, that start like a setting and are not one.
// Kubernetes makes some for each service, and Docker for each link, that is named puzzleq or puzzleq-*.
var notASetting = regexp.MustCompile(strings.Join([]string{
	`^PUZZLEQ_(CONFIG=|TEST_)`,
	`^[^=]*_SERVICE_(HOST|PORT)`,     // Kubernetes, with any name of a port after it
	`^[^=]*_PORT=(tcp|udp|sctp):`,    // both: the first port
	`^[^=]*_PORT_\d+_(TCP|UDP|SCTP)`, // both: each port, with its parts after it
	`^[^=]*_NAME=/`,                  // Docker: the link's own name
	`^[^=]*_ENV_`,                    // Docker: each variable of the other container
}, "|"))

func isMeantAsSetting(entry string) bool {
	return strings.HasPrefix(entry, "PUZZLEQ_") && !notASetting.MatchString(entry)
}

func (p *parser) bindVariables(known []string) {
	var names []string
	for _, key := range known {
		names = append(names, variable(key))
		p.viper.MustBindEnv(key, variable(key))
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if isMeantAsSetting(entry) && !slices.Contains(names, name) {
			p.faults = append(p.faults, "unknown setting "+name+" in the environment")
		}
	}
}

func variable(key string) string {
	return "PUZZLEQ_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}
