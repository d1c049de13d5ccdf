package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ErrUnknownHost is a request for a host that is not in Options.Hosts, to a server without a token.
var ErrUnknownHost = errors.New("unknown host")

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func setSafetyHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentSecurityPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// admit returns the reason to refuse a request, if there is one.
func (s *server) admit(r *http.Request) error {
	switch {
	case s.Token == "" && !s.knowsHost(r.Host):
		return fmt.Errorf("%w %.80q", ErrUnknownHost, hostName(r.Host))
	case !strings.HasPrefix(r.URL.Path, "/v1/"):
		return nil
	case fromOtherSite(r):
		return refuse(http.StatusForbidden, "pages of other sites may not use this API")
	case s.Token != "" && !s.hasToken(r):
		const detail = "the token is missing or wrong; send it in the header Authorization: Bearer TOKEN"
		return refuse(http.StatusUnauthorized, detail)
	}
	return nil
}

// knowsHost keeps out a site that points its own name at this server, and would
// then pass for the same origin. No site can do that with an IP address.
func (s *server) knowsHost(host string) bool {
	name := hostName(host)
	if name == "localhost" || isIPAddress(name) {
		return true
	}
	return slices.ContainsFunc(s.Hosts, func(known string) bool { return hostName(known) == name })
}

func isIPAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

// hostName returns a host in lower case, without its port or a final dot.
func hostName(host string) string {
	address := url.URL{Host: host}
	return strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
}

// fromOtherSite trusts Sec-Fetch-Site where the browser sends it, since that
// holds behind a proxy that rewrites Host. Unlike http.CrossOriginProtection it
// covers GET too, which can tie the server up with waits and exports.
func fromOtherSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && !strings.EqualFold(host, r.Host)
}

// hasToken compares digests, so that its timing does not tell even the token's length.
func (s *server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got := sha256.Sum256([]byte(strings.TrimSpace(token)))
	want := sha256.Sum256([]byte(s.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
