package openapi_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type object = map[string]any

// A value is a made-up shape, with what some made-up rules do to its fields.
type value struct {
	kind    string // integer, array, map, object or union
	item    *value
	fields  []*field
	members []*value
}

type field struct {
	*value
	name, alias string
	required    bool
	omitted     bool
	// fixed and fallback are numbers that a rule gives the field, or 0.
	fixed, fallback int
}

// A maker makes shapes, rules and inputs from one seed.
type maker struct {
	*rand.Rand
	rules []schema.Rule
	// kept has the paths to give to Only, which then does the work of Omit.
	kept     []string
	usesOnly bool
	count    int
}

func (m *maker) next() int { m.count++; return m.count }

func (m *maker) value(path string, depth int) *value {
	kinds := []string{"integer", "integer", "array", "map", "object", "union"}
	v := &value{kind: kinds[m.IntN(len(kinds))]}
	switch {
	case depth == 0 || v.kind == "integer":
		v.kind, m.kept = "integer", append(m.kept, path)
	case v.kind == "object":
		return m.object(path+".", depth)
	case v.kind == "union":
		v.members = []*value{m.object(path+".", depth), m.object(path+".", depth)}
	default:
		v.item = m.value(path, depth-1)
	}
	return v
}

// object makes an object whose first field no rule hides.
func (m *maker) object(prefix string, depth int) *value {
	v := &value{kind: "object"}
	for i := range 1 + m.IntN(4) {
		f := &field{value: &value{kind: "integer"}, name: fmt.Sprintf([]string{"f%d", "f[%d]", "f %d"}[m.IntN(3)], m.next()), required: m.IntN(2) == 0}
		path := prefix + f.name
		switch rule := m.IntN(6); {
		case i > 0 && rule == 0:
			f.fixed = m.next()
			m.rules = append(m.rules, schema.Fixed(path, f.fixed))
		case i > 0 && rule == 1:
			if f.omitted, f.required = true, false; !m.usesOnly {
				m.rules = append(m.rules, schema.Omit(path))
			}
		case rule == 2:
			f.fallback, m.kept = m.next(), append(m.kept, path)
			m.rules = append(m.rules, schema.Annotate(path, fmt.Sprintf(`jsonschema:"default=%d"`, f.fallback)))
		default:
			f.value = m.value(path, depth-1)
		}
		if f.alias = f.name; f.fixed == 0 && !f.omitted && m.IntN(2) == 0 {
			f.alias = fmt.Sprint("a", m.next())
			m.rules = append(m.rules, schema.Rename(path, f.alias))
		}
		v.fields = append(v.fields, f)
	}
	return v
}

func (v *value) schema() object {
	switch v.kind {
	case "array":
		return object{"type": "array", "items": v.item.schema()}
	case "map":
		return object{"type": "object", "additionalProperties": v.item.schema()}
	case "union":
		var members []object
		for i, member := range v.members {
			s := member.schema()
			s["properties"].(object)["kind"] = object{"type": "string", "enum": []string{fmt.Sprint("k", i)}}
			s["required"] = append(s["required"].([]string), "kind")
			members = append(members, s)
		}
		return object{"oneOf": members}
	case "object":
		properties, required := object{}, []string{}
		for _, f := range v.fields {
			if properties[f.name] = f.schema(); f.required {
				required = append(required, f.name)
			}
		}
		return object{"type": "object", "properties": properties, "required": required}
	}
	return object{"type": "integer"}
}

// holdsFixed reports whether a value that is not sent may yet reach the route, for a fixed field's sake.
func (v *value) holdsFixed() bool {
	return slices.ContainsFunc(v.fields, func(f *field) bool { return f.fixed != 0 || f.holdsFixed() })
}

