package jsgen_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

// A visitor is an agent that uses a page's tools: through the browser's own WebMCP, or from inside the page
// through the polyfill.
type visitor struct {
	*webmcptest.Page
	t        *testing.T
	polyfill bool
}

// polyfillMeta has a page load the polyfill if the browser has no WebMCP.
const polyfillMeta = `<meta name="webmcp-polyfill" content="/polyfill.js">`

// inEachHost runs a test with native WebMCP and with the polyfill. Each run has a site of its
// own and one browser, in which the page at / is open.
func inEachHost(t *testing.T, build func(*testing.T) *site, test func(*testing.T, *site, visitor)) {
	for _, host := range []string{"native", "polyfill"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			s := build(t)
			s.serveNPM("/polyfill.js", "@mcp-b/webmcp-polyfill/dist/index.iife.js")
			var flags []string
			if host == "polyfill" {
				flags = []string{noAPI}
			}
			test(t, s, visitor{webmcptest.Open(t, s.URL+"/", flags...), t, host == "polyfill"})
		})
	}
}

const polyfillTools = `(await document.modelContext.getTools())`

// waitTools waits for the tools that have no scope, and these.
func (a visitor) waitTools(scoped ...string) {
	a.t.Helper()
	if !a.polyfill {
		waitTools(a.Page, scoped...)
		return
	}
	names := slices.Sorted(slices.Values(append(scoped, "add", "echo")))
	a.Wait(fmt.Sprintf(`%s.map(({name}) => name).sort().join() === %q`, polyfillTools, strings.Join(names, ",")))
}

// listing returns a tool's description and its input schema.
func (a visitor) listing(name string) (description, schema string) {
	a.t.Helper()
	if a.polyfill {
		var listed [2]string
		_ = json.Unmarshal([]byte(a.Eval(`(async () => { const {description, inputSchema: s} = `+a.find(name)+`;
			return [description, typeof s === "string" ? s : JSON.stringify(s)]; })()`)), &listed)
		return listed[0], listed[1]
	}
	for _, tool := range a.Tools() {
		if tool.Name == name {
			return tool.Description, string(tool.InputSchema)
		}
	}
	return "", ""
}

func (a visitor) find(name string) string {
	return fmt.Sprintf(`%s.find(({name}) => name === %q)`, polyfillTools, name)
}

// waitSchema waits until a tool's input schema has the text.
func (a visitor) waitSchema(name, part string) {
	a.t.Helper()
	for range 500 {
		if _, schema := a.listing(name); strings.Contains(schema, part) {
			return
		}
		a.Eval(`new Promise((resume) => setTimeout(resume, 10))`)
	}
	_, schema := a.listing(name)
	a.t.Fatalf("the schema of %s is %s; want it to have %s", name, schema, part)
}

// start begins a call, and returns the function that waits for its result.
func (a visitor) start(name, input string) func() webmcp.Result {
	a.t.Helper()
	if !a.polyfill {
		return a.Start(name, input).Wait
	}
	a.Wait(a.find(name))
	// The result goes into storage, where it outlasts a navigation if it comes first.
	key := a.Eval(`(async () => { const key = crypto.randomUUID();
		document.modelContext.executeTool(` + a.find(name) + `, JSON.stringify(` + input + `)).then((result) => sessionStorage[key] = result);
		return key; })()`)
	return func() (result webmcp.Result) {
		a.t.Helper()
		a.Wait(`sessionStorage[` + key + `]`)
		if err := json.Unmarshal([]byte(a.Eval(`JSON.parse(sessionStorage[`+key+`])`)), &result); err != nil {
			a.t.Fatal(err)
		}
		return result
	}
}

func (a visitor) call(name, input string) string {
	a.t.Helper()
	return text(a.start(name, input)())
}
