// Package route turns a tool's input into a request to one of an application's own
// routes, and reads the response.
package route

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A Pattern says where in a request each field of an input goes.
type Pattern struct {
	method, path string
	query        url.Values
}

var (
	patternSyntax = regexp.MustCompile(`^(GET|HEAD|POST|PUT|PATCH|DELETE) +(/[^?#\s]*)(?:\?(\S*))?$`)
	placeholder   = regexp.MustCompile(`\{([^{}]*?)(\.\.\.)?\}`)
)

// Parse reads a pattern such as "POST /goals/{id}?notify={notify}", and checks that the
// fields of input fit the places that it gives them.
func Parse(pattern string, input *shape.Shape) (*Pattern, error) {
	parts := patternSyntax.FindStringSubmatch(pattern)
	if parts == nil {
		return nil, fmt.Errorf(`the route %q cannot be read; write a method and a path, as in "POST /api/goals/{id}"`, pattern)
	}
	query, err := url.ParseQuery(parts[3])
	if err != nil {
		return nil, fmt.Errorf("the route %q: %w", pattern, err)
	}
	p := &Pattern{method: parts[1], path: parts[2], query: query}

	var names []string
	for _, field := range input.Fields {
		names = append(names, field.Name)
		inPath := strings.Contains(p.path, "{"+field.Name+"}") || strings.Contains(p.path, "{"+field.Name+"...}")
		inQuery := !p.hasBody() || strings.Contains(parts[3], "={"+field.Name+"}")
		if (inPath || inQuery) && !fitsURL(field.Shape, !inPath) {
			return nil, fmt.Errorf("the field %q does not fit in a URL; use a string, a number or a boolean, or in the query a list of them", field.Name)
		}
	}
	for _, used := range placeholder.FindAllStringSubmatch(pattern, -1) {
		if !slices.Contains(names, used[1]) {
			return nil, fmt.Errorf("the route %q names %s, which is not a field; use one of %q", pattern, used[0], slices.Sorted(slices.Values(names)))
		}
	}
	for key, values := range query {
		if whole := placeholder.FindString(values[0]); len(values) > 1 || whole != "" && whole != values[0] {
			return nil, fmt.Errorf("the route %q: give the parameter %s once, as a constant or as one {field}", pattern, key)
		}
	}
	return p, nil
}

func (p *Pattern) hasBody() bool {
	return p.method != http.MethodGet && p.method != http.MethodHead && p.method != http.MethodDelete
}

func fitsURL(field *shape.Shape, allowList bool) bool {
	field, _ = field.NonNull()
	if allowList && field.Items != nil {
		field = field.Items
	}
	return field.Kind() != "object" && field.Kind() != "array"
}
