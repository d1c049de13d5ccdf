package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

func setSafetyHeaders(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// admit returns the reason to refuse a request, if there is one.
func (s *server) admit(r *http.Request) error {
	switch {
	case s.Token == "" && !s.knowsHost(r.Host):
		return refuse(http.StatusForbidden, fmt.Sprintf("unknown host %.80q: add it to server.hosts, or set a token", hostName(r.Host)))
	case !strings.HasPrefix(r.URL.Path, "/v1/"):
		return nil
	case fromOtherSite(r):
		return refuse(http.StatusForbidden, "pages of other sites may not use this API")
	case s.Token != "" && !s.hasToken(r):
		return refuse(http.StatusUnauthorized, "the token is missing or wrong; send it in the header Authorization: Bearer TOKEN")
	}
	return nil
}

// knowsHost keeps out a site that points its own name at this server, and would
// then pass for the same origin. No site can do that with an IP address.
func (s *server) knowsHost(host string) bool {
	name := hostName(host)
	_, err := netip.ParseAddr(name)
	return err == nil || name == "localhost" || slices.ContainsFunc(s.Hosts, func(known string) bool { return hostName(known) == name })
}

func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// fromOtherSite goes by the browser's own word where there is one, since that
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
	got, want := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}
