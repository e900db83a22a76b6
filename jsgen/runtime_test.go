package jsgen_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
)

// runtimeImports returns the modules that each of the runtime's modules imports. Imports of types count too.
func runtimeImports(t *testing.T) map[string][]string {
	importPath := regexp.MustCompile(`(?:from|import) "(\.[^"]+\.ts)"`)
	imports := map[string][]string{}
	equal(t, fs.WalkDir(os.DirFS("runtime"), ".", func(module string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(module, ".ts") && !strings.HasSuffix(module, ".d.ts") {
			imports[module] = nil
			for _, match := range importPath.FindAllStringSubmatch(readFile(t, "runtime/"+module), -1) {
				imports[module] = append(imports[module], path.Join(path.Dir(module), match[1]))
			}
		}
		return err
	}), nil)
	if !slices.Contains(imports["page/call.ts"], "core/call.ts") {
		t.Fatalf("page/call.ts imports %q; want core/call.ts among them", imports["page/call.ts"])
	}
	return imports
}

func TestRuntimeModulesImportOneWay(t *testing.T) {
	imports := runtimeImports(t)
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

func TestRuntimeKeepsItsLayers(t *testing.T) {
	knowsAPI := regexp.MustCompile(`modelContext|registerTool|waitForToolsUntil|toolchange|agentInvoked`)
	for module, imports := range runtimeImports(t) {
		for _, imported := range imports {
			if strings.HasPrefix(module, "core/") && !strings.HasPrefix(imported, "core/") {
				t.Errorf("%s imports %s; want the core to stand alone", module, imported)
			}
			if !strings.HasPrefix(module, "features/") && strings.HasPrefix(imported, "features/") {
				t.Errorf("%s imports %s; want only features to import one", module, imported)
			}
		}
		if found := knowsAPI.FindString(readFile(t, "runtime/"+module)); found != "" && module != "host/modelcontext.ts" {
			t.Errorf("%s mentions %s; want only host/modelcontext.ts to know the browser's API", module, found)
		}
	}
}

// A bundler keeps whatever may have a side effect, so it must keep nothing of modules whose exports are not used.
func TestImportingAModuleDoesNothing(t *testing.T) {
	var entry strings.Builder
	for module := range runtimeImports(t) {
		if !strings.HasPrefix(module, "react/") { // They import React, and the generated module.
			entry.WriteString(`import "./` + module + `";`)
		}
	}
	dir, _ := filepath.Abs("runtime")
	built := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry.String(), ResolveDir: dir}, Loader: map[string]api.Loader{".css": api.LoaderText},
		Bundle: true, Format: api.FormatESModule, MinifyWhitespace: true,
	})
	if len(built.Errors) > 0 {
		t.Fatal(built.Errors[0].Text)
	}
	equal(t, strings.TrimSpace(string(built.OutputFiles[0].Contents)), "")
}

func TestTheCoreRunsWithNoDOM(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t), t.TempDir()
	npm(t, "")
	built := api.Build(api.BuildOptions{EntryPoints: []string{"testdata/core-in-node.js"}, Bundle: true, Write: true, Outfile: filepath.Join(dir, "core.js")})
	equal(t, len(built.Errors), 0)
	add, _ := json.Marshal(s.registry.Manifest().Tools[1])
	equal(t, run(t, dir, "node", "core.js", s.URL+"/webmcp", string(add)), `{"success":true,"data":2}`+"\n")
	equal(t, s.lastHeader("Authorization"), "Bearer node")
}

func TestTheBundleRunsInAUnitTestsDOM(t *testing.T) {
	t.Parallel()
	for _, library := range []string{"jsdom", "happy-dom"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			npm(t, library)
			s := newSiteWith(t, func(s *site) {
				webmcp.Handle(s.registry, same[Move], webmcp.Cancellable())
			}, webmcp.WithRefresh(), webmcp.WithBroadcast(), webmcp.WithAuthorizedOnly())
			s.bare("/{$}", `<main id="main" data-webmcp-refresh data-webmcp-scope="task" data-webmcp-values='{"taskId":7}'><input></main>`)
			dir := generateInto(t, s.registry.Manifest())
			equal(t, os.WriteFile(filepath.Join(dir, "test.js"), []byte(readFile(t, "testdata/in-node-dom.js")), 0o644), nil)
			equal(t, run(t, dir, "node", "test.js", library, s.URL), `[[2,{"text":"x","taskId":7},"row 3",{}],"unsupported",["from a listener"]]`+"\n")
		})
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
