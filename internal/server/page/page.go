// Package page is the web page of lacuna serve.
package page

import "embed"

// Files holds index.html and its assets.
//
//go:embed index.html
var Files embed.FS
