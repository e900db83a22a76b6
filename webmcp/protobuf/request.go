package protobuf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A request says how a method's input becomes an HTTP request, and what that asks of the input.
type request struct {
	method  protoreflect.MethodDescriptor
	message protoreflect.MessageDescriptor
	rule    httpRule
	mapping *route.Mapping
	// inPath has the templates of each field that the path names, by its dotted JSON name.
	inPath map[string][]string
	// update is nil unless the method has an update mask.
	update *update
}

func newRequest(method protoreflect.MethodDescriptor) (*request, error) {
	r := &request{method: method, message: method.Input(), rule: ruleOf(method), inPath: map[string][]string{}}
	if r.rule.path == "" {
		r.rule = httpRule{method: http.MethodPost, path: fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name()), body: "*"}
	}
	path, err := r.withJSONNames(r.rule.path)
	if err != nil {
		return nil, err
	}
	r.mapping = &route.Mapping{Method: r.rule.method, Path: path, Parameters: route.PathParameters(path), Protocol: route.GRPCGateway}
	for _, p := range r.mapping.Parameters {
		r.inPath[p.Field] = []string{p.Template}
	}
	if err := r.addBindings(); err != nil {
		return nil, err
	}
	r.mapping.Avoid(path, pathsBeside(method, r.rule.method))
	switch field := r.bodyField(); {
	case field != nil:
		r.mapping.Body = &route.Body{MediaType: route.JSON, Field: field.JSONName()}
	case r.rule.body == "*":
		r.mapping.Body = &route.Body{MediaType: route.JSON}
	case r.rule.body != "":
		return nil, fmt.Errorf("its rule has the body %q, which is not a field", r.rule.body)
	}
	if r.mapping.Body != nil {
		r.mapping.Body.Respell = r.respell
	}
	r.update = updateOf(method, r)
	r.mapping.HasMask = r.update != nil
	return r, r.placeInQuery()
}

// addBindings lets a name fit any of the rule's additional bindings that give its field another template.
func (r *request) addBindings() error {
	for _, binding := range r.rule.others {
		path, err := r.withJSONNames(binding.path)
		if err != nil {
			continue // it is of no use, and the first binding does not need it
		}
		parameters := route.PathParameters(path)
		isOwn := func(p route.Parameter) bool { return r.inPath[p.Field] != nil }
		isNew := func(p route.Parameter) bool { return isOwn(p) && !slices.Contains(r.inPath[p.Field], p.Template) }
		hasSameFields := len(parameters) == len(r.inPath) && !slices.ContainsFunc(parameters, func(p route.Parameter) bool { return !isOwn(p) })
		switch {
		case !slices.ContainsFunc(parameters, isNew):
		case binding.method != r.rule.method || binding.body != r.rule.body || !hasSameFields:
			return fmt.Errorf("its additional binding %s %s takes other names, with another method, body or fields; offer each binding with webmcp.HandleRoute", binding.method, binding.path)
		default:
			r.mapping.OtherPaths = append(r.mapping.OtherPaths, path)
			r.mapping.Avoid(path, pathsBeside(r.method, binding.method))
			for _, p := range parameters {
				if isNew(p) {
					r.inPath[p.Field] = append(r.inPath[p.Field], p.Template)
				}
			}
		}
	}
	return nil
}

func (r *request) bodyField() protoreflect.FieldDescriptor {
	return r.message.Fields().ByName(protoreflect.Name(r.rule.body))
}

var variable = regexp.MustCompile(`\{([\w.]+)([^{}]*)\}`)

// withJSONNames respells the fields that a path template names.
func (r *request) withJSONNames(template string) (path string, err error) {
	if strings.Contains(variable.ReplaceAllString(template, ""), "*") {
		return "", fmt.Errorf("its path %s has a wildcard that no field fills", template)
	}
	path = variable.ReplaceAllStringFunc(template, func(whole string) string {
		parts := variable.FindStringSubmatch(whole)
		names, message := strings.Split(parts[1], "."), r.message
		for i, name := range names {
			if message == nil || message.Fields().ByName(protoreflect.Name(name)) == nil {
				err = fmt.Errorf("its path %s names %q, which is not a field", template, parts[1])
				break
			}
			field := message.Fields().ByName(protoreflect.Name(name))
			names[i], message = field.JSONName(), field.Message()
		}
		if parts[2] == "=*" { // which is the default
			parts[2] = ""
		}
		return "{" + strings.Join(names, ".") + parts[2] + "}"
	})
	return path, err
}

