package route

import (
	"regexp"
	"slices"
	"strings"
)

// A shadowingRoute is another route that a router would prefer for some values of a path's parameters, as
// DELETE /users/all is for DELETE /users/{id}, and POST /items/{id}:purge for POST /items/{id}.
type shadowingRoute struct {
	// ending matches the end of a path that leads there.
	ending *regexp.Regexp
	// field is the first whose value would lead there.
	field string
}

// Avoid keeps the mapping's requests from other routes with the same method. The paths are
// without any prefix that the mapping's own has, and own is the mapping's among them.
func (m *Mapping) Avoid(own string, paths []string) {
	segments := segmentsOf(own)
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if found, shadows := shadowAt(segmentsOf(path), segments); shadows {
			m.shadowing = append(m.shadowing, found)
		}
	}
}

// A segment is a part of a path, with * for each parameter's value.
type segment struct{ text, field string }

func segmentsOf(path string) []segment {
	const slash = "\x00" // stands for those within a template, until the path has been split
	path = placeholder.ReplaceAllStringFunc(path, func(whole string) string { return strings.ReplaceAll(whole, "/", slash) })
	var segments []segment
	for text := range strings.SplitSeq(path, "/") {
		field := ""
		text = placeholder.ReplaceAllStringFunc(text, func(whole string) string {
			p := PathParameters(whole)[0]
			if field = p.Field; p.Template != "" {
				return p.Template
			}
			return "*"
		})
		for part := range strings.SplitSeq(text, slash) {
			segments = append(segments, segment{part, field})
		}
	}
	return segments
}

// shadowAt reports whether the other path fixes more than the own one does, and differs in nothing else.
func shadowAt(other, own []segment) (found shadowingRoute, shadows bool) {
	if len(other) != len(own) {
		return found, false
	}
	var parts []string
	for i, mine := range own {
		fixedLength := func(s segment) int { return len(strings.ReplaceAll(s.text, "*", "")) }
		switch {
		case other[i].text == mine.text:
		case !strings.Contains(mine.text, "*") || fixedLength(other[i]) <= fixedLength(mine):
			return found, false
		case !shadows:
			found.field, shadows = mine.field, true
		}
		parts = append(parts, strings.ReplaceAll(regexp.QuoteMeta(other[i].text), `\*`, ".+"))
	}
	if shadows {
		found.ending = regexp.MustCompile("(?s)" + strings.Join(parts, "/") + "$")
	}
	return found, shadows
}
