package openapi

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A contentKind is how a body is read or written. The kinds are in order of preference.
type contentKind int

const (
	jsonContent contentKind = iota
	formContent
	textContent
	fileContent
	streamContent
)

var textSubtypes = []string{"xml", "yaml", "yml", "toml", "javascript", "graphql", "sql", "ndjson", "jsonl", "jwt"}

func kindOf(mediaType string, described *openapi3.SchemaRef) contentKind {
	essence := route.Essence(mediaType)
	hasSchema := described != nil && described.Value != nil
	switch {
	case essence == "text/event-stream":
		return streamContent
	case essence == route.Form || essence == route.Multipart:
		return formContent
	case strings.HasPrefix(essence, "text/"):
		return textContent
	case hasSchema && isBinary(described.Value):
		return fileContent
	case route.IsJSON(essence) || essence == "*/*" || essence == "application/*":
		return jsonContent
	case slices.ContainsFunc(textSubtypes, func(subtype string) bool { return strings.HasSuffix(essence, subtype) }):
		return textContent
	}
	return fileContent
}

func isRange(mediaType string) bool { return strings.Contains(mediaType, "*") }

// isBinary reports whether a schema describes raw bytes, in the words of OpenAPI 3.0 or of 3.1.
func isBinary(s *openapi3.Schema) bool {
	isText := strings.HasPrefix(s.ContentMediaType, "text/") || route.IsJSON(s.ContentMediaType)
	return s.Format == "binary" || s.ContentEncoding == "binary" || s.ContentMediaType != "" && s.ContentEncoding == "" && !isText
}
