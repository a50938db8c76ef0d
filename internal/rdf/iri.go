package rdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

var notInIRI = [256]bool{
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	' ': true, '<': true, '>': true, '"': true, '{': true, '}': true, '|': true, '^': true, '`': true, '\\': true,
}

// iriLength measures the start of text that an IRI may hold.
func iriLength(text string) int {
	for i := range len(text) {
		if notInIRI[text[i]] {
			return i
		}
	}
	return len(text)
}

// schemeLength counts the colon too, and is 0 for a relative IRI.
func schemeLength(iri string) int {
	for i, r := range iri {
		if r == ':' && i > 0 {
			return i + 1
		}
		if !isASCIILetter(r) && (i == 0 || !isDigit(r) && r != '+' && r != '-' && r != '.') {
			break
		}
	}
	return 0
}

// IsIRI reports whether a name is an absolute IRI, which a store would load.
func IsIRI(name string) bool {
	if n := schemeLength(name); n == 0 || n == len(name) || iriLength(name) < len(name) || strings.Count(name, "#") > 1 {
		return false
	}
	if p := split(name); strings.ContainsAny(p.path, "[]") {
		return false
	}
	for i, r := range name {
		if r == '%' && !startsWithHexPair(name[i+1:]) || 0x7f <= r && r < 0xa0 || unicode.IsSpace(r) {
			return false
		}
	}
	return true
}

// LocalName is what follows the last / or # of a web address, or nothing for any other name.
func LocalName(name string) string {
	if !strings.HasPrefix(name, "http://") && !strings.HasPrefix(name, "https://") {
		return ""
	}
	return name[strings.LastIndexAny(name, "/#")+1:]
}

// parts is an IRI in pieces, each with its own marks.
type parts struct{ scheme, authority, path, query, fragment string }

func split(iri string) (p parts) {
	cutAt := func(text string, mark byte) (before, from string) {
		if i := strings.IndexByte(text, mark); i >= 0 {
			return text[:i], text[i:]
		}
		return text, ""
	}
	p.scheme = iri[:schemeLength(iri)]
	iri, p.fragment = cutAt(iri[len(p.scheme):], '#')
	p.path, p.query = cutAt(iri, '?')
	if rest, has := strings.CutPrefix(p.path, "//"); has {
		host, path := cutAt(rest, '/')
		p.authority, p.path = p.path[:2+len(host)], path
	}
	return p
}

// resolve follows section 5.2 of RFC 3986. net/url would percent-encode what is not ASCII, and so rename things.
func resolve(base, reference string) string {
	if base == "" || schemeLength(reference) > 0 {
		return reference
	}
	b, r := split(base), split(reference)
	switch {
	case r.authority != "":
		b.authority = r.authority
	case r.path == "":
		return b.scheme + b.authority + b.path + cmp.Or(r.query, b.query) + r.fragment
	case r.path[0] == '/':
	case b.authority != "" && b.path == "":
		r.path = "/" + r.path
	default:
		r.path = b.path[:strings.LastIndexByte(b.path, '/')+1] + r.path
	}
	return b.scheme + b.authority + removeDots(r.path) + r.query + r.fragment
}

func removeDots(path string) string {
	segments := strings.Split(path, "/")
	var kept []string
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 && !slices.Equal(kept, []string{""}) {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return strings.Join(kept, "/")
}
