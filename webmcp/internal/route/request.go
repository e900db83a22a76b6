package route

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A draft is a request that is being put together from one input.
type draft struct {
	*Mapping
	request *Request
	// fields are in the order of their names, and the texts in query are escaped.
	fields rawjson.Object
	query  []pair
	faults []schema.Fault
	// nameRoom is how many more bytes the names of nested values may take.
	nameRoom int
}

// Request builds the request for an input that has been validated. If body is not nil, it is
// the JSON of the body, in place of the input's own. A value that cannot go in its place is
// reported as a [*schema.Error].
func (m *Mapping) Request(from Sender, input, body json.RawMessage) (*Request, error) {
	d := &draft{Mapping: m, nameRoom: nameBytesPerInputByte*(len(input)+len(body)) + spareNameBytes}
	if body == nil && m.takesOtherFields() && len(m.Parameters) == 0 && !m.Body.IsOptional {
		body = input // All of it is the body, so it need not be taken apart.
	} else {
		d.fields = rawjson.Sorted(input)
	}
	d.request = from.NewRequest(m.Method, url.URL{Path: d.fillPath()})
	d.fillQueryAndHeaders()
	d.request.Header["Accept"] = []string{m.accepted()}
	if m.Protocol == Connect {
		d.request.Header["Connect-Protocol-Version"] = []string{"1"}
	}
	if m.Body != nil {
		if body == nil {
			body = m.bodyIn(d.fields)
		}
		d.writeBody(body)
	}
	if len(d.faults) > 0 {
		return nil, &schema.Error{Faults: d.faults}
	}
	return d.request, nil
}

func (m *Mapping) accepted() string {
	switch {
	case m.options.Text != nil:
		return "text/html"
	case m.Accept == "" && m.Protocol == HTMLForm:
		return JSON + ", text/html;q=0.9"
	}
	return cmp.Or(m.Accept, JSON)
}

func (d *draft) refuse(field, message string) {
	d.faults = append(d.faults, schema.Fault{Path: field, Message: message})
}

// valueFor returns the value of a parameter's field, or nil if the input lacks it.
func (d *draft) valueFor(p Parameter) json.RawMessage {
	value := lookUp(d.fields, p.Field)
	if value == nil {
		value = p.Default
	}
	d.checkDelimiters(p, value)
	return value
}

func (d *draft) checkDelimiters(p Parameter, value json.RawMessage) {
	if p.splitsWrongly(value) {
		d.refuse(p.Field, fmt.Sprintf("must not have %q inside an item, since the site takes that as the end of the item", p.separator()))
	}
}

// lookUp returns the field with a name or a dotted path. The fields are in the order of their names.
func lookUp(fields rawjson.Object, path string) json.RawMessage {
	if i, found := slices.BinarySearchFunc(fields, path, func(m rawjson.Member, name string) int { return strings.Compare(m.Name, name) }); found {
		return fields[i].Value
	}
	if outer, inner, isNested := strings.Cut(path, "."); isNested {
		return lookUp(rawjson.Sorted(lookUp(fields, outer)), inner)
	}
	return nil
}

// fillPath puts fields into the path. It refuses values that would lead a router to another route.
//
// The path is left for package url to escape. Where it is escaped in any other way, chi and
// echo give their handlers the escaped values.
func (d *draft) fillPath() string {
	var path strings.Builder
	fits := func(pieces []pathPiece) bool {
		return !slices.ContainsFunc(pieces, func(piece pathPiece) bool {
			return piece.template != nil && !piece.template.MatchString(rawjson.Text(lookUp(d.fields, piece.parameter.Field)))
		})
	}
	chosen := 0
	if len(d.paths) > 1 {
		chosen = max(slices.IndexFunc(d.paths, fits), 0)
	}
	for _, piece := range d.paths[chosen] {
		path.WriteString(piece.text)
		p := piece.parameter
		if p == nil {
			continue
		}
		text := p.text(d.valueFor(*p))
		// A resource's whole name, such as memos/abc, stands for its last part where the path has the rest.
		if last := strings.LastIndexByte(text, '/') + 1; last > 1 && !p.Slashes && strings.HasSuffix(path.String(), "/"+text[:last]) {
			text = text[last:]
		}
		switch {
		case piece.template != nil && !piece.template.MatchString(text):
			d.refuse(p.Field, "must have the form "+p.Template)
		case strings.Contains(text, "/") && !p.Slashes:
			d.refuse(p.Field, "must not contain a slash")
		case slices.ContainsFunc(strings.Split(text, "/"), func(s string) bool { return s == "" || s == "." || s == ".." }):
			d.refuse(p.Field, `must not be empty, "." or "..", nor have such a part`)
		}
		path.WriteString(text)
	}
	for _, other := range d.shadowing {
		if other.ending.MatchString(path.String()) {
			d.refuse(other.field, fmt.Sprintf("must not be %s, which the site takes for another action", lookUp(d.fields, other.field)))
			break
		}
	}
	return path.String()
}

