// Package fieldpath names fields as rules and scopes do: with dots between JSON names, and passing
// through lists, maps and unions, as in lines.size.
package fieldpath

import "strings"

var containerSteps = strings.NewReplacer("[]", "", ".*", "")

// Of returns the path of a field, given the one that shape.Shape.Walk gives its object.
func Of(object, field string) string { return (containerSteps.Replace(object) + "." + field)[1:] }