// pathsBeside returns the paths that the methods in a method's package have for an HTTP method.
func pathsBeside(method protoreflect.MethodDescriptor, httpMethod string) (paths []string) {
	protoregistry.GlobalFiles.RangeFilesByPackage(method.ParentFile().Package(), func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				rule := ruleOf(methods.Get(j))
				for _, binding := range append(rule.others, rule) {
					if binding.method == httpMethod {
						paths = append(paths, binding.path)
					}
				}
			}
		}
		return true
	})
	return paths
}

// placeInQuery adds a parameter for each field that neither the path nor the body takes, as grpc-gateway reads it.
func (r *request) placeInQuery() error {
	for field := range fieldsOf(r.message) {
		p := route.Parameter{Field: field.JSONName(), Name: field.JSONName(), In: route.InQuery, Style: route.Dotted, Required: has(field, required)}
		switch {
		case !r.isInQuery(field):
			continue
		case !fitsQuery(field) && p.Required:
			return fmt.Errorf("it requires %s, a list of messages, which a query has no form for", field.Name())
		case r.update != nil && field == r.update.mask:
			p.Style, p.Required = route.FieldMask, false
		case isMask(field):
			p.Style = route.FieldMask
		case field.IsMap():
			p.Style = route.Brackets
		}
		r.mapping.Parameters = append(r.mapping.Parameters, p)
	}
	return nil
}

func (r *request) isInQuery(field protoreflect.FieldDescriptor) bool {
	_, isInPath := r.inPath[field.JSONName()]
	return r.rule.body != "*" && field != r.bodyField() && !isInPath
}

func fitsQuery(field protoreflect.FieldDescriptor) bool {
	return !field.IsList() || field.Message() == nil || isWellKnown(field.Message())
}

// schema describes the input.
func (r *request) schema() *shape.Shape {
	d := newDescriber(true)
	d.followsAnnotations = true
	return r.describeAt(d, r.message, "")
}

// describeAt describes a message that has a place of its own in the request: the request itself, its
// resource, or one that the path reaches into. The prefix is its dotted JSON name and a dot.
func (r *request) describeAt(d describer, message protoreflect.MessageDescriptor, prefix string) *shape.Shape {
	isPatch := r.update != nil && strings.HasPrefix(prefix, r.update.prefix)
	isNew := r.update == nil && r.rule.method == http.MethodPost && r.bodyField() != nil && prefix == r.bodyField().JSONName()+"."
	return d.objectOf(message, func(field protoreflect.FieldDescriptor) (_ *shape.Shape, isRequired bool) {
		at := prefix + field.JSONName()
		templates, isInPath := r.inPath[at]
		leadsToPath := slices.ContainsFunc(r.mapping.Parameters, func(p route.Parameter) bool { return p.In == route.InPath && strings.HasPrefix(p.Field, at+".") })
		isIdentifier := isPatch && has(field, identifier) && prefix == r.update.prefix
		switch {
		case isInPath && !slices.Contains(templates, ""):
			return d.field(field).Set("pattern", route.TemplatePattern(templates...)), true
		case isInPath || isIdentifier:
			return d.field(field), true
		case r.update != nil && field == r.update.mask, has(field, outputOnly) && !leadsToPath,
			isPatch && has(field, immutable), isNew && has(field, identifier),
			prefix == "" && r.isInQuery(field) && !fitsQuery(field):
			return nil, false
		}
		isResource := r.update != nil && at+"." == r.update.prefix
		described := d.field(field)
		if hasFields(field) && (leadsToPath || isResource || field == r.bodyField() || isPatch && !isRecursive(field.Message())) {
			own := r.describeAt(d, field.Message(), at+".")
			own.Description = described.Description
			described = own
		}
		if isPatch && field.HasPresence() && !leadsToPath && !described.IsUntyped() { // null clears it
			described = described.OrNull()
		}
		return described, leadsToPath || isResource || !isPatch && isRequiredField(field)
	})
}

// prepare checks an input, and gives it its update mask.
func (r *request) prepare(input json.RawMessage) (json.RawMessage, error) {
	if err := checkMessage(withoutNulls(input), r.message); err != nil || r.update == nil {
		return input, err
	}
	return r.update.addMask(input, r.inPath)
}

// withoutNulls leaves out the members that are null. In a merged map that removes an entry, which protojson knows nothing of.
func withoutNulls(value json.RawMessage) json.RawMessage {
	if rawjson.Kind(value) != '{' || !bytes.Contains(value, []byte("null")) {
		return value
	}
	var kept rawjson.Object
	for name, member := range rawjson.Members(value) {
		if !rawjson.IsAbsent(member) {
			kept = append(kept, rawjson.Member{Name: string(name), Value: withoutNulls(member)})
		}
	}
	return kept.JSON()
}
