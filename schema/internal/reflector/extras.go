package reflector

import (
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// applyExtras reads a jsonschema_extras tag, with the meaning that invopop/jsonschema gives
// it: key=value pairs that go into the schema unchecked.
func (r *reflector) applyExtras(s *shape.Shape, tag string) {
	const keptComma = "\x00"
	extras := map[string]any{}
	for pair := range strings.SplitSeq(strings.ReplaceAll(tag, `\,`, keptComma), ",") {
		key, text, ok := strings.Cut(strings.ReplaceAll(pair, keptComma, ","), "=")
		if !ok {
			continue
		}
		extras[key], r.Handwritten = extraValue(key, text, extras[key]), true
		s.Set(key, extras[key])
	}
}

// extraValue returns the value of an extra keyword. Text that is given twice makes a list.
func extraValue(key, text string, earlier any) any {
	switch earlier := earlier.(type) {
	case string:
		return []string{earlier, text}
	case []string:
		return append(earlier, text)
	}
	switch {
	case key == "minimum":
		number, _ := strconv.Atoi(text) // invopop takes any other text for 0
		return number
	case text == "true" || text == "false":
		return text == "true"
	}
	return text
}
