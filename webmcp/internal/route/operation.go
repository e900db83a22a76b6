package route

import (
	"encoding/json"

	"github.com/gowebmcp/sdk/schema/shape"
)

// An Operation is a route that a document describes, in place of Go types.
type Operation struct {
	Mapping *Mapping
	// Input and Output are the schemas of the tool.
	Input, Output *shape.Shape
	// Prepare, if it is not nil, holds an input that has passed its schema to the rules that the schema
	// leaves out, and adds what the request needs beyond the agent's fields.
	Prepare func(input json.RawMessage) (json.RawMessage, error)
	// Check, if it is not nil, is given the input once the rules have edited it, and says why it cannot be offered.
	Check func(input *shape.Shape) error
	// Ignored, if it is not nil, names the fields of an input that a response shows the route did not take.
	Ignored func(input, response json.RawMessage) []string
	// Result returns the JSON of the tool's result.
	Result func(*Response) (json.RawMessage, error)
	// Response describes a response's own JSON, if Result does not pass that on as it is. It may be nil.
	Response *shape.Shape
	// AnswersWithPage reports that the document describes a success as HTML.
	AnswersWithPage bool
	// OnlyRedirects reports that a redirect is the one success that the document knows of.
	OnlyRedirects bool
}
