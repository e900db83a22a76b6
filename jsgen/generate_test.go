package jsgen_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

type Status string

func (Status) Enum() []Status { return []Status{"todo", "done"} }

type (
	Tree struct {
		Children []Tree `json:"children"`
	}
	Point struct {
		Label string `json:"label"`
	}
	Task struct {
		Title string `json:"title"`
	}
	Page[T any] struct {
		Items []T     `json:"items"`
		Next  *string `json:"next"`
		Tree  *Tree   `json:"tree"`
	}
	Kinds struct {
		webmcp.Tool `name:"cart.add-item" description:"Ends a comment */ and a </script>, on\ntwo lines.\u2028"`

		FirstName string                  `json:"first-name" description:"*/ again"`
		Status    Status                  `json:"status"`
		Statuses  []Status                `json:"statuses,omitempty"`
		Tree      Tree                    `json:"tree"`
		Due       schema.Nullable[string] `json:"due"`
		Counts    map[string]uint8        `json:"counts,omitempty"`
		ByNumber  map[int][]*Point        `json:"byNumber,omitempty"`
		ID        int64                   `json:"id,string,omitempty"`
		Limit     int                     `json:"limit" jsonschema:"default=10"`
		Ours      *Point                  `json:"ours"`
		Theirs    *image.Point            `json:"theirs"`
		Proto     string                  `json:"__proto__,omitempty"`
		Dash      bool                    `json:"-,omitempty"` //nolint:staticcheck // the name is "-"
		Rest      *struct {
			UUID  uuid.UUID
			Addr  netip.Addr
			At    time.Time
			Wait  time.Duration
			Bytes []byte
			Pair  [2]float32
			Any   any
			Raw   json.RawMessage
			Exact json.Number
			Empty struct{}
		} `json:"rest"`
	}
)

func awkwardSite(t *testing.T) *site {
	s := newSite(t)
	webmcp.Handle(s.registry, func(context.Context, Kinds) (Page[Task], error) { return Page[Task]{}, nil })
	equal(t, webmcp.HandleJSON(s.registry, webmcp.Definition{Name: "new", Description: "Defined at run time.", InputSchema: json.RawMessage(`{
		"type": "object", "required": ["mode"], "definitions": {"n": {"type": ["integer", "null"]}},
		"properties": {"mode": {"oneOf": [{"const": 1}, {"enum": ["a", null]}]}, "n": {"$ref": "#/definitions/n"}, "self": {"$ref": "#"}, "no": false}}`),
	}, func(_ context.Context, in json.RawMessage) (any, error) { return in, nil }), nil)
	return s
}

func TestDeclarationsUnderStrictTSC(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, awkwardSite(t).registry.Manifest())
	calls, _ := os.ReadFile("testdata/calls.ts")
	equal(t, os.WriteFile(filepath.Join(dir, "calls.ts"), calls, 0o644), nil)
	equal(t, run(t, dir, npm(t, ".bin/tsc"), "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "--types", "", "calls.ts"), "")
	declarations, _ := os.ReadFile(filepath.Join(dir, "tools.d.ts"))
	contains(t, string(declarations), "/** *\\/ again */\n  \"first-name\": string;", `export type JsgenTestStatus = "todo" | "done";`, "/** @default 10 */")
}

func TestAwkwardToolsRun(t *testing.T) {
	t.Parallel()
	s := awkwardSite(t)
	files, err := jsgen.Generate(s.registry.Manifest())
	equal(t, err, nil)
	s.registry.SetBundle(files)
	equal(t, strings.Contains(script(t, s.registry.Manifest()), "</script>"), false)
	p := webmcptest.Open(t, s.page("/page", ""))
	waitTools(p, "cart.add-item", "new")
	contains(t, string(p.Tools()[1].InputSchema), `"__proto__"`)
	equal(t, text(p.Call("cart.add-item", `{"first-name":"Ada","status":"DONE","tree":{"children":[]}}`)), `{"success":true,"data":{"items":[],"next":null,"tree":null}}`)
	equal(t, text(p.Call("new", `{"mode":1}`)), `{"success":true,"data":{"mode":1}}`)
	console(t, p)
}

func script(t *testing.T, m webmcp.Manifest) string {
	t.Helper()
	files, err := jsgen.Generate(m)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := fs.ReadFile(files, "tools.js")
	return string(data)
}

func TestRuntimeSize(t *testing.T) {
	t.Parallel()
	size := func(m webmcp.Manifest) int {
		_, runtime, _ := strings.Cut(script(t, m), "\n];\n")
		var zipped bytes.Buffer
		w, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression) // as the registry serves it
		_, _ = w.Write([]byte(runtime))
		_ = w.Close()
		return zipped.Len()
	}
	r := webmcp.New()
	webmcp.Handle(r, same[Add])
	core, all := size(r.Manifest()), size(newSite(t).registry.Manifest())
	t.Logf("gzipped: %d bytes, or %d with views and the parts for dialogs, forms, secrets, page tools and scope values", core, all)
	for name, change := range map[string]func(*webmcp.ManifestTool){
		"views":      func(t *webmcp.ManifestTool) { t.Scopes = []string{"a"} },
		"choices":    func(t *webmcp.ManifestTool) { t.ChoiceFields = []string{"n"} },
		"roles":      func(t *webmcp.ManifestTool) { t.AuthorizedOnly = true },
		"cancelling": func(t *webmcp.ManifestTool) { t.Cancellable = true },
		"files":      func(t *webmcp.ManifestTool) { t.TakesFiles = true },
		"refreshing": func(t *webmcp.ManifestTool) { t.Refresh = true },
		"other tabs": func(t *webmcp.ManifestTool) { t.Broadcast = true },
	} {
		m := r.Manifest()
		change(&m.Tools[0])
		added := size(m) - core
		t.Logf("%s: %d more", name, added)
		if added < 50 {
			t.Errorf("%s adds only %d bytes; want it left out of the core", name, added)
		}
	}
	if core > 12_600 || strings.Contains(script(t, r.Manifest()), "showModal") {
		t.Errorf("the runtime is %d bytes gzipped, or has a part that no tool uses", core)
	}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	m := awkwardSite(t).registry.Manifest()
	files, _ := jsgen.Generate(m)
	dir := files.(fstest.MapFS)
	for range 5 {
		equal(t, jsgen.Check(m, dir), nil)
	}
	dir["tools.js"].Data = bytes.ReplaceAll(dir["tools.js"].Data, []byte("\n"), []byte("\r\n"))
	equal(t, jsgen.Check(m, dir), nil)
	delete(dir, "tools.d.ts")
	m.Tools[0].OutputSchema = json.RawMessage(`{}`)
	equal(t, fmt.Sprint(jsgen.Check(m, dir)), "stale or missing: tools.d.ts, tools.js, tools.json; run go generate")
}
