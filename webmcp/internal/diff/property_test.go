package diff

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gowebmcp/sdk/schema"
)

var pairs = flag.Int("pairs", 200, "how many pairs of schemas the property test makes")

type object = map[string]any

// A maker draws schemas and values from so small a world that values often fit, and often only just.
type maker struct{ *rand.Rand }

func (m maker) pick(choices ...any) any { return choices[m.IntN(len(choices))] }

func (m maker) name() string { return m.pick("a", "b", "c").(string) }

func (m maker) value(depth int) any {
	switch choice := m.IntN(5); {
	case depth > 0 && choice == 0:
		items := []any{}
		for range m.IntN(4) {
			items = append(items, m.value(depth-1))
		}
		return items
	case depth > 0 && choice == 1:
		members := object{}
		for range m.IntN(4) {
			members[m.name()] = m.value(depth - 1)
		}
		return members
	}
	return m.pick(nil, true, false, -1, 0, 0.5, 1, 1.5, 2, 3, 4, "", "a", "b", "ab", "abc", "2026-01-02")
}

// addRule sets one keyword.
func (m maker) addRule(s object, depth int) {
	kind := func() any { return m.pick("null", "boolean", "integer", "number", "string", "array", "object") }
	rules := []func(){
		func() { s["type"] = kind() },
		func() { s["type"] = slices.Compact([]any{kind(), kind()}) },
		func() { s["enum"] = slices.Compact([]any{m.value(0), m.value(0)}) },
		func() { s["const"] = m.value(1) },
		func() {
			s[m.pick("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum").(string)] = m.pick(0, 0.5, 1, 2)
		},
		func() {
			s[m.pick("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties").(string)] = m.IntN(3)
		},
		func() { s["multipleOf"] = m.pick(0.5, 1, 2) },
		func() { s["pattern"] = m.pick("^a", "b$") },
		func() { s["format"] = m.pick("date", "password") },
		func() { s["uniqueItems"] = m.pick(true, false) },
		func() { s["required"] = []any{m.name()} },
		func() { s["additionalProperties"] = false },
	}
	if inner := func() any { return m.schema(depth - 1) }; depth > 0 {
		member := func(tag string) any {
			return object{"type": "object", "required": []any{"a"}, "properties": object{"a": object{"const": tag}, "b": inner()}}
		}
		rules = append(rules,
			func() { s["properties"] = object{m.name(): inner(), m.name(): inner()} },
			func() { s["type"], s["properties"] = "object", object{m.name(): inner()} },
			func() { s["type"], s["items"] = "array", m.pick(inner(), object{"$ref": "#/$defs/shared"}) },
			func() { s["prefixItems"] = []any{inner()} },
			func() { s["patternProperties"] = object{"^a": inner()} },
			func() { s["oneOf"] = []any{member("a"), member("b")} },
			func() { s[m.pick("anyOf", "oneOf", "allOf").(string)] = []any{inner(), inner()} },
			func() { s["anyOf"] = []any{inner(), object{"type": "null"}} },
			func() {
				s[m.pick("additionalProperties", "propertyNames", "not", "contains", "unevaluatedProperties").(string)] = inner()
			},
			func() { s["if"], s["then"] = inner(), inner() },
		)
	}
	rules[m.IntN(len(rules))]()
}

func (m maker) schema(depth int) object {
	s := object{}
	for range 1 + m.IntN(3) {
		m.addRule(s, depth)
	}
	return s
}

// edit adds, changes or drops one keyword, at any depth.
func (m maker) edit(s object) {
	names := slices.Sorted(maps.Keys(s))
	var inner []any
	for _, name := range names {
		switch value := s[name].(type) {
		case []any:
			inner = append(inner, value...)
		case object:
			if name == "properties" || name == "patternProperties" {
				inner = append(inner, value["a"], value["b"], value["c"], value["^a"])
			} else {
				inner = append(inner, value)
			}
		}
	}
	inner = slices.DeleteFunc(inner, func(each any) bool { _, ok := each.(object); return !ok })
	switch {
	case len(inner) > 0 && m.IntN(3) > 0:
		m.edit(m.pick(inner...).(object))
	case len(names) > 0 && m.IntN(3) == 0:
		delete(s, names[m.IntN(len(names))])
	default:
		m.addRule(s, 1)
	}
}

// The judge is the SDK's check of an input, which shares no reasoning with the comparison.
func TestWhatIsCalledCompatibleTakesEveryOldInput(t *testing.T) {
	var compatible, accepted int
	for seed := range uint64(*pairs) {
		m := maker{rand.New(rand.NewPCG(seed, 1))}
		field, shared := m.schema(2), m.schema(1)
		document := object{"type": "object", "properties": object{"v": field}, "$defs": object{"shared": shared}}
		before, _ := json.Marshal(document)
		for range 1 + m.IntN(2) {
			m.edit(m.pick(field, field, field, shared).(object))
		}
		after, _ := json.Marshal(document)
		oldTool, oldErr := schema.Compile(before, schema.Options{Strict: true})
		newTool, newErr := schema.Compile(after, schema.Options{Strict: true})
		changes := changesOf(t, `"inputSchema":`+string(before), `"inputSchema":`+string(after))
		if oldErr != nil || newErr != nil || slices.ContainsFunc(changes, func(c Change) bool { return c.Verdict != Compatible }) {
			continue
		}
		compatible++
		for range 100 {
			input, _ := json.Marshal(object{"v": m.value(3)})
			if _, err := oldTool.Decode(input); err != nil {
				continue
			}
			accepted++
			if _, err := newTool.Decode(input); err != nil {
				t.Fatalf("seed %d: called compatible, but %s is now refused: %v\nold %s\nnew %s", seed, input, err, before, after)
			}
		}
	}
	t.Logf("%d of %d pairs were called compatible, and tried with %d inputs", compatible, *pairs, accepted)
	if compatible < *pairs/4 || accepted < 10*compatible {
		t.Error("that is too few to show anything")
	}
}
