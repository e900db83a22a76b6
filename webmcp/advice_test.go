package webmcp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestAdvice(t *testing.T) {
	named := func(name, fields string) webmcp.ManifestTool {
		input := json.RawMessage(`{"type":"object","properties":{` + fields + `},"additionalProperties":false}`)
		return webmcp.ManifestTool{Definition: webmcp.Definition{Name: name, Description: "Do a thing.", InputSchema: input}}
	}
	with := func(field string) webmcp.ManifestTool { return named("t", `"a":{"description":"A value.",`+field[1:]) }
	saying := func(description string) webmcp.ManifestTool {
		tool := named("add_task", "")
		tool.Description = description
		return tool
	}

	for _, test := range []struct {
		name string
		tool webmcp.ManifestTool
		want string
	}{
		{"a plain field", with(`{"type":"string","enum":["x"],"pattern":"^x$"}`), ""},
		{"a nullable field", with(`{"anyOf":[{"type":"string"},{"type":"null"}]}`), ""},
		{"a dot in the name", named("task.add", ""), "task.add: OpenAI's"},
		{"a dollar in a key", named("t", `"$top":{"type":"integer","description":"How many."}`), "t.$top: Anthropic's"},
		{"brackets in a key", named("t", `"ids[]":{"type":"string","description":"Which."}`), "t.ids[]: Anthropic's"},
		{"an integer enum", with(`{"type":"array","items":{"type":"integer","enum":[1,2]}}`), "t.a[]: Gemini's API rejects an enum"},
		{"an exclusive bound", with(`{"type":"number","exclusiveMinimum":0}`), "Gemini's API rejects exclusiveMinimum"},
		{"no type", with(`{"title":"Anything"}`), "no type"},
		{"a Unicode property", with(`{"type":"string","pattern":"^\\p{L}+$"}`), `OpenAI's API rejects \p`},
		{"a backslash before p", with(`{"type":"string","pattern":"^\\\\p{2}$"}`), ""},
		{"an unanchored pattern", with(`{"type":"string","pattern":"\\S"}`), "llama.cpp"},
		{"a placeholder", saying("TODO: say more"), "says nothing"},
		{"the name again", saying("Add a task."), "says nothing"},
		{"a description about todos", saying("Add a todo."), ""},
		{"fields with no description", named("t", `"a":{"type":"object","description":"TBD","properties":{"b":{"type":"string"}}}`), "nothing describes a, a.b;"},
		{"a field that lists its members", named("t", `"a":{"type":"string","enum":["x"]}`), ""},
		{"a large schema", with(`{"type":"string","enum":["` + strings.Repeat("x", 8000) + `"]}`), "crowds a model's context"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m := webmcp.Manifest{Tools: []webmcp.ManifestTool{test.tool}}
			advice := m.Advice()
			if len(advice) != min(len(test.want), 1) || !strings.Contains(strings.Join(advice, ""), test.want) {
				t.Errorf("got %q; want %q", advice, test.want)
			}
			if faults := m.Lint(); len(faults) > 0 {
				t.Errorf("Lint found %q; want advice alone", faults)
			}
		})
	}
}

func TestAdviceOnToolsThatAreDescribedAlike(t *testing.T) {
	var m webmcp.Manifest
	for i, description := range []string{"Find a task by its title.", "Find a goal by its title.", "find the task, by its title"} {
		m.Tools = append(m.Tools, webmcp.ManifestTool{Definition: webmcp.Definition{
			Name: "abc"[i : i+1], Description: description, InputSchema: json.RawMessage(`{"type":"object"}`),
		}})
	}
	equal(t, strings.Join(m.Advice(), "|"), "c: it is described as a is, so a model cannot choose between them; say how they differ")
}

func TestAdviceOnWhatCostsTooMuchOrShouldNotBeSeen(t *testing.T) {
	texts := func(prefix string, count int) string {
		var fields []string
		for i := range count {
			fields = append(fields, fmt.Sprintf(`"%s%d":{"type":"string"}`, prefix, i))
		}
		return strings.Join(fields, ",")
	}
	object := func(fields string) string {
		return `{"type":"object","description":"A thing.","properties":{` + fields + `}}`
	}
	long := `{"type":"string","description":"Which one.","enum":["` + strings.Repeat("x", 3000) + `"]}`
	for _, test := range []struct{ name, input, result, want string }{
		{"a tool that is fine", "", `"nextPageToken":{"type":"string"},"tokens":{"type":"integer"},"all":{"type":"array","items":` + object(texts("f", 20)) + `}`, ""},
		{"a large input", `"memo":` + object(`"small":{"enum":["a"],"type":"string"},"zone":`+long), "", `webmcp.ForInput(schema.Omit("memo.zone"))`},
		{"large items", "", `"entries":{"type":"array","items":` + object(texts("f", 10)+`,"feed":`+object(texts("g", 30))) + `}`, `webmcp.ForResult(schema.Omit("entries.feed"))`},
		{"credentials", "", `"feed":` + object(`"cookie":{"type":"string"},"api_key":{"type":"string"},"hasPassword":{"type":"boolean"}`), `schema.Omit("feed.cookie", "feed.api_key")`},
	} {
		m := webmcp.Manifest{Tools: []webmcp.ManifestTool{{Definition: webmcp.Definition{
			Name: "t", Description: "Do a thing.", InputSchema: json.RawMessage(object(test.input)), OutputSchema: json.RawMessage(object(test.result)),
		}}}}
		if advice := m.Advice(); len(advice) != min(len(test.want), 1) || !strings.Contains(strings.Join(advice, ""), test.want) {
			t.Errorf("%s: got %q; want %q", test.name, advice, test.want)
		}
	}
}
