package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// reads returns what the document says of the reads that an update could merge its body into.
func (op *operation) reads(in *input) route.Reads {
	reads := route.Reads{RecordAt: op.recordAt}
	if op.method != http.MethodPut || in.mapping.Body == nil {
		return reads
	}
	read, out := op.readAt(op.path)
	if read == nil {
		return reads
	}
	if mapping := read.mappingFrom(in.mapping); mapping != nil {
		mapping.Accept = out.mediaType
		reads.SamePath = &route.Read{Mapping: mapping, Record: out.schema}
		given := fieldNames(out.schema)
		isGiven := func(name string) bool { return slices.Contains(given, name) }
		reads.SharesField = slices.ContainsFunc(fieldNames(cmp.Or(in.body, in.schema.Field(in.mapping.Body.Field))), isGiven)
	}
	return reads
}

// fieldNames returns the names of an object's fields, or of those of a union's members.
func fieldNames(s *shape.Shape) (names []string) {
	for _, object := range s.Alternatives(nil) {
		for _, field := range object.Fields {
			names = append(names, field.Name)
		}
	}
	return names
}

// readAt returns the GET of a path of the document and its result, or nil if there is none that gives JSON.
func (op *operation) readAt(path string) (*operation, *result) {
	at := location{http.MethodGet, path}
	if op.document.operationAt(at) == nil {
		return nil, nil
	}
	read, err := op.document.parse(at)
	if err != nil {
		return nil, nil
	}
	read.basePath = op.basePath
	out, err := read.result(nil)
	if err != nil || out.kind != jsonContent {
		return nil, nil
	}
	return read, out
}

// recordAt returns what the document says that the GET of a request's path gives, or nil.
func (op *operation) recordAt(requested string) *shape.Shape {
	base := strings.TrimRight("/"+strings.Trim(op.basePath, "/"), "/")
	for path := range op.document.root.object("paths") {
		if route.Template(base+path) == route.Template(requested) {
			if _, out := op.readAt(path); out != nil {
				return out.schema
			}
		}
	}
	return nil
}

// mappingFrom returns the operation's mapping with its parameters filled from the fields of
// another's input. It is nil if that lacks one which the operation requires.
func (op *operation) mappingFrom(other *route.Mapping) *route.Mapping {
	own, err := op.mapping()
	if err != nil {
		return nil
	}
	if _, err := op.input(own); err != nil {
		return nil
	}
	var shared []route.Parameter
	for _, p := range own.Parameters {
		switch i := slices.IndexFunc(other.Parameters, func(o route.Parameter) bool { return o.In == p.In && o.Name == p.Name }); {
		case i >= 0:
			p.Field = other.Parameters[i].Field
		case !p.Required:
			continue
		case p.Default != nil || p.In == route.InHeader:
			p.Field = "" // no field has that name, so it gets its default, or the site's own value
		default:
			return nil
		}
		shared = append(shared, p)
	}
	own.Parameters = shared
	return own
}
