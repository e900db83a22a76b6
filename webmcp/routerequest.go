package webmcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// A routePattern says how an input becomes a request.
type routePattern struct {
	method, path string
	query        url.Values
}

var (
	routeSyntax = regexp.MustCompile(`^(GET|HEAD|POST|PUT|PATCH|DELETE) +(/[^?#\s]*)(?:\?(\S*))?$`)
	placeholder = regexp.MustCompile(`\{([^{}]*?)(\.\.\.)?\}`)
)

func (p *routePattern) hasBody() bool {
	return p.method != http.MethodGet && p.method != http.MethodHead && p.method != http.MethodDelete
}

func parseRoute(pattern string, t *tool) (*routePattern, error) {
	m := routeSyntax.FindStringSubmatch(pattern)
	if m == nil {
		return nil, fmt.Errorf(`the route %q cannot be read; write a method and a path, as in "POST /api/goals/{id}"`, pattern)
	}
	query, err := url.ParseQuery(m[3])
	if err != nil {
		return nil, fmt.Errorf("the route %q: %w", pattern, err)
	}
	route := &routePattern{m[1], m[2], query}
	fields, err := t.formFields()
	if err != nil {
		return nil, err
	}
	for name, field := range fields.Properties {
		inPath := strings.Contains(route.path, "{"+name+"}") || strings.Contains(route.path, "{"+name+"...}")
		inQuery := !route.hasBody() || strings.Contains(m[3], "={"+name+"}")
		if field, _ = field.plain(); field.Items != nil && !inPath {
			field = field.Items
		}
		if (inPath || inQuery) && (field.Type == "object" || field.Type == "array") {
			return nil, fmt.Errorf("the field %q does not fit in a URL; use a string, a number or a boolean, or in the query a list of them", name)
		}
	}
	for _, used := range placeholder.FindAllStringSubmatch(pattern, -1) {
		if fields.Properties[used[1]] == nil {
			return nil, fmt.Errorf("the route %q names %s, which is not a field; use one of %q", pattern, used[0], slices.Sorted(maps.Keys(fields.Properties)))
		}
	}
	for key, values := range query {
		if whole := placeholder.FindString(values[0]); len(values) > 1 || whole != "" && whole != values[0] {
			return nil, fmt.Errorf("the route %q: give the parameter %s once, as a constant or as one {field}", pattern, key)
		}
	}
	return route, nil
}

// request builds the request for a checked input. origin is the call's own, or nil.
func (p *routePattern) request(ctx context.Context, input json.RawMessage, origin *http.Request) (*http.Request, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(input, &fields); err != nil {
		return nil, err
	}
	rest := maps.Clone(fields)
	path, err := p.fillPath(fields, rest)
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	for key, values := range p.query {
		if m := placeholder.FindStringSubmatch(values[0]); m != nil {
			values = urlValues(fields[m[1]])
			delete(rest, m[1])
		}
		query[key] = values
	}
	var body []byte
	if p.hasBody() {
		body, _ = json.Marshal(rest) // it has just been parsed
	} else {
		for name, value := range rest {
			query[name] = append(slices.Clip(query[name]), urlValues(value)...)
		}
	}
	target := strings.TrimSuffix(path+"?"+query.Encode(), "?")
	req, err := http.NewRequestWithContext(ctx, p.method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if req.RequestURI = target; origin != nil {
		req.Header, req.Host, req.RemoteAddr, req.TLS = origin.Header.Clone(), origin.Host, origin.RemoteAddr, origin.TLS
	}
	for _, name := range []string{"Accept-Encoding", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Range", "If-None-Match", "If-Modified-Since"} {
		req.Header.Del(name) // they describe the call's own body and reply
	}
	if req.Header.Set("Accept", "application/json"); p.hasBody() {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

// fillPath refuses values that would lead a router to another route.
func (p *routePattern) fillPath(fields, rest map[string]json.RawMessage) (string, error) {
	var faults []schema.Fault
	path := placeholder.ReplaceAllStringFunc(p.path, func(whole string) string {
		m := placeholder.FindStringSubmatch(whole)
		delete(rest, m[1])
		segments := strings.Split(strings.Join(urlValues(fields[m[1]]), ""), "/")
		if len(segments) > 1 && m[2] == "" {
			faults = append(faults, schema.Fault{Path: m[1], Message: "must not contain a slash"})
		} else if slices.ContainsFunc(segments, func(s string) bool { return s == "" || s == "." || s == ".." }) {
			faults = append(faults, schema.Fault{Path: m[1], Message: `must not be empty, "." or "..", nor have such a part`})
		}
		for i := range segments {
			segments[i] = url.PathEscape(segments[i])
		}
		return strings.Join(segments, "/")
	})
	if len(faults) > 0 {
		return "", &Error{Code: CodeInvalidInput, Message: (&schema.Error{Faults: faults}).Error(), Faults: faults}
	}
	return path, nil
}

// urlValues returns the text of a scalar, or of each item of a list.
func urlValues(value json.RawMessage) []string {
	var text string
	var items []json.RawMessage
	switch {
	case len(value) == 0 || string(value) == "null":
		return nil
	case json.Unmarshal(value, &text) == nil:
		return []string{text}
	case json.Unmarshal(value, &items) != nil:
		return []string{string(value)}
	}
	var values []string
	for _, item := range items {
		values = append(values, urlValues(item)...)
	}
	return values
}
