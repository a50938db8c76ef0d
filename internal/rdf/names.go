package rdf

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"
)

// Base comes before a name that is not an IRI.
const Base = "urn:lacuna:"

// IRIOf is the IRI that stands for a name.
func IRIOf(name string) string {
	if IsIRI(name) && NameOf(name) == name {
		return name
	}
	return Base + url.PathEscape(name)
}

// NameOf undoes IRIOf.
func NameOf(iri string) string {
	escaped, ours := strings.CutPrefix(iri, Base)
	if !ours {
		return iri
	}
	if name, err := url.PathUnescape(escaped); err == nil && name != "" && utf8.ValidString(name) && !strings.Contains(name, "\x00") {
		return name
	}
	return iri
}

// blankScopeLength is that of "_:f", twelve digits and a hyphen.
const blankScopeLength = 16

// BlankName gives a blank node a name that no other document's has. The digest is of its own document.
// A node that was written under such a name keeps it, so the files of a split still share their nodes.
func BlankName(label string, digest []byte) string {
	if name := "_:" + label; isBlankName(name) {
		return name
	}
	return fmt.Sprintf("_:f%x-%s", digest[:6], label)
}

func isBlankName(name string) bool {
	return strings.HasPrefix(name, "_:f") && len(name) > blankScopeLength && name[blankScopeLength-1] == '-' &&
		strings.Trim(name[3:blankScopeLength-1], "0123456789abcdef") == "" && nameLength(name[2:], startsLabel) == len(name)-2
}
