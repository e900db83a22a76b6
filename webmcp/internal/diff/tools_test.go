package diff

import (
	"strings"
	"testing"
)

func changesOf(t testing.TB, before, after string) []Change {
	t.Helper()
	read := func(members string) []Tool {
		tools, err := Read([]byte(`{"tools":[{"name":"t",` + members + `}]}`))
		if err != nil {
			t.Fatal(err)
		}
		return tools
	}
	return Tools(read(before), read(after))
}

func TestChanges(t *testing.T) {
	object := func(fields, rest string) string {
		return `{"type":"object","additionalProperties":false,"properties":{` + fields + `}` + rest + `}`
	}
	input := func(field string) string { return `"inputSchema":` + object(`"a":`+field, "") }
	result := func(fields, rest string) string { return `"outputSchema":` + object(fields, rest) }
	member := func(kind, size string) string {
		return object(`"kind":{"const":"`+kind+`"},"size":{"type":"`+size+`"}`, `,"required":["kind"]`)
	}
	union := func(members ...string) string { return input(`{"oneOf":[` + strings.Join(members, ",") + `]}`) }
	tree := func(leaf string) string {
		return `"inputSchema":` + object(`"leaf":{"type":"`+leaf+`"},"children":{"type":"array","items":{"$ref":"#"}}`, "")
	}
	file := func(limits string) string {
		return input(`{"type":"object"}`) + `,"takesFiles":true,"files":[{"pointer":"/properties/a"` + limits + `}]`
	}
	fileInWords := func(words string) string {
		return `"takesFiles":true,` + input(`{"description":"A file.`+words+`","properties":{"data":{"title":"File content"}}}`)
	}
	const a, b, needsA = `"a":{"type":"string"}`, `"b":{"type":"string"}`, `,"required":["a"]`
	const stale = ", so an agent in a page that is open gets STALE_TOOL"
	for _, test := range [][3]string{
		{`"version":"1"`, `"version":"2"`, ""},
		{`"description":"Old."`, `"description":"New."`, "compatible t: has a new description"},
		{`"annotations":{"readOnlyHint":true}`, `"annotations":{}`, "breaking t: was a read, and is now a write"},
		{`"confirm":true`, `"confirm":false`, "breaking t: no longer asks the person to confirm"},
		{`"confirm":true`, `"confirm":true,"asks":true`, "breaking t: now has the server word its question" + stale},
		{`"confirm":true,"asks":true`, `"confirm":true`, "breaking t: no longer has the server word its question" + stale},
		{`"confirm":true,"asks":true`, `"version":"2"`, "breaking t: no longer asks the person to confirm"},
		{`"version":"2"`, `"confirm":true,"asks":true`, "breaking t: now asks the person to confirm" + stale},
		{`"personFields":["a"]`, `"personFields":["a","b"]`, "breaking t: now asks the person for b" + stale},
		{`"form":"review"`, `"form":"auto"`, "breaking t: no longer leaves its form for the person to submit"},
		{`"form":"auto"`, `"form":"review"`, `undecided t: form was "auto", and is now "review"`},
		{`"secrets":["a","b"]`, `"secrets":["b"]`, "breaking t: no longer keeps a secret"},
		{`"secrets":["a"]`, `"secrets":["a","b"]`, `compatible t: secrets was ["a"], and is now ["a","b"]`},
		{`"annotations":{"consequentialHint":true}`, `"annotations":{}`, "breaking t: is no longer marked as consequential"},
		{`"timeoutMs":9`, `"timeoutMs":5`, "breaking t: has less time to run"},
		{`"personFields":["a"],"version":"1"`, `"personFields":["a"],"version":"2"`, "breaking t: has fields for the person, and other rules for its input" + stale},
		{`"version":"2"`, `"ofALaterRelease":1`, "undecided t: ofALaterRelease is now 1"},
		{file(`,"maxBytes":9`), file(`,"maxBytes":5`), "breaking t input.a: may now have only 5 bytes"},
		{file(`,"maxBytes":5,"accept":["image/png"]`), file(`,"maxBytes":9,"accept":["image/*"]`), ""},
		{file(`,"accept":["image/*"]`), file(`,"accept":["image/png"]`), "breaking t input.a: must now be image/png"},
		{
			fileInWords(" Of type a/b or a/vnd.c. At most 9 bytes."), fileInWords(" Of type a/b. At most 5 bytes."),
			"breaking t input.a: may now have only 5 bytes; breaking t input.a: must now be a/b; compatible t input.a: has a new description",
		},
		{`"cancellable":true`, `"version":"2"`, "compatible t: can no longer be cancelled"},
		{input(`{}`), input(`{"default":1}`), "breaking t input.a: default is now 1"},
		{input(`{"default":1}`), input(`{}`), "breaking t input.a: default is no longer 1"},
		{
			`"inputSchema":` + object(`"a":{}`, needsA), `"inputSchema":` + object(`"a":{"default":1}`, ""),
			"compatible t input.a: is no longer required; compatible t input.a: default is now 1",
		},
		{result(`"a":{"default":1}`, ""), result(`"a":{"default":2}`, ""), "compatible t result.a: default was 1, and is now 2"},
		{`"scopes":["x","y"]`, `"scopes":["y","z"]`, "breaking t: is no longer offered in the scope x"},
		{`"scopes":["x"]`, `"version":"2"`, `compatible t: scopes is no longer ["x"]`},
		{`"version":"2"`, `"scopes":["x"]`, "breaking t: was offered on every page, and now needs a scope"},
		{`"inputSchema":` + object(a, ""), `"inputSchema":` + object(b, ""), "breaking t input.a: was removed; compatible t input.b: was added"},
		{`"inputSchema":` + object(a, ""), `"inputSchema":` + object(a, needsA), "breaking t input.a: is now required"},
		{`"inputSchema":` + object(a, needsA), `"inputSchema":` + object(a, ""), "compatible t input.a: is no longer required"},
		{
			`"inputSchema":` + object(b, ""), `"inputSchema":` + object(b, "") + `,"personFields":["a"],"callSchema":` + object(a+","+b, needsA),
			"breaking t: now has fields for the person, so it is not offered over MCP; compatible t input.a: was added; breaking t input.a: is now required",
		},
		{input(`{"type":"string","maxLength":9}`), input(`{"type":"string","maxLength":5}`), "breaking t input.a: maxLength was 9, and is now 5"},
		{input(`{"type":"string","maxLength":9}`), input(`{"type":"string"}`), "compatible t input.a: maxLength is no longer 9"},
		{input(`{"type":"integer","exclusiveMinimum":0}`), input(`{"type":"integer","minimum":1}`), ""},
		{input(`{"type":"integer","maximum":9007199254740993}`), input(`{"type":"integer","maximum":9007199254740992}`), "breaking t input.a: maximum was 9007199254740993, and is now 9007199254740992"},
		{input(`{"enum":["x","y"]}`), input(`{"enum":["y","z"]}`), `breaking t input.a: can no longer be "x"; compatible t input.a: can now be "z"`},
		{input(`{"type":"string"}`), input(`{"anyOf":[{"type":"string"},{"type":"null"}]}`), "compatible t input.a: can now be null"},
		{input(`{"type":"string","pattern":"a+"}`), input(`{"type":"string","pattern":"a*"}`), `undecided t input.a: pattern was "a+", and is now "a*"`},
		{input(`{"type":"string","pattern":"a"}`), input(`{"type":"string","pattern":"a","minLength":1}`), "undecided t input.a: minLength is now 1"},
		{input(`{"type":"null"}`), input(`{"type":"null","not":{"const":1}}`), "undecided t input.a: has changed, and uses not"},
		{input(`{"default":1}`), input(`{"default":2,"description":"New."}`), "compatible t input.a: has a new description; breaking t input.a: default was 1, and is now 2"},
		{union(member("dot", "number"), member("box", "number")), union(member("box", "integer"), member("dot", "number")), "breaking t input.a.size: can no longer be a fraction"},
		{
			union(member("dot", "number"), member("box", "number")), union(member("box", "number"), member("ring", "number")),
			`breaking t input.a: can no longer be an object whose kind is "dot"; compatible t input.a: can now be an object whose kind is "ring"`,
		},
		{tree("integer"), tree("number"), "compatible t input.leaf: can now be a fraction"},
		{result(a, ""), result(a+","+b, `,"required":["b"]`), "compatible t result.b: was added"},
		{result(a+","+b, ""), result(a, ""), "breaking t result.b: was removed"},
		{result(a, needsA), result(a, ""), "breaking t result.a: is no longer required"},
		{result(a, ""), result(`"a":{"type":["string","null"]}`, ""), "breaking t result.a: can now be null"},
		{result(`"a":{"type":"array","items":`+object(a, "")+`}`, ""), result(`"a":{"type":"array","items":`+object("", "")+`}`, ""), "breaking t result.a[].a: was removed"},
	} {
		var got []string
		for _, change := range changesOf(t, test[0], test[1]) {
			got = append(got, string(change.Verdict)+" "+change.String())
		}
		if text := strings.Join(got, "; "); text != test[2] {
			t.Errorf("from %s\nto   %s\ngot  %s\nwant %s", test[0], test[1], text, test[2])
		}
	}
}