func (d *draft) fillQueryAndHeaders() {
	for name, values := range d.Query {
		for _, value := range values {
			d.query = append(d.query, pair{name, url.QueryEscape(value)})
		}
	}
	for _, p := range d.Parameters {
		switch p.In {
		case InQuery:
			d.addToQuery(p)
		case InHeader:
			d.addHeader(p)
		}
	}
	if !d.takesOtherFields() && !d.IgnoresOtherFields {
		for _, field := range d.otherFields(d.fields) { // those of an input that is open to any name
			d.addToQuery(Parameter{Field: field.Name, Name: field.Name, In: InQuery, Style: Brackets})
		}
	}
	slices.SortStableFunc(d.query, func(a, b pair) int { return strings.Compare(a.name, b.name) })
	written := make([]string, len(d.query))
	for i, each := range d.query {
		written[i] = url.QueryEscape(each.name) + "=" + each.text
	}
	d.request.URL.RawQuery = strings.Join(written, "&")
}

func (d *draft) addToQuery(p Parameter) {
	value := d.valueFor(p)
	pairs := d.pairs(p, value)
	// A route reads a filter that has no values as no filter, and would then act on everything.
	if d.Method == http.MethodDelete && !rawjson.IsAbsent(value) && (len(pairs) > 0 || !p.Required) {
		d.refuseEmptyFilters(p.Field, value)
	} else if isEmpty := len(pairs) == 0 || len(Words(value)) == 0 && p.Style != AsJSON; isEmpty && value != nil {
		if p.Required {
			d.refuse(p.Field, emptyFilter)
		} else if !rawjson.IsAbsent(value) && !d.IsRead() && len(pairs) == 0 {
			d.refuse(p.Field, emptyFilter+"; leave it out if that is what is meant")
		}
	}
	for _, each := range pairs {
		if each.name != p.Name && d.queryNames[each.name] { // a member of an exploded object would pose as another parameter
			d.refuse(p.Field, fmt.Sprintf("must not have a member named %q", each.name))
			return
		}
		text := url.QueryEscape(each.text)
		if kind := rawjson.Kind(value); p.Style == Delimited && !p.Explode && (kind == '[' || kind == '{') {
			text = strings.ReplaceAll(text, "%2C", ",") // Some servers split a list before they remove escapes.
		}
		d.query = append(d.query, pair{each.name, text})
	}
}

// emptyFilter does not advise leaving the field out, since a DELETE would then act on everything.
const emptyFilter = "must not be empty, since the site would take that as not given"

func (d *draft) addHeader(p Parameter) {
	value := d.valueFor(p)
	text := p.text(value)
	switch own, isSet := setBySite(d.request.Header, p.Name); {
	case rawjson.IsAbsent(value) && p.Required && !isSet:
		d.refuse(p.Field, "is required")
	case rawjson.IsAbsent(value):
	case text == "" && d.Method == http.MethodDelete:
		d.refuse(p.Field, emptyFilter)
	case isSet && own != text && !slices.Contains(replaceable, plainName(p.Name)):
		d.refuse(p.Field, "is set by the site for this person, and cannot be changed; leave it out")
	case strings.ContainsFunc(text, isControl):
		d.refuse(p.Field, "must not contain a line break or another control character")
	default:
		d.request.Header.Set(p.Name, text)
	}
}
