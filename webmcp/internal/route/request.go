package route

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// A draft is a request that is being put together from one input.
type draft struct {
	*Mapping
	fields map[string]json.RawMessage
	query  url.Values
	header http.Header
	faults []schema.Fault
	// nameRoom is how many more bytes the names of nested values may take.
	nameRoom int
}

// Request builds the request for an input that has been validated. It has the headers and
// the address of origin, the request that carried the call, which may be nil. A value
// that cannot go in its place is reported as a [*schema.Error].
func (m *Mapping) Request(ctx context.Context, input json.RawMessage, origin *http.Request, o *Options) (*http.Request, error) {
	d := &draft{Mapping: m, query: url.Values{}, header: http.Header{}, nameRoom: nameBytesPerInputByte*len(input) + spareNameBytes}
	var compact bytes.Buffer // a value may be written as its JSON, where a line break has no place
	if err := json.Compact(&compact, input); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(compact.Bytes(), &d.fields); err != nil {
		return nil, err
	}
	for key, values := range m.Query {
		d.query[key] = slices.Clip(values)
	}
	path := d.fillPath()
	d.fillQueryAndHeaders()
	body, err := d.writeBody(tokenOf(origin, o))
	if err != nil {
		return nil, err
	}
	if len(d.faults) > 0 {
		return nil, &schema.Error{Faults: d.faults}
	}
	target := strings.TrimSuffix(path+"?"+d.query.Encode(), "?")
	req, err := http.NewRequestWithContext(freshRouting{ctx}, m.Method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.RequestURI = target
	if origin != nil {
		req.Host, req.RemoteAddr, req.TLS = origin.Host, origin.RemoteAddr, origin.TLS
		maps.Copy(req.Header, origin.Header.Clone())
	}
	for _, name := range unforwardedHeaders {
		req.Header.Del(name)
	}
	req.Header.Set("Accept", cmp.Or(m.Accept, JSON))
	if o.expectsPages() && m.Accept == "" {
		req.Header.Set("Accept", JSON+", text/html;q=0.9")
	}
	if o.Text != nil {
		req.Header.Set("Accept", "text/html")
	}
	maps.Copy(req.Header, d.header)
	return req, nil
}

// tokenOf returns the field of a form that repeats the caller's CSRF cookie, or the zero pair.
func tokenOf(origin *http.Request, o *Options) pair {
	token := pair{name: o.TokenField}
	if origin != nil && o.TokenField != "" {
		if cookie, err := origin.Cookie(o.TokenCookie); err == nil {
			token.text = cookie.Value
		}
	}
	return token
}

func (d *draft) refuse(field, message string) {
	d.faults = append(d.faults, schema.Fault{Path: field, Message: message})
}

// valueFor returns the value of a parameter's field, or nil if the input lacks it.
func (d *draft) valueFor(p Parameter) json.RawMessage {
	value := lookUp(d.fields, p.Field)
	d.checkDelimiters(p, value)
	return value
}

func (d *draft) checkDelimiters(p Parameter, value json.RawMessage) {
	if p.splitsWrongly(value) {
		d.refuse(p.Field, fmt.Sprintf("must not have %q inside an item, since the site takes that as the end of the item", p.separator()))
	}
}

// lookUp returns the field with a name or a dotted path.
func lookUp(fields map[string]json.RawMessage, path string) json.RawMessage {
	outer, inner, isNested := strings.Cut(path, ".")
	var members map[string]json.RawMessage
	if fields[path] != nil || !isNested || json.Unmarshal(fields[outer], &members) != nil {
		return fields[path]
	}
	return lookUp(members, inner)
}

// fillPath puts fields into the path. It refuses values that would lead a router to another route.
func (d *draft) fillPath() string {
	return placeholder.ReplaceAllStringFunc(d.Path, func(whole string) string {
		name := placeholder.FindStringSubmatch(whole)[1]
		p := d.Parameters[slices.IndexFunc(d.Parameters, func(p Parameter) bool { return p.In == InPath && p.Name == name })]
		text := p.text(d.valueFor(p), url.PathEscape)
		segments := strings.Split(text, "%2F")
		if len(segments) > 1 && !p.Slashes {
			d.refuse(p.Field, "must not contain a slash")
		} else if slices.ContainsFunc(segments, func(s string) bool { return s == "" || s == "." || s == ".." }) {
			d.refuse(p.Field, `must not be empty, "." or "..", nor have such a part`)
		}
		return strings.Join(segments, "/")
	})
}

func (d *draft) fillQueryAndHeaders() {
	for _, p := range d.Parameters {
		switch p.In {
		case InQuery:
			d.addToQuery(p)
		case InHeader:
			d.addHeader(p)
		}
	}
	if d.Body == nil || d.Body.Field != "" {
		for name := range d.otherFields() { // those of an input that is open to any name
			d.addToQuery(Parameter{Field: name, Name: name, In: InQuery, Style: Brackets})
		}
	}
}

// addToQuery refuses a member of an exploded object that would pose as another parameter.
func (d *draft) addToQuery(p Parameter) {
	for _, each := range d.pairs(p, d.valueFor(p)) {
		isTaken := slices.ContainsFunc(d.Parameters, func(other Parameter) bool { return other.In == InQuery && other.Name == each.name })
		if each.name != p.Name && (isTaken || d.Query.Has(each.name) || slices.Contains(d.Withheld, each.name)) {
			d.refuse(p.Field, fmt.Sprintf("must not have a member named %q", each.name))
			return
		}
		d.query.Add(each.name, each.text)
	}
}

func (d *draft) addHeader(p Parameter) {
	value := d.valueFor(p)
	if isAbsent(value) {
		return
	}
	text := p.text(value, func(text string) string { return text })
	if strings.ContainsFunc(text, isControl) {
		d.refuse(p.Field, "must not contain a line break or another control character")
	}
	d.header.Set(p.Name, text)
}

// otherFields returns the fields that the mapping does not name.
func (d *draft) otherFields() map[string]json.RawMessage {
	others := maps.Clone(d.fields)
	maps.DeleteFunc(others, func(name string, _ json.RawMessage) bool {
		return d.isParameter(name) || d.Body != nil && d.Body.Field != "" && d.Body.Field == name
	})
	return others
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
