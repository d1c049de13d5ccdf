// Package configs reads puzzleq's settings. The file puzzleq.yaml beside it is
// both the commented example and the source of the defaults.
package configs

import (
	"bytes"
	"crypto/tls"
	_ "embed"
	"errors"
	"fmt"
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
	RedisTLS           *tls.Config // nil unless a file was named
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

// Load layers flags, which are given by the setting they set, over PUZZLEQ_*
// variables, over a file unless that is "", over the defaults. Its error names
// every setting that is unknown or bad.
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
		RedisTLS:           p.tls("redis.tls_ca_file", "redis.tls_cert_file", "redis.tls_key_file"),
		RedisAllowEviction: p.flag("redis.allow_eviction"),
		Retention:          p.duration("retention"),
		WorkerConcurrency:  p.count("worker.concurrency"),
		WorkerListen:       p.text("worker.listen"),
		ServerListen:       p.text("server.listen"),
		ServerToken:        p.secret("server.token"),
		ServerAllowOpen:    p.flag("server.allow_open"),
		ServerHosts:        p.list("server.hosts"),
		LogJSON:            p.choice("log.format", "text", "json") == "json",
	}
	_ = s.LogLevel.UnmarshalText([]byte(p.choice("log.level", "debug", "info", "warn", "error"))) // choice has checked it
	if len(p.faults) > 0 {
		return s, errors.New(strings.Join(p.faults, "; "))
	}
	return s, nil
}

func (p *parser) mergeFile(path string, known []string) error {
	file := viper.New()
	file.SetConfigFile(path)
	if !strings.HasSuffix(path, ".json") && !strings.HasSuffix(path, ".toml") {
		file.SetConfigType("yaml")
	}
	if err := file.ReadInConfig(); err != nil {
		return fmt.Errorf("settings file %s: %s", path, strings.Join(strings.Fields(err.Error()), " "))
	}
	for _, key := range slices.Sorted(slices.Values(file.AllKeys())) {
		isSection := slices.ContainsFunc(known, func(setting string) bool { return strings.HasPrefix(setting, key+".") })
		if !slices.Contains(known, key) && (!isSection || file.IsSet(key)) {
			p.faults = append(p.faults, fmt.Sprintf("unknown setting %s in %s", key, path))
		}
	}
	return p.viper.MergeConfigMap(file.AllSettings())
}

// foreignVariable matches the names that are not meant as settings: the file of
// settings, those for tests, and those that Kubernetes makes for a service.
var foreignVariable = regexp.MustCompile(`^PUZZLEQ_(CONFIG=|TEST_)|^[^=]*_SERVICE_(HOST|PORT)|^[^=]*_PORT(=tcp:|_\d+_TCP)`)

func (p *parser) bindVariables(known []string) {
	var names []string
	for _, key := range known {
		names = append(names, variable(key))
		p.viper.MustBindEnv(key, variable(key))
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "PUZZLEQ_") && !slices.Contains(names, name) && !foreignVariable.MatchString(entry) {
			p.faults = append(p.faults, "unknown setting "+name+" in the environment")
		}
	}
}

func variable(key string) string {
	return "PUZZLEQ_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}
