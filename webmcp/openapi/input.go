package openapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// bodyField holds a body whose properties cannot stand beside the parameters.
const bodyField = "body"

// An input is the schema of a tool's input, and the mapping of its fields, as they are built.
type input struct {
	schema    *shape.Shape
	mapping   *route.Mapping
	converter *converter
	// presence is what a body whose properties stand beside the parameters asks of them together.
	presence []presence
	// body is nil unless that is an object with properties.
	body *shape.Shape
}

// input describes the operation's parameters and body, and adds them to a mapping.
func (op *operation) input(mapping *route.Mapping) (*input, error) {
	in := &input{schema: shape.Object(), mapping: mapping, converter: newConverter(true)}
	if slices.ContainsFunc(op.Parameters, func(p *openapi3.ParameterRef) bool { return p.Value.In == "querystring" }) {
		return nil, errors.New("it describes its whole query as one value; declare each part as a parameter")
	}
	for _, p := range op.parameters() {
		if err := in.addParameter(p); err != nil {
			return nil, err
		}
	}
	if op.RequestBody == nil || len(op.RequestBody.Value.Content) == 0 {
		return in, nil
	}
	return in, in.addBody(op.RequestBody.Value)
}

// parameters returns those that the agent fills in. The path's come first, in its order.
func (op *operation) parameters() []*openapi3.Parameter {
	var all []*openapi3.Parameter
	for _, name := range route.Placeholders(op.path) {
		undeclared := openapi3.NewPathParameter(name).WithSchema(openapi3.NewStringSchema())
		if !slices.ContainsFunc(all, func(p *openapi3.Parameter) bool { return p.Name == name }) {
			all = append(all, cmp.Or(op.Parameters.GetByInAndName(openapi3.ParameterInPath, name), undeclared))
		}
	}
	for _, ref := range op.Parameters {
		p := ref.Value
		isAgents := p.In == openapi3.ParameterInQuery || p.In == openapi3.ParameterInHeader && route.IsAgentHeader(p.Name)
		if isAgents && !op.document.isCredential(p.In, p.Name) {
			all = append(all, p)
		}
	}
	return all
}

func (in *input) addParameter(p *openapi3.Parameter) error {
	name, isMap := strings.CutSuffix(p.Name, "[string]") // as grpc-gateway's documents name one
	placed := route.Parameter{Field: in.freeName(p.In, name), Name: name, In: route.Location(p.In), Required: p.Required}
	placed.Slashes = p.Extensions["x-multi-segment"] == true
	described := p.Schema
	if mediaType := preferred(p.Content); mediaType != "" {
		described, placed.Style, placed.Explode = p.Content[mediaType].Schema, route.Delimited, true
		if route.IsJSON(mediaType) {
			placed.Style = route.AsJSON
		}
	} else {
		how, err := p.SerializationMethod()
		if err != nil {
			return fmt.Errorf("the parameter %q: %w", p.Name, err)
		}
		placed.Style, placed.Explode = styleOf(how, p.Extensions, placed.In)
	}
	if !slices.Contains(styles[placed.In], placed.Style) && p.Content == nil {
		return fmt.Errorf("the parameter %q has the style %q, which a %s cannot have", p.Name, placed.Style, p.In)
	}
	// A URL has no way to say null, and leaving the parameter out means the same.
	c := in.converter
	value := c.nonNull(c.convert(cmp.Or(described, openapi3.NewStringSchema().NewRef())))
	value = c.copyOf(value, value)
	isRequired := p.Required || placed.In == route.InPath
	switch pattern := value.Text("pattern"); {
	case isMap:
		placed.Style, value = route.Brackets, shape.Map(value)
	case placed.In == route.InPath && strings.Contains(strings.ReplaceAll(pattern, "[^/]", ""), "/") && strings.Contains(pattern, "[^/]"):
		// The value is a resource's name, such as memos/[^/]+.
		placed.Slashes = true
		value.Set("pattern", "^"+strings.Trim(pattern, "^$")+"$")
	case p.Required && placed.In != route.InPath && described != nil && described.Value.Default != nil:
		placed.Default, _ = json.Marshal(described.Value.Default) // it came from JSON
		isRequired = false
	case p.Required && placed.In == route.InHeader:
		isRequired = false
		c.remark(value, "Required, unless the site sets it.")
	}
	value.Description = sentences(cmp.Or(p.Description, c.notes[value].own), c.notes[value].remarks)
	in.schema.AddField(placed.Field, value, isRequired)
	in.mapping.Parameters = append(in.mapping.Parameters, placed)
	return nil
}

