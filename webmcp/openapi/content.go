package openapi

import (
	"cmp"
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

// isAnyFile reports whether a reply is a download whose type varies: a string in a range such as application/*,
// which may also come in a type that is not text. No Accept header can make sure of getting text from it.
func isAnyFile(preferred string, content openapi3.Content) bool {
	if !isRange(preferred) {
		return false
	}
	schemaOf := func(mediaType string) *openapi3.SchemaRef {
		return cmp.Or(content[mediaType], &openapi3.MediaType{}).Schema
	}
	if described := schemaOf(preferred); described != nil && described.Value != nil && !described.Value.Type.Is("string") {
		return false
	}
	for mediaType := range content {
		if kindOf(mediaType, schemaOf(mediaType)) == fileContent {
			return true
		}
	}
	return false
}

// isBinary reports whether a schema describes raw bytes, in the words of OpenAPI 3.0 or of 3.1.
func isBinary(s *openapi3.Schema) bool {
	isText := strings.HasPrefix(s.ContentMediaType, "text/") || route.IsJSON(s.ContentMediaType)
	return s.Format == "binary" || s.ContentEncoding == "binary" || s.ContentMediaType != "" && s.ContentEncoding == "" && !isText
}
