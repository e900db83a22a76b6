package route

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// unforwardedHeaders describe the call's own body and reply, and would be untrue of the route's.
var unforwardedHeaders = []string{
	"Accept-Encoding", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Range", "If-None-Match", "If-Modified-Since",
}

// Request builds the request for an input that has been validated. It has the headers and
// the address of origin, the request that carried the call, which may be nil. A value
// that cannot go in the path is reported as a [*schema.Error].
func (p *Pattern) Request(ctx context.Context, input json.RawMessage, origin *http.Request) (*http.Request, error) {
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
	req, err := http.NewRequestWithContext(freshRouting{ctx}, p.method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.RequestURI = target
	if origin != nil {
		req.Header, req.Host, req.RemoteAddr, req.TLS = origin.Header.Clone(), origin.Host, origin.RemoteAddr, origin.TLS
	}
	for _, name := range unforwardedHeaders {
		req.Header.Del(name)
	}
	req.Header.Set("Accept", "application/json")
	if p.hasBody() {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}

// fillPath puts fields into the path, and removes them from rest. It refuses values that
// would lead a router to another route.
func (p *Pattern) fillPath(fields, rest map[string]json.RawMessage) (string, error) {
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
		return "", &schema.Error{Faults: faults}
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

// A freshRouting context hides the state of a chi router that the call came through.
// Given that state, chi would take the new request for the rest of the old one.
type freshRouting struct{ context.Context }

func (c freshRouting) Value(key any) any {
	if t := reflect.TypeOf(key); t != nil && t.String() == "*chi.contextKey" {
		return nil
	}
	return c.Context.Value(key)
}
