package route

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// Missing returns the paths of the fields of result that a response's JSON fails to give.
//
// A result may keep only a part of a response, and a route may leave out a field that is empty.
// So a field counts as missing only where there is a sign that its value is somewhere else: it
// is required and the object has other members in its place, or it is there under another
// spelling or one level down.
func Missing(body []byte, result *shape.Shape) []string {
	var value any
	_ = json.Unmarshal(body, &value) // an empty body gives no fields, as null does
	if value == nil {
		return slices.Clone(result.Required)
	}
	missing := map[string]bool{}
	findMissing(value, result, "", missing)
	return slices.Sorted(maps.Keys(missing))
}

func findMissing(value any, s *shape.Shape, prefix string, missing map[string]bool) {
	s = valueOf(s)
	switch value := value.(type) {
	case []any:
		for _, field := range s.Fields { // there is a list in an object's place
			missing[prefix+field.Name] = true
		}
		for i := 0; i < len(value) && s.Items != nil; i++ {
			findMissing(value[i], s.Items, prefix, missing)
		}
	case map[string]any:
		if s.Kind() == "array" {
			missing[strings.TrimSuffix(prefix, ".")+"[]"] = true
		}
		findMissingMembers(value, memberFor(value, s), prefix, missing)
	}
}

// memberFor returns the member of a union that an object's tag names, and otherwise s.
func memberFor(object map[string]any, s *shape.Shape) *shape.Shape {
	for _, member := range s.AnyOf {
		if s.GoType == nil || len(member.Fields) == 0 {
			break
		}
		var names []string
		tag := member.Fields[0]
		if json.Unmarshal(tag.Shape.Keyword("enum"), &names) == nil && len(names) == 1 && object[tag.Name] == any(names[0]) {
			return member
		}
	}
	return s
}

func findMissingMembers(object map[string]any, s *shape.Shape, prefix string, missing map[string]bool) {
	given, unknown := map[string]bool{}, map[string]any{}
	for name, member := range object {
		i := slices.IndexFunc(s.Fields, func(f shape.Field) bool { return isReadInto(f, name) })
		switch {
		case i >= 0:
			given[s.Fields[i].Name] = true
			findMissing(member, s.Fields[i].Shape, prefix+s.Fields[i].Name+".", missing)
		case s.Fields == nil && s.Others != nil:
			findMissing(member, s.Others, prefix, missing)
		default:
			unknown[fold(name)] = member
		}
	}
	if len(unknown) == 0 {
		return
	}
	for _, field := range s.Fields {
		if given[field.Name] {
			continue
		}
		_, isRespelt := unknown[fold(field.Name)]
		_, isNullable := field.Shape.NonNull()
		// Only a Go field is given a zero that the route never sent. Protobuf omits zeros by design.
		getsZero := field.Go.Type != nil && !isNullable && slices.Contains(s.Required, field.Name)
		if getsZero || isRespelt || len(given) == 0 && isWrapped(field.Name, unknown) {
			missing[prefix+field.Name] = true
		}
	}
}

// isReadInto reports whether a member fills a field. encoding/json ignores case, and protojson
// takes a field's name in either of two styles.
func isReadInto(field shape.Field, member string) bool {
	return strings.EqualFold(field.Name, member) || field.Go.Type == nil && fold(field.Name) == fold(member)
}

func isWrapped(field string, members map[string]any) bool {
	for _, member := range members {
		if inner, isObject := member.(map[string]any); isObject && inner[field] != nil {
			return true
		}
	}
	return false
}