// input returns a value as an agent sends it with the rules, and its equivalent without them.
func (m *maker) input(v *value) (ruled, plain any) {
	switch v.kind {
	case "array", "map":
		one, other := m.input(v.item)
		if v.kind == "map" {
			return object{"key": one}, object{"key": other}
		}
		second, otherSecond := m.input(v.item)
		return []any{one, second}, []any{other, otherSecond}
	case "union":
		i := m.IntN(len(v.members))
		ruled, plain = m.input(v.members[i])
		ruled.(object)["kind"], plain.(object)["kind"] = fmt.Sprint("k", i), fmt.Sprint("k", i)
		return ruled, plain
	case "object":
		sent, meant := object{}, object{}
		for _, f := range v.fields {
			switch isSent := m.IntN(2) == 0; {
			case f.omitted:
			case f.fixed != 0:
				meant[f.name] = f.fixed
			case f.fallback != 0 && !isSent:
				meant[f.name] = f.fallback
			case isSent || f.required || f.holdsFixed():
				sent[f.alias], meant[f.name] = m.input(f.value)
			}
		}
		return sent, meant
	}
	number := m.next()
	return number, number
}

func TestARouteGetsWhatItWouldHaveGotWithoutTheRules(t *testing.T) {
	text := func(v any) []byte { data, _ := json.Marshal(v); return data }
	for seed := range uint64(150) {
		m := &maker{Rand: rand.New(rand.NewPCG(seed, 0)), usesOnly: seed%2 == 0}
		body := m.object("", 3)
		if m.usesOnly {
			m.rules = append(m.rules, schema.Only(m.kept...))
		}
		m.Shuffle(len(m.rules), func(i, j int) { m.rules[i], m.rules[j] = m.rules[j], m.rules[i] })
		api := load(t, `{"openapi":"3.1.0","info":{"title":"t","version":"1"},"paths":{"/things":{"post":{"operationId":"add","summary":"Add a thing.",
			"requestBody":{"required":true,"content":{"application/json":{"schema":`+string(text(body.schema()))+`}}},"responses":{"204":{"description":"Done."}}}}}}`)
		ruled, plain := offer(t, api, "add", webmcp.ForInput(m.rules...)), offer(t, api, "add")
		ruled.status, plain.status = http.StatusNoContent, http.StatusNoContent
		for range 4 {
			sent, meant := m.input(body)
			results := ruled.call(string(text(sent))) + plain.call(string(text(meant)))
			var got, want any
			_, _ = json.Unmarshal([]byte(ruled.gotBody), &got), json.Unmarshal([]byte(plain.gotBody), &want)
			if strings.Count(results, `"success":true`) != 2 || !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: %s gave %s\ngot  %s\nwant %s", seed, text(sent), results, ruled.gotBody, plain.gotBody)
			}
		}
	}
}

func TestLeavingOutARequiredParameterFails(t *testing.T) {
	api := load(t, `{"openapi":"3.1.0","info":{"title":"t","version":"1"},"paths":{"/things":{"get":{"operationId":"list","summary":"List things.",
		"parameters":[{"name":"state","in":"query","required":true,"schema":{"type":"string"}}],"responses":{"204":{"description":"Done."}}}}}}`)
	contains(t, fmt.Sprint(api.Handle(webmcp.New(), "list", nil, webmcp.ForInput(schema.Omit("state")))), "requires the parameter", "schema.Fixed")
	fixed := offer(t, api, "list", webmcp.ForInput(schema.Only(), schema.Fixed("state", "open")))
	if warnings := fixed.log.String(); warnings != "" {
		t.Errorf("got %s", warnings)
	}
	fixed.call(`{}`)
	contains(t, fixed.got.URL.RawQuery, "state=open")
}

func TestARulesDefaultReplacesTheDocuments(t *testing.T) {
	api := load(t, `{"openapi":"3.1.0","info":{"title":"t","version":"1"},"paths":{"/things":{"get":{"operationId":"list","summary":"List things.",
		"parameters":[{"name":"size","in":"query","description":"How many.","schema":{"type":"integer","default":100}}],"responses":{"204":{"description":"Done."}}}}}}`)
	s := offer(t, api, "list", webmcp.ForInput(schema.Annotate("size", `jsonschema:"default=10,maximum=50"`)))
	contains(t, string(s.tool.InputSchema), `"description":"How many."`, `"default":10`, `"maximum":50`)
	s.call(`{}`)
	contains(t, s.got.URL.RawQuery, "size=10")
}