var styles = map[route.Location][]route.Style{
	route.InPath:   {route.Simple, route.Label, route.Matrix, route.SpaceDelimited, route.PipeDelimited, route.TabDelimited},
	route.InHeader: {route.Simple, route.SpaceDelimited, route.PipeDelimited, route.TabDelimited},
	route.InQuery:  {route.Delimited, route.SpaceDelimited, route.PipeDelimited, route.TabDelimited, route.Brackets},
}

// styleOf returns how a value is written, by OpenAPI's keywords or else by Swagger's.
func styleOf(how *openapi3.SerializationMethod, extensions map[string]any, place route.Location) (style route.Style, explode bool) {
	switch format, isSwaggerList := extensions[collectionFormat]; {
	case !isSwaggerList:
		return route.Style(how.Style), how.Explode
	case format == "ssv":
		return route.SpaceDelimited, false
	case format == "pipes":
		return route.PipeDelimited, false
	case format == "tsv":
		return route.TabDelimited, false
	case place != route.InQuery:
		return route.Simple, false
	default:
		return route.Delimited, format == "multi"
	}
}

// freeName returns name, or if the input has such a field already, one like query_name.
func (in *input) freeName(place, name string) string {
	for in.schema.Field(name) != nil {
		name = place + "_" + name
	}
	return name
}

func (in *input) addBody(body *openapi3.RequestBody) error {
	mediaType := preferred(body.Content)
	content := cmp.Or(body.Content[mediaType], &openapi3.MediaType{})
	mapped := &route.Body{MediaType: mediaType, Members: map[string]route.Member{}}
	in.mapping.Body = mapped

	var value *shape.Shape
	c := in.converter
	switch kind := kindOf(mediaType, content.Schema); kind {
	case jsonContent:
		value = c.convert(content.Schema)
		if !route.IsJSON(mediaType) || isRange(mediaType) {
			mapped.MediaType = route.JSON
		}
	case formContent:
		mapped.MediaType = route.Essence(mediaType)
		c.allowFiles(mapped.MediaType == route.Multipart)
		value = c.expand(c.nonNull(c.convert(content.Schema)))
		if value.Role == shape.File || value.Kind() != "object" && value.AnyOf == nil {
			return fmt.Errorf("its body is %s, and the document does not name the parts; give its schema properties", mapped.MediaType)
		}
		if mapped.MediaType == route.Multipart {
			value = c.withUntypedFiles(value)
		}
		mapped.Members = membersOf(value, content)
	case textContent:
		value = c.nonNull(c.convert(cmp.Or(content.Schema, openapi3.NewStringSchema().NewRef())))
		if value.Kind() == "object" || value.Kind() == "array" || value.AnyOf != nil || value.Ref != nil {
			return fmt.Errorf("its body is %s, which cannot be written from a schema; let it take JSON or a form too", mediaType)
		}
		if isRange(mediaType) {
			mapped.MediaType = "text/plain"
		}
	default:
		value = fileShape("")
	}

	whole := c.expand(c.nonNull(value))
	if whole.Fields != nil && whole.Role != shape.File {
		in.body = whole
	}
	// Documents often fail to mark a body as required, and an update with none would mean nothing.
	isRequired := body.Required || in.mapping.Method == http.MethodPut || in.mapping.Method == http.MethodPatch
	clashes := slices.ContainsFunc(whole.Fields, func(p shape.Field) bool { return in.schema.Field(p.Name) != nil })
	if whole.Fields == nil || whole.Role == shape.File || clashes {
		mapped.Field = in.freeName("request", bodyField)
		described := *value
		described.Description = cmp.Or(described.Description, body.Description)
		in.schema.AddField(mapped.Field, &described, body.Required || isRequired && whole.Role != shape.File)
		return nil
	}
	var names []string
	for _, p := range whole.Fields {
		in.schema.AddField(p.Name, p.Shape, isRequired && slices.Contains(whole.Required, p.Name))
		names = append(names, p.Name)
	}
	in.schema.Hidden = whole.Hidden
	in.schema.AdditionalProperties, in.schema.Patterns, in.presence = whole.AdditionalProperties, whole.Patterns, c.notes[whole].presence
	if !isRequired && len(whole.Required) > 0 {
		mapped.IsOptional = true
		in.presence = append(slices.Clip(in.presence), presence{sets: [][]string{whole.Required}, onlyWith: names})
	}
	if whole.Keyword("minProperties") != nil && whole.AdditionalProperties != nil && whole.AdditionalProperties.Never && len(whole.Required) == 0 {
		var each [][]string
		for _, p := range whole.Fields {
			each = append(each, []string{p.Name})
		}
		in.presence = append(slices.Clip(in.presence), presence{sets: each})
	}
	return nil
}

