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
	return writeAs(t, "file", content)
}

func writeAs(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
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

func TestTextIsTakenAsWritten(t *testing.T) {
	check := func(name, content, want string) {
		t.Helper()
		got, err := configs.Load(writeAs(t, name, content), nil)
		if err != nil || got.ServerToken != want {
			t.Errorf("%s: got %q, %v", content, got.ServerToken, err)
		}
	}
	for _, token := range []string{
		"0123456", "1e5", "0x1F", "1_000", "+12", "1.50", ".inf", "True", "2026-01-02", "123456789012345678901",
	} {
		check("a.yaml", "server:\n  token: "+token+" # a comment\n", token)
		check("a.yaml", "Server.Token: "+token, token)
		check("a.yaml", "redis: {password: &p "+token+"}\nserver: {<<: {token: *p}}", token)
	}
	for _, token := range []string{"1e5", "1.50", "true", "12345678901234567891"} {
		check("a.json", `{"server": {"token": `+token+"}}\n", token)
	}
	check("a.toml", "[server]\ntoken = '0x1F'", "0x1F")
	for _, none := range []string{"", "null", "~", `"" #none`, "# none yet"} {
		check("a.yaml", "server:\n  token: "+none+"\n", "")
	}
	check("a.yaml", "", "")

	got, err := configs.Load(write(t, "server: {hosts: [010, 1e3]}\nworker: {concurrency: 0x10}"), nil)
	if err != nil || strings.Join(got.ServerHosts, " ") != "010 1e3" || got.WorkerConcurrency != 16 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTextThatCannotBeTakenAsWrittenIsRefused(t *testing.T) {
	check := func(name, content string) {
		t.Helper()
		got, err := configs.Load(writeAs(t, name, content), nil)
		switch {
		case err == nil:
			t.Errorf("%s: got the token %q", content, got.ServerToken)
		case !strings.Contains(err.Error(), "quotes") && !strings.Contains(err.Error(), "not a list"):
			t.Errorf("%s: got %v", content, err)
		case strings.Contains(err.Error(), "hunter2"):
			t.Errorf("the secret is in: %v", err)
		}
	}
	for _, token := range []string{
		"!hunter2", "!!hunter2", "!a hunter2", "&hunter2", "*hunter2", "#hunter2", "{hunter2}", "[hunter2]", "{}", "[]",
	} {
		check("a.yaml", "server:\n  token: "+token+"\n")
		check("a.yaml", "server:\n  token: "+token+"\n  allow_open: false\n")
	}
	for _, token := range []string{"0x1F", "1_000", "1e5", "2026-01-02"} {
		check("a.toml", "[server]\ntoken = "+token)
	}
}

func TestASectionInPlaceOfAValueIsRefused(t *testing.T) {
	for _, content := range []string{
		"worker: {concurrency: {a: 1}}", "server: {allow_open: {a: 1}}", "retention: {a: 1}",
	} {
		if _, err := configs.Load(write(t, content), nil); err == nil {
			t.Errorf("%s was accepted", content)
		}
	}
}

func TestTheVariablesOfServicesAndLinksArePassedOver(t *testing.T) {
	for _, protocol := range []string{"tcp", "udp", "sctp"} {
		t.Run(protocol, func(t *testing.T) {
			address := protocol + "://10.0.0.1:8125"
			port := "_PORT_8125_" + strings.ToUpper(protocol)
			for suffix, value := range map[string]string{
				"_SERVICE_HOST": "10.0.0.1", "_SERVICE_PORT": "8125", "_SERVICE_PORT_MY_STATS": "8125",
				"_PORT": address, port: address, port + "_PROTO": protocol, port + "_PORT": "8125",
				port + "_ADDR": "10.0.0.1", port + "_START": address, port + "_PORT_END": "8126",
				"_NAME": "/web/puzzleq", "_ENV_LANG": "C", "_ENV_PUZZLEQ_LOG_LEVEL": "debug",
			} {
				for _, service := range []string{"PUZZLEQ", "PUZZLEQ_REDIS", "PUZZLEQ_STATS_2"} {
					t.Setenv(service+suffix, value)
				}
			}
			if _, err := configs.Load("", nil); err != nil {
				t.Error(err)
			}
		})
	}
	for _, name := range []string{"PUZZLEQ_REDIS_PORT", "PUZZLEQ_SERVER_NAME"} {
		t.Setenv(name, "6379")
		if _, err := configs.Load("", nil); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
