package protobuf

import (
	"cmp"
	"encoding/json"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// respell prepares the record that MergeFrom has read for the change that is to be merged into it.
func (r *request) respell(record, change json.RawMessage) json.RawMessage {
	if field := r.bodyField(); field != nil {
		return respellField(record, change, field)
	}
	return respellMessage(record, change, r.message)
}

// respellMessage gives a message's fields their JSON names, as a change has them. It leaves out the
// member of a oneof for which the change sets another.
func respellMessage(record, change json.RawMessage, message protoreflect.MessageDescriptor) json.RawMessage {
	if rawjson.Kind(record) != '{' || isWellKnown(message) {
		return record
	}
	var kept rawjson.Object
	changes, fields := rawjson.Parse(change), message.Fields()
	for _, member := range rawjson.Parse(record) {
		switch field := cmp.Or(fields.ByJSONName(member.Name), fields.ByTextName(member.Name)); {
		case field == nil:
			kept = append(kept, member)
		case !isDisplaced(field, changes):
			kept = append(kept, rawjson.Member{Name: field.JSONName(), Value: respellField(member.Value, changes.Get(field.JSONName()), field)})
		}
	}
	return kept.JSON()
}

func respellField(value, change json.RawMessage, field protoreflect.FieldDescriptor) json.RawMessage {
	switch {
	case field.Message() == nil || rawjson.IsAbsent(value):
		return value
	case field.IsList():
		return rawjson.MapItems(value, func(item json.RawMessage) json.RawMessage { return respellMessage(item, nil, field.Message()) })
	case field.IsMap():
		entries, changes := rawjson.Parse(value), rawjson.Index(change)
		for i, entry := range entries {
			entries[i].Value = respellField(entry.Value, changes[entry.Name], field.MapValue())
		}
		return entries.JSON()
	}
	return respellMessage(value, change, field.Message())
}

func isDisplaced(field protoreflect.FieldDescriptor, changes rawjson.Object) bool {
	oneof := field.ContainingOneof()
	for i := 0; oneof != nil && i < oneof.Fields().Len(); i++ {
		if other := oneof.Fields().Get(i); other != field && !rawjson.IsAbsent(changes.Get(other.JSONName())) {
			return true
		}
	}
	return false
}
