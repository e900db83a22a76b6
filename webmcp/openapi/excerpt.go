package openapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// excerptPath is where an excerpt has its operation. The real path may be the target of a $ref.
const excerptPath = "/webmcp-excerpt"

// collectionFormat carries Swagger's keyword of that name through the conversion to
// OpenAPI 3, which has no equal for some of its values.
const collectionFormat = "x-webmcp-collection-format"

// parse has the parser read one operation, with all that it refers to.
func (d *document) parse(at location) (_ *operation, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the parser panics on some malformed documents, as with null for a schema
			err = fmt.Errorf("it is malformed: %v", cause)
		}
	}()
	excerpt, err := d.excerpt(at)
	if err != nil {
		return nil, err
	}
	parsed, err := d.load(excerpt)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", err)
	}
	op := &operation{Operation: parsed.Paths.Value(excerptPath).Post, location: at, document: d}
	op.basePath = d.root.text("basePath")
	if op.Servers != nil && len(*op.Servers) > 0 {
		op.basePath, err = pathOf((*op.Servers)[0])
	}
	return op, err
}

func (d *document) load(excerpt object) (*openapi3.T, error) {
	text, err := json.Marshal(excerpt)
	if err != nil {
		return nil, err
	}
	if !d.isSwagger {
		return openapi3.NewLoader().LoadFromData(text)
	}
	// The conversion misses the references in the properties of a map's values.
	text = bytes.ReplaceAll(text, []byte(`"$ref":"#/definitions/`), []byte(`"$ref":"#/components/schemas/`))
	var swagger openapi2.T
	if err := json.Unmarshal(text, &swagger); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&swagger)
}

// pathOf returns the path of a server's URL, with the default of each variable.
func pathOf(server *openapi3.Server) (string, error) {
	address := server.URL
	for name, variable := range server.Variables {
		address = strings.ReplaceAll(address, "{"+name+"}", variable.Default)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "", fmt.Errorf("the URL of its first server cannot be read: %w", err)
	}
	return strings.TrimPrefix(parsed.EscapedPath(), "."), nil
}

// excerpt returns a document that has one operation, with what it inherits and refers to.
// It shares values with the whole document, and changes none of them.
func (d *document) excerpt(at location) (object, error) {
	whole, item := d.operationAt(at), d.pathItem(at.path)
	op := object{"parameters": d.parametersOf(item, whole), "responses": d.successesOf(whole)}
	for _, name := range []string{"operationId", "summary", "description", "requestBody", "servers", "consumes", "produces"} {
		for _, outer := range []object{d.root, item, whole} {
			if value, isSet := outer[name]; isSet {
				op[name] = value
			}
		}
	}
	excerpt := object{"info": object{"title": "", "version": ""}, "paths": map[string]any{excerptPath: object{"post": op}}}
	if d.isSwagger {
		excerpt["swagger"] = "2.0"
		normalizeConsumes(op)
	} else {
		excerpt["openapi"] = d.root["openapi"]
	}
	return excerpt, d.copyReferenced(map[string]any(op), excerpt, false)
}

// parametersOf returns an operation's parameters, and those of its path that it does not replace.
func (d *document) parametersOf(item, op object) []any {
	parameters := []any{}
	for _, listed := range slices.Concat(item.list("parameters"), op.list("parameters")) {
		parameter := object{}
		maps.Copy(parameter, d.follow(asObject(listed)))
		if d.isSwagger && parameter.text("type") == "array" {
			parameter[collectionFormat] = parameter.text("collectionFormat")
		}
		parameters = slices.DeleteFunc(parameters, func(earlier any) bool {
			other := asObject(earlier)
			return parameter["$ref"] == nil && other.text("name") == parameter.text("name") && other.text("in") == parameter.text("in")
		})
		parameters = append(parameters, map[string]any(parameter))
	}
	return parameters
}

// successesOf returns the responses of an operation that may describe a result.
func (d *document) successesOf(op object) map[string]any {
	responses := map[string]any{}
	for status, response := range op.object("responses") {
		if strings.HasPrefix(status, "2") || strings.HasPrefix(status, "3") {
			responses[status] = response
			if d.isSwagger { // the conversion takes a shared response for JSON, whatever the operation produces
				responses[status] = map[string]any(d.follow(asObject(response)))
			}
		}
	}
	return responses
}

