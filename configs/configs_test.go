package configs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/puzzleq/puzzleq/configs"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachLayerOutranksTheNext(t *testing.T) {
	file := write(t, `
redis:
  url: redis://file
retention: 36h
log:
worker:
  concurrency: 3
server:
  hosts: [a, b]
`)
	t.Setenv("PUZZLEQ_REDIS_URL", "redis://variable")
	t.Setenv("PUZZLEQ_WORKER_CONCURRENCY", "5")
	t.Setenv("PUZZLEQ_SERVER_TOKEN_FILE", write(t, "s3cret\r\n"))
	t.Setenv("PUZZLEQ_REDIS_PORT", "tcp://service:6379")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("redis", "", "")
	if err := flags.Parse([]string{"--redis", "redis://flag"}); err != nil {
		t.Fatal(err)
	}
	got, err := configs.Load(file, map[string]*pflag.Flag{"redis.url": flags.Lookup("redis")})
	if err != nil {
		t.Fatal(err)
	}
	want := configs.Settings{
		RedisURL:          "redis://flag",
		WorkerConcurrency: 5,
		ServerToken:       "s3cret",
		Retention:         36 * time.Hour,
		ServerHosts:       []string{"a", "b"},
		ServerListen:      "127.0.0.1:8080",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheExampleIsValid(t *testing.T) {
	got, err := configs.Load("puzzleq.yaml", nil)
	if err != nil || got.Retention != 7*24*time.Hour {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryFaultIsNamed(t *testing.T) {
	file := write(t, `
redis:
  ulr: x
  tls_ca_file: absent.pem
  password: [a, b]
retention: 30
worker:
  concurrency: 2.9
log: loud
`)
	t.Setenv("PUZZLEQ_REDIS", "redis://:hunter2@host")
	t.Setenv("PUZZLEQ_SERVER_ALLOW_OPEN", "perhaps")
	_, err := configs.Load(file, nil)
	if err == nil {
		t.Fatal("the settings were accepted")
	}
	for _, name := range []string{
		"redis.ulr", "redis.tls_ca_file", "redis.password", "retention", "worker.concurrency", "setting log ",
		"PUZZLEQ_REDIS ", "PUZZLEQ_SERVER_ALLOW_OPEN",
	} {
		if !strings.Contains(err.Error(), name) {
			t.Errorf("%q is not named in: %v", name, err)
		}
	}
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the secret is in: %v", err)
	}
}
