package jsgen_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestRuntimeModulesImportOneWay(t *testing.T) {
	importPath := regexp.MustCompile(`(?:from|import) "\./([^"]+\.ts)"`) // Imports of types count too.
	files, _ := filepath.Glob("runtime/*.ts")
	imports := map[string][]string{}
	for _, file := range files {
		for _, match := range importPath.FindAllStringSubmatch(readFile(t, file), -1) {
			imports[filepath.Base(file)] = append(imports[filepath.Base(file)], match[1])
		}
	}
	if !slices.Contains(imports["index.ts"], "call.ts") {
		t.Fatalf("index.ts imports %q; want call.ts among them", imports["index.ts"])
	}
	acyclic := map[string]bool{}
	var visit func(chain []string, module string)
	visit = func(chain []string, module string) {
		if start := slices.Index(chain, module); start >= 0 {
			t.Fatalf("import cycle: %s → %s", strings.Join(chain[start:], " → "), module)
		}
		if acyclic[module] {
			return
		}
		for _, imported := range imports[module] {
			visit(append(chain, module), imported)
		}
		acyclic[module] = true
	}
	for module := range imports {
		visit(nil, module)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// serveFirstRelease serves the site's tools at /first.js, with the runtime as it was first released.
func (s *site) serveFirstRelease() {
	tools, _, _ := strings.Cut(script(s.t, s.registry.Manifest()), "\n];\n")
	s.script("/first.js", tools+"\n];\n"+readFile(s.t, "testdata/first-release.js"))
}

func TestNewBundleTakesOverFromTheFirstRelease(t *testing.T) {
	s := newSite(t)
	s.serveFirstRelease()
	p := webmcptest.Open(t, s.bare("/old", `<p id="one" data-webmcp-scope="b"></p>`))
	p.Eval(`import("/first.js").then((old) => {
		window.old = old; window.heard = []; window.endTask = old.activate("task", {values: {taskId: 3}});
		old.configure({headers: () => ({"X-Old": "kept"})});
		old.implement("highlight", ({row}) => "row " + row);
		old.subscribe(({phase, tool}) => { heard.push(phase + " " + tool); });
	})`)
	waitTools(p, "b", "ab", "comment", "highlight")
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":1}`)

	equal(t, p.Eval(`import("/webmcp/tools.js").then((m) => m.status()).then(({tools, cause}) => cause ?? tools.sort().join())`), `"ab,add,b,comment,echo,highlight"`)
	p.Eval(`heard.length = 0`)
	contains(t, text(p.Call("comment", `{"text":"x"}`)), `"taskId":3`)
	equal(t, s.lastHeader("Webmcp-Confirm"), "false") // Only the new runtime sends it.
	equal(t, s.lastHeader("X-Old"), "kept")
	equal(t, p.Eval(`heard`), `["call comment","result comment"]`)
	equal(t, text(p.Call("highlight", `{"row":2}`)), `{"success":true,"data":"row 2"}`)
	equal(t, p.Eval(`old.tools.add({n: 1})`), `{"success":true,"data":2}`)

	p.Eval(`endTask(); one.remove(); old.activate("a"); 0`)
	waitTools(p, "a", "ab", "highlight")
	console(t, p)
}

// After a rollback the first release's bundle is refused the names, and the tools that are there go on working.
func TestFirstReleaseLoadedAfterANewBundle(t *testing.T) {
	s := newSite(t)
	s.serveFirstRelease()
	p := s.open("")
	waitTools(p)
	equal(t, p.Eval(`import("/first.js").then((old) => old.tools.add({n: 1}))`), `{"success":true,"data":1}`)
	equal(t, text(p.Call("add", `{"n":1}`)), `{"success":true,"data":2}`)
	console(t, p, "no other script or form uses a tool's name")
}
