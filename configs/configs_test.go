package configs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	file := write(t, "redis:\n  url: redis://file\nretention: 36h\nlog:\nworker:\n  concurrency: 3\nserver:\n  hosts: [a, b]\n")
	t.Setenv("PUZZLEQ_REDIS_URL", "redis://variable")
	t.Setenv("PUZZLEQ_WORKER_CONCURRENCY", "5")
	t.Setenv("PUZZLEQ_SERVER_TOKEN_FILE", write(t, "s3cret\r\n"))
	t.Setenv("PUZZLEQ_REDIS_PORT", "tcp://service:6379")
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("redis", "", "")
	if err := flags.Parse([]string{"--redis", "redis://flag"}); err != nil {
		t.Fatal(err)
	}
	s, err := configs.Load(file, map[string]*pflag.Flag{"redis.url": flags.Lookup("redis")})
	if err != nil || s.RedisURL != "redis://flag" || s.WorkerConcurrency != 5 || s.Retention != 36*time.Hour ||
		s.ServerListen != "127.0.0.1:8080" || s.ServerToken != "s3cret" || strings.Join(s.ServerHosts, " ") != "a b" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestTheExampleIsValid(t *testing.T) {
	if s, err := configs.Load("puzzleq.yaml", nil); err != nil || s.Retention != 7*24*time.Hour {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestEveryFaultIsNamed(t *testing.T) {
	file := write(t, "redis:\n  ulr: x\n  tls_ca_file: absent.pem\n  password: [a, b]\nretention: 30\nworker:\n  concurrency: 2.9\nlog: loud\n")
	t.Setenv("PUZZLEQ_REDIS", "redis://:hunter2@host")
	t.Setenv("PUZZLEQ_SERVER_ALLOW_OPEN", "perhaps")
	_, err := configs.Load(file, nil)
	for _, name := range []string{
		"redis.ulr", "redis.tls_ca_file", "redis.password", "retention", "worker.concurrency", "setting log ", "PUZZLEQ_REDIS ", "PUZZLEQ_SERVER_ALLOW_OPEN",
	} {
		if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q named and no secret", err, name)
		}
	}
}
