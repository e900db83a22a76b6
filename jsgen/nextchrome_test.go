package jsgen_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gowebmcp/sdk/webmcp"
)

// nextChrome makes the native API behave as Chrome 160 is described to, since that cannot be installed.
// It keeps each tool in window.given, and in window.log what happened to the list and to each wait for it.
const nextChrome = `<script src="/next-chrome.js"></script>`

func nextChromeSite(t *testing.T, declare func(*site)) *site {
	s := newSiteWith(t, declare)
	s.script("/next-chrome.js", readFile(t, "testdata/next-chrome.js"))
	return s
}

type (
	Report struct {
		webmcp.Tool `name:"report" description:"Write a report."`
		Kind        string `json:"kind"`
	}
	Figures struct {
		Status Status          `json:"status"`
		Day    string          `json:"day" jsonschema:"format=date"`
		Count  int64           `json:"count" jsonschema:"minimum=1"`
		Share  float64         `json:"share"`
		Tags   []string        `json:"tags"`
		Tree   *Tree           `json:"tree"`
		Points map[int][]*Task `json:"points"`
		Extra  any             `json:"extra"`
	}
)

func TestEveryResultSatisfiesTheOutputSchema(t *testing.T) {
	t.Parallel()
	results := map[string]Figures{
		"zero":        {},
		"full":        {Status: "done", Count: math.MaxInt64, Share: 1e20, Tree: &Tree{[]Tree{{}}}, Points: map[int][]*Task{1: {nil, {}}}, Extra: []int{1}},
		"unencodable": {Share: math.NaN()},
	}
	s := nextChromeSite(t, func(s *site) {
		webmcp.Handle(s.registry, func(_ context.Context, in Report) (Figures, error) {
			figures, ok := results[in.Kind]
			if !ok {
				return figures, webmcp.Errorf(webmcp.CodeNotFound, "There is no such kind.")
			}
			return figures, nil
		})
	})
	p := s.open(nextChrome)
	waitTools(p, "report")
	parse := func(text string) (value any) {
		equal(t, json.Unmarshal([]byte(text), &value), nil)
		return value
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	equal(t, compiler.AddResource("output.json", parse(p.Eval(`given.report.outputSchema`))), nil)
	outputSchema := compiler.MustCompile("output.json")
	check := func(input, want string) {
		t.Helper()
		result := p.Eval(`given.report.execute(` + input + `)`)
		contains(t, result, want)
		equal(t, outputSchema.Validate(parse(result)), nil)
	}
	check(`{kind: "zero"}`, `"status":""`)
	check(`{kind: "full"}`, `"count":"9223372036854775807"`)
	check(`{kind: "unencodable"}`, `"warning"`)
	check(`{kind: "other"}`, "NOT_FOUND")
	check(`{knid: 1}`, `"faults"`)
	check(`{kind: NaN}`, "INVALID_INPUT")
	s.answer(html(403))
	check(`{kind: "zero"}`, "FORBIDDEN")

	for _, wrong := range []string{`{}`, `{"success":true,"data":{"tags":"one"}}`, `{"success":false,"error":"no"}`} {
		if outputSchema.Validate(parse(wrong)) == nil {
			t.Errorf("the schema admits %s; want it to say more than that", wrong)
		}
	}
}

func TestAgentsAreAskedToWaitWhileToolsChange(t *testing.T) {
	t.Parallel()
	p := nextChromeSite(t, func(*site) {}).open(nextChrome)
	after := func(script string) string {
		return strings.Trim(p.Eval(fmt.Sprintf(`(async () => { %s; await m.status(); await allWaitsOver(); return log.splice(0).join(); })()`, script)), `"`)
	}
	equal(t, after(``), "wait,+echo,+add,ready")
	equal(t, after(`window.end = m.activate("b")`), "wait,+b,+ab,ready")
	equal(t, after(`end()`), "wait,-b,-ab,ready")
	equal(t, after(`await given.echo.execute({})`), "") // Nothing can follow from this call.

	// The wait begins with the result, since the page's answer to it may change the tools.
	equal(t, after(`m.subscribe(async ({result}) => {
		if (!result) return;
		await new Promise((resume) => setTimeout(resume, 50));
		log.push("drawn");
		m.activate("task");
	}); await given.add.execute({n: 1})`), "wait,drawn,+comment,ready")

	p.Eval(`document.modelContext.waitForToolsUntil = () => { throw new DOMException("", "NotAllowedError"); }; m.activate("a"); 0`)
	waitTools(p, "a", "ab", "comment")
	console(t, p)
}

// From Chrome 160 getTools gives objects that cannot be copied, and in Chromium 156 a call of it
// that is under way when the page is left crashes the whole browser.
func TestRuntimeNeverCallsGetTools(t *testing.T) {
	t.Parallel()
	bundle := script(t, newSite(t).registry.Manifest()) // This has every optional part.
	contains(t, bundle, "registerTool", "data-webmcp-form")
	if strings.Contains(bundle, "getTools") {
		t.Error("the bundle mentions getTools")
	}
}
