package route

import (
	"cmp"
	"html"
	"regexp"
	"strings"
)

// markup matches all of a page that is not text: a comment, an element whose content is not
// the page's own words, or a tag. Its groups are a tag's slash, name and attributes.
var markup = regexp.MustCompile(`(?is)<!--.*?(?:-->|$)|<[!?][^>]*>` +
	`|<script[\s>].*?(?:</script\s*>|$)|<style[\s>].*?(?:</style\s*>|$)|<template[\s>].*?(?:</template\s*>|$)` +
	`|<textarea[\s>].*?(?:</textarea\s*>|$)` +
	`|<(/?)([a-z][^\s/>]*)((?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)(?:>|$)`)

var (
	attribute = regexp.MustCompile(`([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?`)
	// lineElements are those that a browser sets on lines of their own.
	lineElements = regexp.MustCompile(`^(?:address|article|aside|blockquote|br|caption|d[dlt]|details|div|fieldset|` +
		`figcaption|figure|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|title|tr)$`)
)

// PageText returns what a person would read in the parts of a page that the options' Text matches,
// and reports whether it matches any. The whole page is split into text and markup first, so a match
// that starts or ends inside a tag or a script gives away nothing of it.
func (o *Options) PageText(body []byte) (text string, found bool) {
	page := string(body)
	parts, tags := o.Text.FindAllStringSubmatchIndex(page, -1), markup.FindAllStringSubmatchIndex(page, -1)
	var w textWriter
	for _, part := range parts {
		at, end := firstGroup(part)
		for len(tags) > 0 && tags[0][1] <= at {
			tags = tags[1:]
		}
		for _, tag := range tags {
			if tag[0] >= end {
				break
			}
			w.text(page[at:max(at, tag[0])])
			if tag[4] >= 0 {
				w.tag(tag[3] > tag[2], strings.ToLower(page[tag[4]:tag[5]]), page[tag[6]:tag[7]])
			}
			at = tag[1]
		}
		w.text(page[min(at, end):end])
		w.endLink()
		w.endLine()
	}
	return strings.Join(w.lines, "\n"), len(parts) > 0
}

// firstGroup returns the bounds of the first group that took part in a match, or else of the match.
func firstGroup(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// A textWriter sets text in lines. Only markup can start a line or a cell, so what
// people wrote cannot pose as another row or column.
type textWriter struct {
	lines []string
	line  strings.Builder
	// cells counts those of the table's row that is being written.
	cells int
	// link is the address of the open link, which follows its text.
	link string
}

func (w *textWriter) text(escaped string) { w.write(html.UnescapeString(escaped)) }

func (w *textWriter) write(text string) {
	if w.cells > 0 {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	w.line.WriteString(text)
}

func (w *textWriter) tag(closes bool, name, attributes string) {
	switch {
	case name == "a":
		w.endLink()
		w.link = addressIn(attributes)
	case !closes && (name == "td" || name == "th"):
		if w.cells > 0 {
			w.line.WriteString(" | ")
		}
		w.cells++
	case !lineElements.MatchString(name):
	case w.cells > 0 && name != "tr" && name != "table":
		w.line.WriteString(" ")
	default:
		w.endLine()
	}
}

func (w *textWriter) endLink() {
	if w.link != "" {
		w.write(" (" + w.link + ") ")
	}
	w.link = ""
}

func (w *textWriter) endLine() {
	if words := strings.Fields(w.line.String()); len(words) > 0 {
		w.lines = append(w.lines, strings.Join(words, " "))
	}
	w.line.Reset()
	w.cells = 0
}

// addressIn returns a link's address, which often has the ID that another tool needs. It leaves
// out the query and the fragment, which may hold a token, and an address that is a script or data.
func addressIn(attributes string) string {
	for _, found := range attribute.FindAllStringSubmatch(attributes, -1) {
		if !strings.EqualFold(found[1], "href") {
			continue
		}
		address := strings.TrimSpace(html.UnescapeString(cmp.Or(found[2:]...)))
		address, _, _ = strings.Cut(address, "#")
		address, _, _ = strings.Cut(address, "?")
		if scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); scheme != "javascript" && scheme != "data" {
			return address
		}
	}
	return ""
}
