package format

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// MaxRegexBytes limits the text of format regex in one input. Parsing it allocates some
// hundred times its size.
const MaxRegexBytes = 10_000

// costlyPieces matches a Unicode class, a group of flags, and any other escape, which is
// matched only so that what it escapes is not.
var costlyPieces = regexp.MustCompile(`\\[pP](\{\^?\w+\}|\w)|\(\?[imsU-]+|\\.`)

// IsRegex reports whether Go can parse text as a regular expression. A Unicode class takes
// the parser microseconds, and a range that ignores case milliseconds, so each is first
// swapped for a cheap piece that is valid in the same places.
func IsRegex(text string) bool {
	classes := map[string]bool{}
	cheap := costlyPieces.ReplaceAllStringFunc(text, func(piece string) string {
		switch {
		case piece[0] == '(':
			return strings.ReplaceAll(piece, "i", "U")
		case len(piece) > 2 && (piece[1] == 'p' || piece[1] == 'P'):
			classes[piece] = true
			return `\d`
		}
		return piece
	})
	for class := range classes {
		if !parses(class) {
			return false
		}
	}
	return parses(cheap)
}

func parses(text string) bool {
	_, err := syntax.Parse(text, syntax.Perl)
	return err == nil
}
