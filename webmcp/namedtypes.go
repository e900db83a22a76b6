package webmcp

import (
	"reflect"
	"regexp"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// packagePath matches what stands before the name of a type argument, which differs under go test.
var packagePath = regexp.MustCompile(`([\[,*\]])[^\[\],*]*\.`)

// namedTypesIn lists the named Go types of a frozen schema. Those that travel as a plain value, as time.Time does, are left out.
func namedTypesIn(root *shape.Shape, isPartial bool) (types []ManifestType) {
	for s := range root.All() {
		t := s.Origin
		if t == nil || t.PkgPath() == "" || s.Role == shape.File {
			continue
		}
		if t.Kind() == reflect.Struct && s.Fields != nil || s.Keyword("enum") != nil || s.Tag != "" {
			name := packagePath.ReplaceAllString(t.String(), "$1")
			types = append(types, ManifestType{s.Pointer(), name, commentsOf(t).Doc, s.Fields != nil && isPartial || isEdited(s)})
		}
	}
	return types
}

// isEdited reports whether a rule, and not a field's own tag, has hidden or renamed a field within a shape.
func isEdited(s *shape.Shape) bool {
	byRule := func(f shape.Field) bool { return f.HiddenBy != "readOnly" && f.HiddenBy != "writeOnly" }
	for each := range s.All() {
		if slices.ContainsFunc(each.Hidden, byRule) {
			return true
		}
	}
	return false
}
