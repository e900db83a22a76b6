package protobuf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// An update is a request whose mask names the fields of a resource that are to change. A model that
// wrote the mask itself would wipe each field that it named and did not send.
type update struct {
	mask protoreflect.FieldDescriptor
	// resource is the message that the mask is about, and prefix is its JSON name and a dot. That is
	// empty where the fields are the request's own.
	resource protoreflect.MessageDescriptor
	prefix   string
	// identifier says which resource is meant, where no path does. It may be nil.
	identifier protoreflect.FieldDescriptor
}

func isMask(field protoreflect.FieldDescriptor) bool {
	return field.Message() != nil && field.Message().FullName() == "google.protobuf.FieldMask" && !field.IsList()
}

// updateOf returns nil if the method is not an update with a mask.
func updateOf(method protoreflect.MethodDescriptor, r *request) *update {
	isUpdate := r.rule.method == http.MethodPatch || strings.HasPrefix(string(method.Name()), "Update")
	u := &update{resource: r.message}
	var messages []protoreflect.FieldDescriptor
	for field := range fieldsOf(r.message) {
		switch name := string(field.Name()); {
		case isMask(field) && (name == "update_mask" || u.mask == nil && isUpdate && !strings.Contains(name, "read")):
			u.mask = field
		case hasFields(field) && (field == r.bodyField() || field.Message() == method.Output()):
			messages = []protoreflect.FieldDescriptor{field}
			u.resource, u.prefix = field.Message(), field.JSONName()+"."
		case hasFields(field) && u.prefix == "":
			messages = append(messages, field)
		}
	}
	if u.mask == nil {
		return nil
	}
	// A resource that the method does not return is known by its name, as the book in UpdateBook is.
	for _, field := range messages {
		if u.prefix == "" && (strings.HasSuffix(string(method.Name()), string(field.Message().Name())) || r.message.Fields().Len() == 2) {
			u.resource, u.prefix = field.Message(), field.JSONName()+"."
		}
	}
	u.identifier = identifierOf(u.resource, r.message)
	return u
}

// addMask returns the input with a mask of the fields that it has, other than those that say which resource is meant.
func (u *update) addMask(input json.RawMessage, inPath map[string][]string) (json.RawMessage, error) {
	var paths []string
	for _, member := range rawjson.Parse(u.resourceIn(input)) {
		field := u.resource.Fields().ByJSONName(member.Name)
		_, isInPath := inPath[u.prefix+member.Name]
		namesIt := len(inPath) == 0 && field == u.identifier
		if field != nil && !isInPath && !namesIt && !has(field, identifier) && field.Name() != "etag" { // an ETag guards the resource
			paths = append(paths, pathsIn(field, member.Value)...)
		}
	}
	if paths == nil { // Many services take an empty mask for all fields.
		return nil, schema.Fault{Path: strings.TrimSuffix(u.prefix, "."), Message: "has nothing to change; give at least one field a new value"}
	}
	mask, _ := json.Marshal(strings.Join(paths, ",")) // a string always encodes
	return rawjson.Parse(input).With(u.mask.JSONName(), mask).JSON(), nil
}

func (u *update) resourceIn(input json.RawMessage) json.RawMessage {
	if u.prefix == "" {
		return input
	}
	return rawjson.Parse(input).Get(strings.TrimSuffix(u.prefix, "."))
}

// ignoredIn names the fields inside a resource's messages that came back with other values than
// were sent. A service that knows no such path in a mask passes over it, and answers with success.
func (u *update) ignoredIn(input, response json.RawMessage) (paths []string) {
	sent, got := dynamicpb.NewMessage(u.resource), dynamicpb.NewMessage(u.resource)
	if readMessage(u.resourceIn(input), sent) != nil || readMessage(response, got) != nil {
		return nil
	}
	var compare func(given json.RawMessage, sent, got protoreflect.Message, prefix string)
	compare = func(given json.RawMessage, sent, got protoreflect.Message, prefix string) {
		for _, member := range rawjson.Parse(given) {
			switch field := sent.Descriptor().Fields().ByJSONName(member.Name); {
			case field == nil || has(field, inputOnly):
			case hasFields(field):
				compare(member.Value, sent.Get(field).Message(), got.Get(field).Message(), prefix+member.Name+".")
			case prefix != u.prefix && !sent.Get(field).Equal(got.Get(field)):
				paths = append(paths, prefix+member.Name)
			}
		}
	}
	compare(u.resourceIn(input), sent, got, u.prefix)
	return paths
}

// identifierOf returns the field that an annotation says is a resource's identifier, or else its id, unless the
// request has one of its own. A name with no annotation is as likely to be what the agent wants to change.
func identifierOf(resource, request protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	for field := range fieldsOf(resource) {
		if has(field, identifier) || field.Name() == "name" && option(resource, resourceOption) != nil {
			return field
		}
	}
	if resource != request && request.Fields().ByName("id") != nil {
		return nil
	}
	return resource.Fields().ByName("id")
}

// checkMaskNames fails if the input has a field that a mask in JSON has no way to name. Such a mask has each
// name in camel case, which cannot be turned back into one with a capital, or with a digit after an underscore.
func (u *update) checkMaskNames(input *shape.Shape) error {
	var unnamed []string
	var check func(message protoreflect.MessageDescriptor, s *shape.Shape, prefix string)
	check = func(message protoreflect.MessageDescriptor, s *shape.Shape, prefix string) {
		for field := range fieldsOf(message) {
			offered := s.Field(field.JSONName())
			switch name := string(field.Name()); {
			case offered == nil || field == u.identifier:
			case strings.Contains(camelCase(field.Name()), "_") || name != strings.ToLower(name):
				unnamed = append(unnamed, strconv.Quote(prefix+field.JSONName()))
			case hasFields(field):
				inner, _ := offered.NonNull() // and not through $ref, which may lead back here
				check(field.Message(), inner, prefix+field.JSONName()+".")
			}
		}
	}
	resource := input
	if u.prefix != "" {
		resource = cmp.Or(input.Field(strings.TrimSuffix(u.prefix, ".")), &shape.Shape{}).Resolve()
	}
	if check(u.resource, resource, u.prefix); unnamed != nil {
		return fmt.Errorf("protojson has no way to write these fields' names in an update mask; leave them out with webmcp.ForInput(schema.Omit(%s))", strings.Join(unnamed, ", "))
	}
	return nil
}

// pathsIn returns the paths of what a value of a field sets. A message that is given whole goes by its
// own name, since many services know no path below that.
func pathsIn(field protoreflect.FieldDescriptor, value json.RawMessage) []string {
	name := camelCase(field.Name())
	if !hasFields(field) || rawjson.IsAbsent(value) {
		return []string{name}
	}
	var paths []string
	isWhole := true
	members := rawjson.Parse(value)
	for inner := range fieldsOf(field.Message()) {
		given := members.Get(inner.JSONName())
		if given == nil {
			isWhole = isWhole && has(inner, outputOnly)
			continue
		}
		within := pathsIn(inner, given)
		isWhole = isWhole && len(within) == 1 && !strings.Contains(within[0], ".")
		for _, path := range within {
			paths = append(paths, name+"."+path)
		}
	}
	if isWhole {
		return []string{name}
	}
	return paths
}

var wordInName = regexp.MustCompile(`_[a-z]`)

// camelCase spells a field as a mask's JSON does, whatever JSON name the field has been given. An
// underscore before a digit stays, since nothing else could stand for it.
func camelCase(name protoreflect.Name) string {
	return wordInName.ReplaceAllStringFunc(string(name), func(start string) string { return strings.ToUpper(start[1:]) })
}
