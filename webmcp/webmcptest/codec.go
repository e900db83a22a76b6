package webmcptest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/schema/schemaimpl"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
	"github.com/gowebmcp/sdk/webmcp/internal/unset"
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
	return tool.Name, string(unset.DropZeros(schemaimpl.Input(codec).AgentShape(), in, data))
}

// toolOf returns the tool that a type declares.
func toolOf(t testing.TB, r *webmcp.Registry, input reflect.Type) inspect.Tool {
	t.Helper()
	tools := slices.DeleteFunc(inspect.Registry(r).Tools(), func(tool inspect.Tool) bool { return structOf(tool.InputType) != structOf(input) })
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
	if codec, err := schema.NewOutputWith[Out](rules...); err == nil {
		if compiled := schemaimpl.Output(codec); compiled.HandlerShape() != compiled.AgentShape() {
			return codec.Decode(compiled.Unmap(data))
		}
	}
	// Any other rule for a field has done its work in the writing, and may name nothing in the test's type.
	if codec, err := schema.NewOutputWith[Out](inspect.TypeRulesIn(rules)...); err == nil {
		return codec.Decode(data)
	}
	err = json.Unmarshal(data, &out)
	return out, err
}
