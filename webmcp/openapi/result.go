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

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A result says how the replies of an operation become its tool's results.
type result struct {
	schema *shape.Shape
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
func (op *operation) result(request *shape.Shape) (*result, error) {
	out, converter := &result{}, newConverter(false)
	converter.assumesNulls = op.document.isSwagger
	var choices []*shape.Shape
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
		if isAnyFile(mediaType, content) {
			mediaType, kind = "*/*", fileContent
		}
		if out.mediaType == "" && mediaType != "" {
			out.mediaType, out.kind = mediaType, kind
		}
		switch {
		case op.method == http.MethodHead || status == "204" || status == "205":
			choices, out.mayBeEmpty = append(choices, shape.Of("null")), true
		case mediaType == "" || kind != out.kind || kind == jsonContent && described == nil:
			out.isUndescribed = true // many documents leave out a body that is really there
		case kind == streamContent:
			return nil, errors.New("it answers with a stream of events, and a tool has one result")
		case kind == jsonContent && holdsLines(mediaType, described):
			choices, out.isLines = append(choices, shape.List(converter.convert(described))), true
		case kind == jsonContent:
			choices = append(choices, converter.convert(described))
		case kind == textContent:
			choices = append(choices, shape.Of("string"))
		default:
			choices = append(choices, fileShape(""))
		}
	}
	out.onlyRedirects = hasRedirect && !hasSuccess
	out.isUndescribed = out.isUndescribed || !hasSuccess
	whole := converter.expand(converter.anyOf(choices...))
	switch {
	case out.onlyRedirects:
		whole = &shape.Shape{Description: "Where the site redirects to, or else what it answers."}
	case out.isUndescribed:
		whole = shape.Any()
	}
	out.isString, out.isList = converter.nonNull(whole).Kind() == "string", whole.Kind() == "array"
	var err error
	out.schema, err = converter.freeze(withWriteOnly(whole, request))
	return out, err
}

// withWriteOnly declares a request's writeOnly properties in its reply too, so that they are left out if the route echoes them.
func withWriteOnly(reply, request *shape.Shape) *shape.Shape {
	if request == nil || reply.Fields == nil {
		return reply
	}
	declared := *reply
	declared.Fields = slices.Clone(reply.Fields)
	for _, p := range request.Fields {
		switch i := slices.IndexFunc(reply.Fields, func(other shape.Field) bool { return other.Name == p.Name }); {
		case i >= 0:
			declared.Fields[i].Shape = withWriteOnly(reply.Fields[i].Shape, p.Shape)
		case p.Shape.Flag("writeOnly"):
			declared.AddField(p.Name, new(shape.Shape).Set("writeOnly", true), false)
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
