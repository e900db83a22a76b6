package webmcp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/fieldpath"
)

// A Choice is one value that a field may have at present, with what people call it. A scope
// gives a list of them to a field that is tagged choices:"scope"; see [Registry.FuncMap].
//
// Choices are advice for the agent and are not validated, so the handler must still check the value.
type Choice struct {
	// Value is written in JSON as a string, a number or a boolean.
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

// choiceFields returns the paths of the fields tagged choices:"scope". A path has dots between
// JSON names, and passes through lists, maps and unions, as in lines.size.
func choiceFields(input *shape.Shape) (paths []string, err error) {
	takesChoices := map[string]bool{}
	for outer, object := range input.Walk() {
		for _, field := range object.Fields {
			// Other libraries have a tag of this name, which lists values.
			path, isTagged := fieldpath.Of(outer, field.Name), field.Tag.Get("choices") == "scope"
			other, isKnown := takesChoices[path]
			switch takesChoices[path] = isTagged; {
			case isKnown && other != isTagged:
				return nil, fmt.Errorf(`field %s: only some members of a union tag it choices:"scope", and choices go by name; tag it in each, or rename it in one`, path)
			case isKnown || !isTagged:
			case !slices.ContainsFunc(field.Shape.Held(), isScalar):
				return nil, fmt.Errorf(`field %s: choices:"scope" works on a string, a number, a boolean or a list of them`, cmp.Or(field.Go.Name, path))
			default:
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

func isScalar(s *shape.Shape) bool {
	return slices.Contains([]string{"string", "integer", "number", "boolean"}, s.Kind())
}
