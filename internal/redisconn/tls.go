package redisconn

import "crypto/tls"

// tlsConfig chooses between the configured TLS settings and those that go-redis made from the URL.
func (t target) tlsConfig(fromURL *tls.Config) *tls.Config {
	if t.config.TLS != nil {
		return t.config.TLS.Clone()
	}
	if fromURL != nil && t.topology != single {
		// Otherwise go-redis would expect every server to have the first host's name.
		fromURL.ServerName = ""
	}
	return fromURL
}
