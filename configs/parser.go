package configs

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/viper"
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

func (p *parser) want(key, what string) {
	p.refuse(key, fmt.Sprintf("%.40q is not %s", p.viper.GetString(key), what))
}

func (p *parser) text(key string) string {
	text := p.viper.GetString(key)
	if text == "" && len(p.viper.GetStringSlice(key)) > 0 {
		p.refuse(key, "it takes one value, not a list")
	}
	return text
}

func (p *parser) list(key string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(p.viper.GetStringSlice(key), ","), ",", " "))
}

func (p *parser) flag(key string) bool {
	on, err := strconv.ParseBool(p.text(key))
	if err != nil {
		p.want(key, "true or false")
	}
	return on
}

func (p *parser) count(key string) int {
	const most = 4096
	n, err := strconv.Atoi(p.text(key))
	if err != nil || n < 0 || n > most {
		p.want(key, fmt.Sprint("a whole number from 0 to ", most))
	}
	return n
}

func (p *parser) choice(key string, choices ...string) string {
	text := strings.ToLower(p.text(key))
	if !slices.Contains(choices, text) {
		p.want(key, "one of "+strings.Join(choices, ", "))
	}
	return text
}

func (p *parser) duration(key string) time.Duration {
	text := p.text(key)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseFloat(days, 64); err == nil {
			text = strconv.FormatFloat(24*n, 'f', -1, 64) + "h"
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < time.Second {
		p.want(key, "a duration of a second or more, such as 90m, 12h or 7d")
	}
	return d
}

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
	text, content := p.text(key), p.file(key+"_file")
	if content == nil {
		return text
	}
	if text != "" {
		p.refuse(key, "give it or "+key+"_file, not both")
	}
	return strings.TrimRight(string(content), "\r\n")
}

func (p *parser) tls(caKey, certKey, keyKey string) *tls.Config {
	ca, cert, key := p.file(caKey), p.file(certKey), p.file(keyKey)
	if ca == nil && cert == nil && key == nil {
		return nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca != nil {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(ca) {
			p.refuse(caKey, "it holds no PEM certificate")
		}
	}
	if cert != nil || key != nil {
		pair, err := tls.X509KeyPair(cert, key)
		if err != nil {
			p.refuse(certKey, "with "+keyKey+": "+err.Error())
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}
