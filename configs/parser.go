package configs

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/viper"

	"github.com/puzzleq/puzzleq/internal/options"
)

// A parser reads each setting from its text, and collects the faults. viper's
// own conversions would take 30 for 30 ns, and 2.9 for 2.
type parser struct {
	viper  *viper.Viper
	faults []string
}

func (p *parser) refuse(key, why string) {
	p.faults = append(p.faults, fmt.Sprintf("setting %s (%s): %s", key, variable(key), why))
}

func (p *parser) refuseAsNot(key, what string) {
	p.refuse(key, fmt.Sprintf("%.40q is not %s", p.viper.GetString(key), what))
}

func (p *parser) text(key string) string {
	if _, isList := p.viper.Get(key).([]any); isList {
		p.refuse(key, "it takes one value, not a list")
	}
	return p.viper.GetString(key)
}

// list reads a list, or words that commas or spaces separate.
func (p *parser) list(key string) []string {
	joined := strings.Join(p.viper.GetStringSlice(key), " ")
	return strings.Fields(strings.ReplaceAll(joined, ",", " "))
}

func (p *parser) boolean(key string) bool {
	on, err := strconv.ParseBool(p.text(key))
	if err != nil {
		p.refuseAsNot(key, "true or false")
	}
	return on
}

func (p *parser) count(key string) int {
	const most = 4096
	n, err := strconv.Atoi(p.text(key))
	if err != nil || n < 0 || n > most {
		p.refuseAsNot(key, fmt.Sprint("a whole number from 0 to ", most))
	}
	return n
}

func (p *parser) choice(key string, choices ...string) string {
	text := strings.ToLower(p.text(key))
	if !slices.Contains(choices, text) {
		p.refuseAsNot(key, "one of "+strings.Join(choices, ", "))
	}
	return text
}

func (p *parser) retention(key string) time.Duration {
	text := p.text(key)
	retention, err := options.ParseRetention(text)
	if err != nil {
		p.refuse(key, fmt.Sprintf("%.40q will not do: %v", text, err))
	}
	return retention
}

func (p *parser) logLevel(key string) slog.Level {
	name := p.choice(key, "debug", "info", "warn", "error")
	var level slog.Level
	_ = level.UnmarshalText([]byte(name)) // A bad name has been refused already.
	return level
}

// file returns the content of the file that a setting names, or nil if it names none.
func (p *parser) file(key string) []byte {
	path := p.text(key)
	if path == "" {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		p.refuse(key, err.Error())
	} else if len(strings.TrimSpace(string(content))) == 0 {
		p.refuse(key, path+" is empty")
	}
	return content
}

// secret reads a setting that may also be given as a file, by key_file.
func (p *parser) secret(key string) string {
	text := p.text(key)
	content := p.file(key + "_file")
	if content == nil {
		return text
	}
	if text != "" {
		p.refuse(key, "give it or "+key+"_file, not both")
	}
	return strings.TrimRight(string(content), "\r\n")
}

// redisTLS returns nil if no TLS setting is given.
func (p *parser) redisTLS() *tls.Config {
	const (
		caSetting   = "redis.tls_ca_file"
		certSetting = "redis.tls_cert_file"
		keySetting  = "redis.tls_key_file"
	)
	ca := p.file(caSetting)
	cert := p.file(certSetting)
	key := p.file(keySetting)
	serverName := p.text("redis.tls_server_name")
	if ca == nil && cert == nil && key == nil && serverName == "" {
		return nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: serverName}
	if ca != nil {
		config.RootCAs = x509.NewCertPool()
		found := config.RootCAs.AppendCertsFromPEM(ca)
		if !found {
			p.refuse(caSetting, "it holds no PEM certificate")
		}
	}
	if cert != nil || key != nil {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			p.refuse(certSetting, "with "+keySetting+": "+err.Error())
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}
