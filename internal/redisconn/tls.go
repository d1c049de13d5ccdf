package redisconn

import "crypto/tls"

// tlsConfig joins the configured TLS settings and those that go-redis made from the URL. Without a
// configured ServerName, each server's certificate is checked against the address at which it is dialed.
func (t target) tlsConfig(fromURL *tls.Config) *tls.Config {
	if fromURL == nil {
		return nil
	}
	config := &tls.Config{MinVersion: fromURL.MinVersion}
	if t.config.TLS != nil {
		config = t.config.TLS.Clone()
	}
	if fromURL.InsecureSkipVerify {
		config.InsecureSkipVerify = true
	}
	return config
}