// normalizeConsumes makes the media type of a Swagger operation with form fields a form's.
// Documents often say application/json once, for all of their operations.
func normalizeConsumes(op object) {
	hasFields, hasFile := false, false
	for _, listed := range op.list("parameters") {
		parameter := asObject(listed)
		hasFields = hasFields || parameter["in"] == "formData"
		hasFile = hasFile || parameter["type"] == "file" || parameter.object("items")["type"] == "file"
	}
	takesOnlyMultipart := slices.Contains(op.list("consumes"), any(route.Multipart)) && !slices.Contains(op.list("consumes"), any(route.Form))
	switch {
	case hasFile || hasFields && takesOnlyMultipart:
		op["consumes"] = []any{route.Multipart}
	case hasFields:
		op["consumes"] = []any{route.Form}
	}
}

// valueKeywords hold data and not descriptions, so a "$ref" within one need not lead anywhere.
var valueKeywords = []string{"example", "examples", "default", "enum", "const"}

// copyReferenced adds to an excerpt each part of the document that value refers to, directly or not.
func (d *document) copyReferenced(value any, excerpt object, mayBeData bool) error {
	if items, isList := value.([]any); isList {
		for _, item := range items {
			if err := d.copyReferenced(item, excerpt, mayBeData); err != nil {
				return err
			}
		}
	}
	members := asObject(value)
	for name, member := range members {
		if err := d.copyReferenced(member, excerpt, mayBeData || slices.Contains(valueKeywords, name) || strings.HasPrefix(name, "x-")); err != nil {
			return err
		}
	}
	ref := members.text("$ref")
	tokens := tokensOf(ref)
	switch {
	case tokens != nil && d.at(tokens) != nil:
		return d.copyReferenced(d.copyPart(tokens, excerpt), excerpt, false)
	case ref == "" || mayBeData:
		return nil
	case strings.HasPrefix(ref, "#"):
		return fmt.Errorf("it refers to %q, which the document does not have", ref)
	}
	return fmt.Errorf("it refers to %q, and nothing outside the document is ever loaded; bundle the files into one", ref)
}

// copyPart copies the component, definition or path that holds what tokens point to. It returns
// that part, or nil if the excerpt already had it.
func (d *document) copyPart(tokens []string, excerpt object) any {
	depth := 2
	if tokens[0] == "components" {
		depth = 3
	}
	if len(tokens) < depth {
		return nil
	}
	parent := excerpt
	for _, token := range tokens[:depth-1] {
		if parent.object(token) == nil {
			parent[token] = map[string]any{}
		}
		parent = parent.object(token)
	}
	if parent[tokens[depth-1]] != nil {
		return nil
	}
	part := withSubtypes(d.at(tokens[:depth]), tokens[depth-1])
	parent[tokens[depth-1]] = part
	return part
}

// mappedSubtypes marks a schema whose oneOf was made from its discriminator's mapping.
const mappedSubtypes = "x-webmcp-mapped-subtypes"

// withSubtypes gives a base type that has no choice of its own one among the schemas that its discriminator names.
func withSubtypes(part any, name string) any {
	base := asObject(part)
	mapping := base.object("discriminator").object("mapping")
	if len(mapping) == 0 || base["oneOf"] != nil || base["anyOf"] != nil {
		return part
	}
	var branches []any
	listed := map[string]bool{}
	for _, value := range slices.Sorted(maps.Keys(mapping)) {
		ref := mapping.text(value)
		if !strings.Contains(ref, "/") {
			ref = "#/components/schemas/" + ref
		}
		if path.Base(ref) == name { // the base itself, with nothing more
			tag := map[string]any{base.object("discriminator").text("propertyName"): map[string]any{"enum": []any{value}}}
			branches = append(branches, map[string]any{"properties": tag})
		} else if !listed[ref] {
			branches, listed[ref] = append(branches, map[string]any{"$ref": ref}), true
		}
	}
	extended := maps.Clone(base)
	extended["oneOf"], extended[mappedSubtypes] = branches, true
	return map[string]any(extended)
}