// withUntypedFiles takes each part that has no type for a file, which is how OpenAPI 3.1 describes one.
func (c *converter) withUntypedFiles(form *shape.Shape) *shape.Shape {
	typed := c.copyOf(form, form)
	typed.Fields = slices.Clone(form.Fields)
	for i, p := range form.Fields {
		if p.Shape.IsUntyped() {
			typed.Fields[i].Shape = fileShape(c.notes[p.Shape].own)
		} else if p.Shape.Items != nil && p.Shape.Items.IsUntyped() {
			list := *p.Shape
			list.Items, typed.Fields[i].Shape = fileShape(""), &list
		}
	}
	return typed
}

// membersOf says how each property of a form is written.
func membersOf(form *shape.Shape, content *openapi3.MediaType) map[string]route.Member {
	members := map[string]route.Member{}
	for _, p := range form.Fields {
		encoding := cmp.Or(content.Encoding[p.Name], &openapi3.Encoding{})
		placed := route.Parameter{Name: p.Name}
		var extensions map[string]any
		if described := content.Schema.Value.Properties[p.Name]; described != nil {
			extensions = described.Value.Extensions
		}
		placed.Style, placed.Explode = styleOf(encoding.SerializationMethod(), extensions, route.InQuery)
		isObject := p.Shape.Resolve().Kind() == "object"
		if encoding.Style == "" && encoding.Explode == nil && (isObject || route.IsJSON(encoding.ContentType)) {
			placed.Style = route.AsJSON
		}
		member := route.Member{Parameter: placed}
		if !strings.ContainsAny(encoding.ContentType, ",*") { // otherwise a file's own type says which
			member.MediaType = encoding.ContentType
		}
		members[p.Name] = member
	}
	return members
}

// preferred returns the media type of some content that suits a tool best, or "" if there is none.
func preferred(content openapi3.Content) string {
	if len(content) == 0 {
		return ""
	}
	rank := func(mediaType string) int {
		essence, rank := route.Essence(mediaType), 2*int(kindOf(mediaType, cmp.Or(content[mediaType], &openapi3.MediaType{}).Schema))
		if essence == route.JSON || essence == route.Form || essence == "text/plain" {
			return rank
		}
		return rank + 1
	}
	return slices.MinFunc(slices.Sorted(maps.Keys(content)), func(a, b string) int { return rank(a) - rank(b) })
}
