package explain

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// Path writes a path as in items[2].qty, and reports whether it leads into a secret field.
// It stops at that field, whose keys are secret too.
func (e *Explainer) Path(path finding.Path) (text string, secret bool) {
	var out strings.Builder
	for _, step := range path {
		if step.Index >= 0 {
			out.WriteString("[" + strconv.Itoa(step.Index) + "]")
			continue
		}
		WriteKey(&out, e.maskKey(step.Name))
		if e.secretNames[step.Name] {
			return out.String(), true
		}
	}
	return out.String(), false
}

// WriteKey adds the name of an object's member to a path.
func WriteKey(out *strings.Builder, key string) {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	key = Shorten(key, 60)
	switch {
	case key == "" || strings.ContainsFunc(key, odd):
		out.WriteString("[" + strconv.Quote(key) + "]")
	case out.Len() == 0:
		out.WriteString(key)
	default:
		out.WriteString("." + key)
	}
}

// Shorten keeps an echo of the input from making a message long.
func Shorten(text string, runes int) string {
	for i := range text {
		if runes == 0 {
			return text[:i] + "…"
		}
		runes--
	}
	return text
}

// shortenFront is [Shorten] for a path, whose end says most.
func shortenFront(text string, runes int) string {
	all := []rune(text)
	if len(all) <= runes {
		return text
	}
	return "…" + string(all[len(all)-runes:])
}
