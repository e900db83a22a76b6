package explain

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// Keyword returns the JSON Schema keyword that a finding's value breaks, and what the schema
// gives that keyword. Both are empty if it was a Go type or the application that refused.
func Keyword(f finding.Finding) (keyword, limit string) {
	switch f.Rule {
	case finding.Missing, "required":
		return "required", ""
	case finding.Unknown:
		return "additionalProperties", ""
	case finding.Rounded:
		return Keyword(f.Causes[0])
	case finding.Worded, finding.Never, finding.Unreadable, finding.Refused, finding.SameKey:
		return "", ""
	case "type":
		limit = strings.Join(f.Names, ", ")
	case "enum", "const":
		limit = list(f.Members, plainMember)
	case "format", "pattern":
		limit = f.Text
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		limit = showBound(f.Bound)
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		limit = strconv.Itoa(f.Want)
	case "anyOf", "oneOf":
		// A value that may also be null is at fault in its one other alternative.
		var particular []finding.Finding
		for _, cause := range f.Causes {
			if cause.IsParticular() {
				particular = append(particular, cause)
			}
		}
		if len(particular) == 1 && len(particular[0].Path) == 0 {
			return Keyword(particular[0])
		}
	}
	return f.Rule, limit
}

func plainMember(member any) string {
	if text, isText := member.(string); isText {
		return text
	}
	value, _ := json.Marshal(member) // it was parsed from JSON
	return string(value)
}
