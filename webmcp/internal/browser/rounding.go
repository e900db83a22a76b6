package browser

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// RoundingWarning names the numbers that the browser may round in a call to a tool, or returns "".
// In a form that it fills in itself, Chromium keeps six digits of any number but a 32-bit integer.
func (t *Tab) RoundingWarning(name string) string {
	tool := t.tool(name)
	if tool == nil || tool.BackendNodeID == 0 { // only a form's tool has an element
		return ""
	}
	var input struct {
		Properties map[string]struct {
			Type       string
			MultipleOf float64
			Maximum    *float64
		}
	}
	_ = json.Unmarshal(tool.InputSchema, &input) // the browser wrote it
	var rounded []string
	for _, control := range slices.Sorted(maps.Keys(input.Properties)) {
		field := input.Properties[control]
		isWhole := field.MultipleOf >= 1 && field.MultipleOf == math.Trunc(field.MultipleOf)
		isExact := isWhole && field.Maximum != nil && *field.Maximum <= math.MaxInt32
		if field.Type == "number" && !isExact {
			rounded = append(rounded, control)
		}
	}
	if rounded == nil {
		return ""
	}
	return fmt.Sprintf("%s: the browser fills in this form itself, and may round %q to six digits; "+
		"load the bundle and leave out data-webmcp-manual, or use a text control", name, rounded)
}
