package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// protect sets the headers of every answer.
func protect(h http.Header) {
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "+
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// admit gives the reason to refuse a request, if there is one.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) *Problem {
	switch {
	case s.opt.Token == "" && !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
		// Another site can point its own name at this machine, and its pages would then be of the same origin.
		return refusal(http.StatusForbidden, "this server answers only as localhost, not as %q; start it with a token to allow other names", r.Host)
	case fromElsewhere(r):
		return refusal(http.StatusForbidden, "pages of other sites may not use this server")
	case s.opt.Token != "" && r.URL.Path != healthPath && !s.hasToken(r):
		w.Header().Set("WWW-Authenticate", `Basic realm="Lacuna: the token is the password", charset="UTF-8"`)
		return refusal(http.StatusUnauthorized, "this server needs its token; send the header Authorization: Bearer TOKEN, or in a browser give it as the password")
	}
	return nil
}

// IsLoopback reports whether a host is this machine's own, without asking any name server.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// fromElsewhere reports a request that a page of another origin made. Such a page may only link to this one.
func fromElsewhere(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "same-origin": // the browser knows best, as a proxy may have changed Host
		return false
	case "same-site", "cross-site":
		return r.URL.Path != "/" || r.Method != http.MethodGet
	}
	origin := r.Header.Get("Origin")
	return origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host
}

// hasToken takes it as a password too: a browser then asks for it once, and sends it with all that the page asks.
func (s *Server) hasToken(r *http.Request) bool {
	_, token, _ := r.BasicAuth()
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		token = strings.TrimSpace(rest)
	}
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.opt.Token)) // so that not even the length shows
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}
