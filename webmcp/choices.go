package webmcp

import (
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Choice is one value that a field may have at present, with what people call it. A scope
// gives a list of them to a field that is tagged choices:"scope"; see [Registry.FuncMap].
//
// Choices inform the agent and refuse nothing, so the handler must still check the value.
type Choice struct {
	// Value is written in JSON as a string, a number or a boolean.
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

// choiceFields returns the paths of the fields tagged choices:"scope". A path has dots between
// JSON names, and passes through lists, as in lines.size.
func choiceFields(object *shape.Shape, prefix string) ([]string, error) {
	var paths []string
	for _, field := range object.Fields {
		value, _ := field.Shape.NonNull()
		for value.Items != nil {
			value, _ = value.Items.NonNull()
		}
		// Other libraries have a tag of this name, which lists values.
		if field.Go.Tag.Get("choices") == "scope" {
			if !slices.Contains([]string{"string", "integer", "number", "boolean"}, value.Kind()) {
				return nil, fmt.Errorf(`field %s: choices:"scope" works on a string, a number, a boolean or a list of them`, field.Go.Name)
			}
			paths = append(paths, prefix+field.Name)
		}
		inner, err := choiceFields(value, prefix+field.Name+".")
		if err != nil {
			return nil, err
		}
		paths = append(paths, inner...)
	}
	return paths, nil
}
