package route

import "encoding/json"

// An Operation is a route that a document describes, in place of Go types.
type Operation struct {
	Mapping *Mapping
	// Check holds an input that has passed its schema to the rules that the schema leaves out.
	Check func(input json.RawMessage) error
	// Result returns the JSON of the tool's result.
	Result func(Reply) (json.RawMessage, error)
	// ResultSecrets are the names of secret fields that the schema of a result leaves out, and a route may still send.
	ResultSecrets []string
	// OnlyRedirects reports that a redirect is the one success that the document knows of.
	OnlyRedirects bool
}

// Registrar holds package webmcp's value whose method HandleOperation adds an Operation to a
// registry. It lets package openapi call that method without its being exported. The method's
// type, which names webmcp's own, cannot be written here; see webmcp.registrar.
var Registrar any
