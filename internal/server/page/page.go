// Package page is the web page of lacuna serve: plain ES modules and CSS, served as they are written.
package page

import "embed"

// Files holds index.html and its assets.
//
//go:embed index.html icon.svg css js
var Files embed.FS
