package text

import (
	"regexp"
	"strings"
)

// lineKind is the part that a line plays in a file.
type lineKind int

const (
	blankLine   lineKind = iota
	skippedLine          // code, a rule, a comment
	// The kinds from here on have text.
	bodyLine
	listItem
	// The kinds from here on end with their line.
	tableRow
	heading
)

type line struct {
	kind   lineKind
	marker int // the bytes of markup at its start
}

// outline follows the blocks of a file a line at a time. A Markdown library would need the whole file in memory.
// Plain text has only paragraphs, lists and rules.
type outline struct {
	markdown bool
	closer   string // what ends the fenced code or the comment that is open
	previous lineKind
	inList   bool
	inTable  bool
}

var (
	frontMatter    = regexp.MustCompile(`^(---[ \t]*\r?\n[\w#"'][^\n]*:(?s:.*?)\n(---|\.\.\.)|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*(\r?\n|$)`)
	listMarker     = regexp.MustCompile(`^([-*+•]|\d{1,3}[.)])[ \t]+(\[[ xX]\] )?`)
	linkDefinition = regexp.MustCompile(`^\[[^\]^]+\]:\s`)
)

func frontMatterSize(text string) int { return len(frontMatter.FindString(text)) }

func (o *outline) read(text string) line {
	indent := " \t"
	if o.markdown {
		indent = " \t>"
	}
	rest := strings.TrimLeft(text, indent)
	l := o.classify(strings.TrimRight(rest, " \t\r\n"), strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t"))
	l.marker += len(text) - len(rest)
	o.previous = l.kind
	return l
}

func (o *outline) classify(text string, indented bool) line {
	switch {
	case o.closer != "":
		if strings.HasPrefix(text, o.closer) || o.closer == "-->" && strings.Contains(text, o.closer) {
			o.closer = ""
		}
		return line{kind: skippedLine}
	case strings.TrimSpace(text) == "":
		o.inTable = false
		return line{kind: blankLine}
	case o.markdown && indented && !o.inList && o.previous != bodyLine:
		return line{kind: skippedLine}
	}
	if o.markdown {
		if l, ok := o.classifyMarkdown(text); ok {
			return l
		}
	}
	if len(text) >= 3 && strings.Trim(text, "-=*_|: ") == "" {
		o.inTable = o.markdown && strings.Contains(text, "|")
		return line{kind: skippedLine}
	}
	if latin1[text[0]].class != letter && latin1[text[0]].class != capital || strings.HasPrefix(text, "•") {
		if marker := listMarker.FindString(text[:min(len(text), 32)]); marker != "" {
			o.inList = true
			return line{listItem, len(marker)}
		}
	}
	if o.markdown && (text[0] == '|' || o.inTable && strings.Contains(text, "|")) {
		return line{kind: tableRow}
	}
	o.inList = o.inList && (indented || o.previous != blankLine)
	return line{kind: bodyLine}
}

func (o *outline) classifyMarkdown(text string) (_ line, ok bool) {
	rest := strings.TrimLeft(text, text[:1])
	run := len(text) - len(rest)
	switch c := text[0]; {
	case c == '#' && run <= 6 && (rest == "" || rest[0] == ' ' || rest[0] == '\t'):
		o.inList = false
		return line{heading, run}, true
	case run >= 3 && (c == '~' || c == '`' && !strings.Contains(rest, "`")):
		o.closer = text[:run]
	case strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->"):
		o.closer = "-->"
	case c != '[' || !linkDefinition.MatchString(text):
		return line{}, false
	}
	return line{kind: skippedLine}, true
}
