package webmcptest

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// encode returns the name of the tool that in declares, and in as an agent would send it.
func encode[In any](t testing.TB, r *webmcp.Registry, in In) (name, input string) {
	t.Helper()
	tool := toolOf(t, r, reflect.TypeOf(in))
	codec, err := schema.NewInputWith[In](schema.Options{}, tool.InputRules...)
	if err != nil {
		t.Fatal(err)
	}
	data, err := codec.Encode(in)
	if err != nil {
		t.Fatalf("%v; or write the input by hand, with CallJSON", err)
	}
	return tool.Name, string(withoutUnset(codec.Shape(), reflect.ValueOf(in), data))
}

// toolOf returns the tool that a type declares.
func toolOf(t testing.TB, r *webmcp.Registry, input reflect.Type) inspect.Tool {
	t.Helper()
	tools := slices.DeleteFunc(r.Inspect(), func(tool inspect.Tool) bool { return structOf(tool.InputType) != structOf(input) })
	if len(tools) > 1 { // Of those that share the type, it is the one that its tag names.
		field, _ := structOf(input).FieldByName("Tool")
		tools = slices.DeleteFunc(tools, func(tool inspect.Tool) bool { return tool.Name != field.Tag.Get("name") })
	}
	if len(tools) != 1 || input == nil {
		t.Fatalf("%v is not the input of one tool of the registry; add the tool, or name it with CallJSON", input)
	}
	return tools[0]
}

func structOf(t reflect.Type) reflect.Type {
	if t != nil && t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// withoutUnset drops each optional field whose Go value is zero, at any depth, so that the
// handler gets its default, or a Nullable that is not present. The data is the JSON of v.
func withoutUnset(s *shape.Shape, v reflect.Value, data json.RawMessage) json.RawMessage {
	s, _ = s.NonNull()
	for s.Ref != nil {
		s = s.Ref
	}
	if v.Kind() == reflect.Struct && v.Type().PkgPath() == reflect.TypeFor[schema.Fault]().PkgPath() {
		v = v.FieldByName("Value") // of a Nullable
	}
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	var items []json.RawMessage
	var members map[string]json.RawMessage
	switch kind := v.Kind(); {
	case (kind == reflect.Slice || kind == reflect.Array) && s.Items != nil && json.Unmarshal(data, &items) == nil && len(items) == v.Len():
		for i := range items {
			items[i] = withoutUnset(s.Items, v.Index(i), items[i])
		}
		data, _ = json.Marshal(items) // they came from JSON
	case kind == reflect.Struct && json.Unmarshal(data, &members) == nil && members != nil:
		dropUnsetFields(branchOf(s, members), v, members)
		data, _ = json.Marshal(members)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String && s.Others != nil && json.Unmarshal(data, &members) == nil:
		for key, value := range v.Seq2() {
			if member, written := members[key.String()]; written {
				members[key.String()] = withoutUnset(s.Others, value, member)
			}
		}
		data, _ = json.Marshal(members)
	}
	return data
}

// branchOf returns the member of a union whose tag the object has, or else s.
func branchOf(s *shape.Shape, members map[string]json.RawMessage) *shape.Shape {
	var name string
	_ = json.Unmarshal(members[s.Tag], &name) // there may be no tag
	return cmp.Or(s.Member(name), s)
}

func dropUnsetFields(s *shape.Shape, v reflect.Value, members map[string]json.RawMessage) {
	visible := reflect.VisibleFields(v.Type())
	for _, field := range s.Fields {
		i := slices.IndexFunc(visible, func(f reflect.StructField) bool { return f.Name == field.Go.Name && f.Type == field.Go.Type })
		member, written := members[field.Name]
		if i < 0 || !written {
			continue
		}
		switch value, err := v.FieldByIndexErr(visible[i].Index); {
		case err != nil:
		case value.IsZero() && !slices.Contains(s.Required, field.Name):
			delete(members, field.Name)
		default:
			members[field.Name] = withoutUnset(field.Shape, value, member)
		}
	}
}

// resultRules holds the rules that wrote each result of [CallJSON]. [Data] has no registry at
// hand, and needs them to read a union or a converted type.
var resultRules sync.Map

// A resultKey finds a result by its text, within one test and its subtests.
type resultKey struct{ test, data string }

func keyOf(t testing.TB, data json.RawMessage) resultKey {
	test, _, _ := strings.Cut(t.Name(), "/")
	return resultKey{test, string(data)}
}

func rememberRules(t testing.TB, rules []schema.Rule, data json.RawMessage) {
	if key := keyOf(t, data); len(rules) > 0 {
		resultRules.Store(key, rules)
		t.Cleanup(func() { resultRules.Delete(key) })
	}
}

// decode reads data by the rules that wrote it. A test may also read a part of a result into a
// type of its own, which is done as encoding/json does it.
func decode[Out any](t testing.TB, data json.RawMessage) (out Out, err error) {
	stored, _ := resultRules.Load(keyOf(t, data))
	rules, _ := stored.([]schema.Rule)
	if codec, err := schema.NewOutputWith[Out](rules...); err == nil && codec.HandlerShape() != codec.Shape() {
		return codec.Decode(codec.Unmap(data))
	}
	// Any other rule for a field has done its work in the writing, and may name nothing in the test's type.
	if codec, err := schema.NewOutputWith[Out](inspect.TypeRulesIn(rules)...); err == nil {
		return codec.Decode(data)
	}
	err = json.Unmarshal(data, &out)
	return out, err
}
