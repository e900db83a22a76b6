package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A sibling is another operation that a router would prefer for some values of the path's
// parameters, as DELETE /users/all is for DELETE /users/{id}. It has those values by their names.
type sibling map[string]string

func (op *operation) siblings() []sibling {
	var found []sibling
	for _, path := range slices.Sorted(maps.Keys(op.document.root.object("paths"))) {
		values := valuesThatLeadTo(path, op.path)
		if len(values) > 0 && op.document.operationAt(location{op.method, path}) != nil {
			found = append(found, values)
		}
	}
	return found
}

// valuesThatLeadTo returns the values that make a template into another path, or nil if none do.
func valuesThatLeadTo(other, template string) sibling {
	if strings.Count(other, "/") != strings.Count(template, "/") {
		return nil
	}
	values, otherSegments := sibling{}, strings.Split(other, "/")
	for i, segment := range strings.Split(template, "/") {
		name, isParameter := parameterOf(segment)
		_, otherIsParameter := parameterOf(otherSegments[i])
		switch {
		case segment == otherSegments[i] || isParameter && otherIsParameter:
		case isParameter && !strings.Contains(otherSegments[i], "{"):
			values[name] = otherSegments[i]
		default:
			return nil
		}
	}
	return values
}

// parameterOf returns the name of the parameter that a whole segment of a path stands for.
func parameterOf(segment string) (name string, ok bool) {
	names := route.Placeholders(segment)
	if len(names) != 1 || segment != "{"+names[0]+"}" {
		return "", false
	}
	return names[0], true
}

// refuseSiblings keeps a call from running an operation that was never offered as this tool.
func refuseSiblings(siblings []sibling, input json.RawMessage) error {
	if len(siblings) == 0 {
		return nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(input, &fields); err != nil {
		return err
	}
	for _, values := range siblings {
		names := slices.Sorted(maps.Keys(values))
		differs := func(name string) bool { return !slices.Equal(route.Words(fields[name]), []string{values[name]}) }
		if !slices.ContainsFunc(names, differs) {
			return schema.Fault{Path: names[0], Message: fmt.Sprintf("must not be %q, which the site takes for another action", values[names[0]])}
		}
	}
	return nil
}
