package shape_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema/shape"
)

func parse(t *testing.T, document string) *shape.Shape {
	t.Helper()
	s, err := shape.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestParseReadsTheStructure(t *testing.T) {
	s := parse(t, ` { "type": "object", "required": ["z"], "additionalProperties": false, "properties": {
		"z": {"type": ["null", "integer"], "minimum": 1, "default": 3, "description": "Last."},
		"a/b": {"anyOf": [{"type": "null"}, {"type": "array", "items": {"writeOnly": true}}], "not": {"const": 1}}}} `)
	z, list := s.Field("z"), s.Field("a/b")
	inner, nullable := list.NonNull()
	want(t, "the fields' order", []string{s.Fields[0].Name, s.Fields[1].Name}, []string{"z", "a/b"})
	want(t, "required", s.Required, []string{"z"})
	want(t, "closed", s.AdditionalProperties.Never, true)
	want(t, "z", fmt.Sprintf("%s %s %s %s", z.Kind(), z.Keyword("minimum"), z.Default, z.Description), "integer 1 3 Last.")
	want(t, "nullable list of secrets", nullable && inner.Kind() == "array" && inner.Items.Secret, true)
	want(t, "pointer", list.Subschema("not").Pointer(), "/properties/a~1b/not")
	want(t, "an absent subschema", list.Subschema("if"), nil)
}

func TestParseRefusesOnlyBrokenJSON(t *testing.T) {
	for _, document := range []string{``, `{`, `{"properties":{"a":}}`, `{} {}`, `{"allOf":[{},]}`, `{"type":1,"type":2}`} {
		if _, err := shape.Parse([]byte(document)); err == nil {
			t.Errorf("%q was accepted; want an error", document)
		}
	}
	s := parse(t, `{"type":5,"properties":[],"allOf":{},"required":"x","items":7,"$ref":3,"description":{}}`)
	want(t, "nonsense", s.Kind()+s.Description+fmt.Sprint(len(s.Fields), len(s.AllOf)), "0 0")
}

func TestReferences(t *testing.T) {
	for _, c := range []struct{ name, document, pointer string }{
		{"the root", `{"items":{"$ref":"#"}}`, ""},
		{"an escaped pointer", `{"items":{"$ref":"#/$defs/a~1b%20c"},"$defs":{"a":{},"a/b c":{}}}`, "/$defs/a~1b c"},
		{"an anchor", `{"items":{"$ref":"#top"},"$defs":{"a":{"$anchor":"top"}}}`, "/$defs/a"},
		{"an $id", `{"$id":"https://example.com/s/root","items":{"$ref":"a#/not"},"$defs":{"a":{"$id":"/s/a","not":{}}}}`, "/$defs/a/not"},
		{"under an unknown keyword", `{"items":{"$ref":"#/components/0/a"},"components":[{"a":{"$ref":"#/components/0/a"}}]}`, "/components/0/a"},
	} {
		t.Run(c.name, func(t *testing.T) { want(t, "target", parse(t, c.document).Items.Ref.Pointer(), c.pointer) })
	}
	for _, ref := range []string{"other.json", "#/nowhere", "#nameless"} {
		want(t, ref, parse(t, `{"$ref":"`+ref+`"}`).Ref, nil)
	}
}

func TestOlderDrafts(t *testing.T) {
	s := parse(t, `{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"$ref":"#","type":"string"}],"additionalItems":false}`)
	want(t, "what stands beside $ref", s.Tuple[0].Kind(), "")
	want(t, "additionalItems", s.Items.Never, true)
}

func TestWriting(t *testing.T) {
	const document = `{"properties":{"id":{"minimum":1},"minimum":{"anyOf":[{"minimum":2,"x":{"minimum":3}},true]}},"required":["id"]}`
	s := parse(t, document)
	whole, _ := json.Marshal(s)
	want(t, "MarshalJSON", string(whole), document)
	want(t, "Without", string(s.Without("id").Document()), `{"properties":{"minimum":{"anyOf":[{"minimum":2,"x":{"minimum":3}},true]}}}`)
	edited := s.Clone()
	for each := range edited.All() {
		each.Set("minimum", nil)
	}
	want(t, "an edited clone", string(edited.Document()), `{"properties":{"id":{},"minimum":{"anyOf":[{"x":{"minimum":3}},true]}},"required":["id"]}`)
	want(t, "its original", string(s.Document()), document)
}

func TestTags(t *testing.T) {
	keys, _ := shape.TagKeys(` json:"a,omitempty"  description:"Say \"hi\": twice." `)
	want(t, "keys", keys, []string{"json", "description"})
	for tag, remedy := range map[reflect.StructTag]string{
		`json:"a" b`:       `cannot be read from "b"`,
		`json: "a"`:        "cannot be read",
		`json:"a`:          "cannot be read",
		"a:\"\"\n\tb:\"\"": "on one line",
		`pattern:"\d"`:     "double each backslash",
		`a:"1" a:"2"`:      "appears twice",
	} {
		if _, err := shape.TagKeys(tag); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%s: got %v, want an error that says %q", tag, err, remedy)
		}
	}
}

func TestFreezeMakesADocumentOfABuiltTree(t *testing.T) {
	node, text := shape.Object(), shape.Of("string")
	node.Name = "Node"
	node.AddField("next", &shape.Shape{Ref: node}, false)
	root := shape.Object()
	root.AddField("a", text, true)
	root.AddField("b", text, false)
	root.AddField("list", &shape.Shape{Ref: node}, false)

	frozen := root.Freeze()
	want(t, "the document", string(frozen.Document()), `{"$defs":{"Node":{"properties":{"next":{"$ref":"#/$defs/Node"}},"additionalProperties":false,"type":"object"}},`+
		`"properties":{"a":{"type":"string"},"b":{"type":"string"},"list":{"$ref":"#/$defs/Node"}},"additionalProperties":false,"type":"object","required":["a"]}`)
	want(t, "the places of a shape that stood twice", frozen.Field("a").Pointer()+" "+frozen.Field("b").Pointer(), "/properties/a /properties/b")
	want(t, "a definition that nothing uses", frozen.Without("list").Keyword("$defs"), nil)
}

func TestAReferenceFollowsItsTarget(t *testing.T) {
	s := parse(t, `{"properties":{"a":{"minimum":1},"b":{"$ref":"#/properties/a"}}}`)
	renamed := s.Clone()
	renamed.Fields[0].Name = "z"
	want(t, "renamed", string(renamed.Freeze().Document()), `{"properties":{"z":{"minimum":1},"b":{"$ref":"#/properties/z"}}}`)
	want(t, "removed", string(s.Without("a").Document()), `{"properties":{"b":{"$ref":"#/$defs/a"}},"$defs":{"a":{"minimum":1}}}`)
}

func TestARoleIsReadAndNeverWritten(t *testing.T) {
	s := parse(t, `{"type":"object","x-webmcp-role":"file"}`)
	want(t, "the role", s.Role, shape.File)
	want(t, "the document", string(s.Document()), `{"type":"object"}`)
}
