package openapi

import (
	"net/http"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// mergeWithRead has a PUT read its record first, if the GET of its path returns what the PUT takes.
// Otherwise the route would reset each field that the agent did not name.
func (op *operation) mergeWithRead(in *input) {
	at := location{http.MethodGet, op.path}
	if op.method != http.MethodPut || in.body == nil || op.document.operationAt(at) == nil {
		return
	}
	read, err := op.document.parse(at)
	if err != nil {
		return
	}
	read.basePath = op.basePath
	out, err := read.result(nil)
	if err != nil || out.kind != jsonContent {
		return
	}
	record, _ := out.schema.NonNull()
	isReturned := func(p shape.Field) bool { return record.Field(p.Name) != nil }
	isLacking := func(p shape.Field) bool { return !isReturned(p) && !p.Shape.Flag("writeOnly") }
	if !slices.ContainsFunc(in.body.Fields, isReturned) || slices.ContainsFunc(in.body.Fields, isLacking) {
		return
	}
	if mapping := read.mappingFrom(in.mapping); mapping != nil {
		mapping.Accept = out.mediaType
		in.mapping.Merge = &route.Merge{Read: mapping, Gives: record}
	}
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
