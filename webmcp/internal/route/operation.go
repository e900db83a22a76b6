package route

import "encoding/json"

// An Operation is a route that a document describes, in place of Go types.
type Operation struct {
	Mapping *Mapping
	// Check, if it is not nil, holds an input that has passed its schema to the rules that the schema leaves out.
	Check func(input json.RawMessage) error
	// Result returns the JSON of the tool's result.
	Result func(*Response) (json.RawMessage, error)
	// Secrets are the names of secret fields that the schemas do not mark.
	Secrets []string
	// AnswersWithPage reports that the document describes a success as HTML.
	AnswersWithPage bool
	// OnlyRedirects reports that a redirect is the one success that the document knows of.
	OnlyRedirects bool
}
