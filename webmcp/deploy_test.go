package webmcp_test

import (
	"context"
	"encoding/json"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

// deployed returns a registry with one tool, named t, that returns its input.
func deployed(t *testing.T, def webmcp.Definition, fieldSchema string, options ...webmcp.Option) *webmcp.Registry {
	t.Helper()
	def.Name, def.Description = "t", "Echo."
	def.InputSchema = json.RawMessage(`{"type":"object","properties":{"n":` + fieldSchema + `},"additionalProperties":false}`)
	r := webmcp.New(options...)
	if err := webmcp.HandleJSON(r, def, func(_ context.Context, input json.RawMessage) (any, error) { return input, nil }); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRepeatAfterADeploy(t *testing.T) {
	for _, test := range []struct{ name, input, after string }{
		{"a stricter rule", `{"n":5}`, `{"type":"integer","maximum":3}`},
		{"another default", `{}`, `{"type":"integer","default":6}`},
		{"another type, to which the input is repaired", `{"n":"5"}`, `{"type":"string"}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := webmcp.WithStore(&mapStore{})
			before := deployed(t, webmcp.Definition{}, `{"type":"integer","default":5}`, store)
			version := before.Manifest().Tools[0].Version
			post(before, "/call/t", test.input, key, "k").want(t, 200, "", `{"n":5}`)

			after := deployed(t, webmcp.Definition{}, test.after, store)
			post(after, "/call/t", test.input, key, "k", "Webmcp-Version", version).want(t, 200, "", `{"n":5}`)
			post(after, "/outcome/t", test.input, key, "k", "Webmcp-Version", version).want(t, 200, "", `{"n":5}`)
			post(webmcp.New(store), "/call/t", test.input, key, "k", "Webmcp-Version", version).want(t, 502, "OUTCOME_UNKNOWN")
		})
	}
}

func TestOutcomeOfInputThatIsNoLongerValid(t *testing.T) {
	s := newSite(entryPoints[0], nil, nil)
	// Validate refuses this now, but may have accepted it when the call was made.
	post(s, "/outcome/act", `{"n":1,"deadline":1}`, key, "k").want(t, 502, "OUTCOME_UNKNOWN")
}

func TestPageFromBeforeADeploy(t *testing.T) {
	const field = `{"type":"integer","description":"Before."}`
	version := deployed(t, webmcp.Definition{}, field).Manifest().Tools[0].Version
	write, confirmed := webmcp.Definition{}, webmcp.Definition{Confirm: true}
	for _, test := range []struct {
		name, field, input string
		now                webmcp.Definition
		headers            []string
		want               webmcp.Code
	}{
		{"a read has become a write", field, `{}`, write, []string{"Webmcp-Confirm", "false"}, "STALE_TOOL"},
		{"a read has become a confirm write", field, `{}`, confirmed, nil, "STALE_TOOL"},
		{"a write has become a confirm write", field, `{}`, confirmed, []string{key, "k", "Webmcp-Confirm", "false"}, "STALE_TOOL"},
		{"the same for a person, who is never asked", field, `{}`, confirmed, []string{key, "k", "Webmcp-Confirm", "false", "Webmcp-Source", "human"}, ""},
		{"the page asks for approval", field, `{}`, confirmed, []string{key, "k", "Webmcp-Confirm", "true"}, ""},
		{"a script writes with no key", field, `{}`, write, nil, ""},
		{"a typo, and a new description", `{"description":"After.","type":"integer"}`, `{"m":1}`, write, []string{key, "k"}, "INVALID_INPUT"},
		{"a new rule", `{"type":"integer","maximum":0}`, `{"n":1}`, write, []string{key, "k"}, "STALE_TOOL"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := post(deployed(t, test.now, test.field), "/call/t", test.input, append(test.headers, "Webmcp-Version", version)...)
			equal(t, got.code(), test.want)
		})
	}
}

// firstReleaseManifest is the tools.json that the first release wrote for the tool add.
const firstReleaseManifest = `{"tools":[{"name":"add","description":"Add to the total.",
	"inputSchema":{"properties":{"n":{"type":"integer","maximum":100},"note":{"type":"string"}},"additionalProperties":false,"type":"object","required":["n"]},
	"outputSchema":{"properties":{"total":{"type":"integer"},"note":{"type":"string"}},"additionalProperties":false,"type":"object","required":["total"]},
	"version":"59efeb22"}]}`

func TestManifestOfTheFirstReleaseOpens(t *testing.T) {
	var log logBuffer
	r := webmcp.New(webmcp.WithLogger(log.logger()))
	webmcp.Handle(r, new(counter).add, webmcp.Timeout(1500*time.Microsecond+time.Minute))
	r.SetBundle(fstest.MapFS{"tools.js": {}, "tools.json": {Data: []byte(firstReleaseManifest)}})
	var released webmcp.Manifest
	equal(t, json.Unmarshal([]byte(firstReleaseManifest), &released), nil)
	equal(t, released.Tools[0].Name+" "+released.Tools[0].Version, "add 59efeb22")

	serve(r, request("GET", "/tools.json", "")).want(t, 200, "", `"timeoutMs":60002`)
	contains(t, log.String(), "run go generate")
}
