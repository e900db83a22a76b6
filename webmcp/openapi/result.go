package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A result says how the replies of an operation become its tool's results.
type result struct {
	schema json.RawMessage
	// mediaType is the one to ask for. It is empty if the document describes no content.
	mediaType     string
	kind          contentKind
	isUndescribed bool
	onlyRedirects bool
	// mayBeEmpty reports that a success may have no body, as with 204.
	mayBeEmpty bool
	// isString reports that the result is one string, which many routes send without its quotes.
	isString bool
	// isList reports that the result is an array and never null, though Go writes a nil slice so.
	isList bool
	// isLines reports that the reply is a stream of JSON values, which become a list.
	isLines bool
}

// result describes the operation's successful responses. The first with content decides the media type.
// The request's body may be nil.
func (op *operation) result(request *node) (*result, error) {
	out, converter := &result{}, newConverter(false)
	converter.assumesNulls = op.document.isSwagger
	var choices []*node
	hasSuccess, hasRedirect := false, false
	responses := op.Responses.Map()
	for _, status := range slices.Sorted(maps.Keys(responses)) {
		if status[0] == '3' {
			hasRedirect = hasRedirect || status != "304"
			continue
		}
		hasSuccess = true
		content := responses[status].Value.Content
		mediaType := preferred(content)
		described := cmp.Or(content[mediaType], &openapi3.MediaType{}).Schema
		kind := kindOf(mediaType, described)
		if kind == formContent {
			kind = textContent
		}
		if out.mediaType == "" && mediaType != "" {
			out.mediaType, out.kind = mediaType, kind
		}
		switch {
		case op.method == http.MethodHead || status == "204" || status == "205":
			choices, out.mayBeEmpty = append(choices, &node{Type: "null"}), true
		case mediaType == "" || kind != out.kind || kind == jsonContent && described == nil:
			out.isUndescribed = true // many documents leave out a body that is really there
		case kind == streamContent:
			return nil, errors.New("it answers with a stream of events, and a tool has one result")
		case kind == jsonContent && holdsLines(mediaType, described):
			choices, out.isLines = append(choices, &node{Type: "array", Items: converter.convert(described)}), true
		case kind == jsonContent:
			choices = append(choices, converter.convert(described))
		case kind == textContent:
			choices = append(choices, &node{Type: "string"})
		default:
			choices = append(choices, fileNode(""))
		}
	}
	out.onlyRedirects = hasRedirect && !hasSuccess
	out.isUndescribed = out.isUndescribed || !hasSuccess
	whole := converter.expand(anyOf(choices))
	switch {
	case out.onlyRedirects:
		whole = &node{Description: "Where the site redirects to, or else what it answers."}
	case out.isUndescribed:
		whole = anyValue()
		clear(converter.definitions)
	}
	whole = withWriteOnly(whole, request)
	out.isString, out.isList = whole.nonNull().Type == "string", whole.Type == "array"
	var err error
	out.schema, err = converter.document(whole)
	return out, err
}

// withWriteOnly declares a request's writeOnly properties in its reply too, so that they are left out if the route echoes them.
func withWriteOnly(reply, request *node) *node {
	if request == nil || reply.Properties == nil {
		return reply
	}
	declared := *reply
	declared.Properties = slices.Clone(reply.Properties)
	for _, p := range request.Properties {
		switch i := slices.IndexFunc(reply.Properties, func(other property) bool { return other.name == p.name }); {
		case i >= 0:
			declared.Properties[i].value = withWriteOnly(reply.Properties[i].value, p.value)
		case p.value.WriteOnly:
			declared.Properties = append(declared.Properties, property{p.name, &node{WriteOnly: true}})
		}
	}
	return &declared
}

// holdsLines reports whether a reply is many JSON values, one after another.
func holdsLines(mediaType string, described *openapi3.SchemaRef) bool {
	return route.Essence(mediaType) == "application/stream+json" || strings.HasPrefix(described.Value.Title, "Stream result of ") // as grpc-gateway names it
}

func (out *result) read(response *route.Response) (json.RawMessage, error) {
	body := response.Body
	isJSON := json.Valid(body)
	isDescribed := !out.isUndescribed
	switch {
	case response.Location != "" && out.onlyRedirects:
		return json.Marshal(response.Location)
	case out.isLines && isDescribed:
		return linesOf(body)
	case out.isList && string(bytes.TrimSpace(body)) == "null":
		return json.RawMessage("[]"), nil
	case len(body) == 0 && (out.isUndescribed || out.kind == jsonContent || out.mayBeEmpty):
		return json.RawMessage("null"), nil
	case isDescribed && out.kind == fileContent, out.isUndescribed && !utf8.Valid(body):
		return response.File().Encode()
	case isJSON && (isDescribed && out.kind == jsonContent || response.SaysJSON() && (out.isUndescribed || body[0] == '"')):
		return body, nil
	case isDescribed && out.kind == jsonContent && out.mediaType != "" && !out.isString:
		return nil, errors.New("it is not JSON, though the document says so")
	}
	text, err := response.Text()
	if err != nil {
		return nil, err
	}
	return json.Marshal(text)
}

func linesOf(body []byte) (json.RawMessage, error) {
	values := []json.RawMessage{}
	for decoder := json.NewDecoder(bytes.NewReader(body)); decoder.More(); {
		values = append(values, nil)
		if err := decoder.Decode(&values[len(values)-1]); err != nil {
			return nil, err
		}
	}
	return json.Marshal(values)
}
