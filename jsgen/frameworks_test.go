package jsgen_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func TestHTMX(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.serveNPM("/htmx.js", "htmx.org/dist/htmx.min.js")
	s.mux.HandleFunc("/part", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(50 * time.Millisecond)
		_, _ = fmt.Fprintf(w, `<p data-webmcp-scope="b">%d</p>`, s.total.Load())
	})
	s.page("/boosted", `<body><p data-webmcp-scope="danger"></p>`)
	p := s.open(`<script src="/htmx.js"></script><body hx-boost="true"><a href="/boosted">Go</a>
		<main hx-get="/part" hx-trigger="webmcp:write from:body"><p data-webmcp-scope="a">0</p></main>`)
	waitTools(p, "a", "ab")
	equal(t, p.Eval(callThenList("add", "{n: 4}")+`.then((names) => names + " " + document.querySelector("main").innerText)`), `"ab,add,b,echo 4"`)
	p.Click("a")
	waitTools(p, "erase")
	p.Eval(`history.back()`)
	waitTools(p, "b", "ab")
	console(t, p)
}

// generateInto writes the manifest's files into a new directory that can import the npm packages.
func generateInto(t *testing.T, m webmcp.Manifest) string {
	t.Helper()
	dir := t.TempDir()
	files, err := jsgen.Options{React: true}.Generate(m)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err == nil {
		err = os.Symlink(npm(t, ""), filepath.Join(dir, "node_modules"))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type":"module"}`), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NODE_ENV=development") // StrictMode does nothing in production
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

func TestReactInStrictModeBuiltByVite(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	dir := generateInto(t, s.registry.Manifest())
	if err := os.CopyFS(dir, os.DirFS("testdata/react")); err != nil {
		t.Fatal(err)
	}
	equal(t, run(t, dir, npm(t, ".bin/vite"), "build", "--base=/app/", "--logLevel=warn"), "")
	s.mux.Handle("/app/", http.StripPrefix("/app/", http.FileServer(http.Dir(filepath.Join(dir, "dist")))))

	p := webmcptest.Open(t, s.URL+"/app/")
	waitTools(p, "a", "ab")
	equal(t, p.Eval(`mounts`), "2")
	// The running tool may still be listed; all else has settled.
	equal(t, strings.Replace(p.Eval(callThenList("a", "{}")), `"a,`, `"`, 1), `"ab,add,b,comment,echo,highlight"`)
	waitTools(p, "b", "ab", "comment", "highlight")
	contains(t, text(p.Call("comment", `{"text":"x"}`)), `"taskId":2`)

	// A render with new closures and equal values registers nothing.
	p.Eval(`window.changes = 0; document.modelContext.addEventListener("toolchange", () => changes++); writes.length = 0; setState({taskId: 2, word: "line"})`)
	p.Wait(`document.body.innerText === "line"`)
	contains(t, text(p.Call("highlight", `{"row":3}`)), `"line 3"`)
	p.Call("add", `{"n":1}`)
	equal(t, p.Eval(`[changes, writes]`), `[0,["line add"]]`)
	p.Eval(`setState({taskId: 5, word: "five"})`)
	p.Wait(`document.body.innerText === "five"`)
	contains(t, p.Eval(`__webmcp.tools.comment({text: "x"})`), `"taskId":5`)
	p.Eval(`setState({})`)
	waitTools(p, "b", "ab", "highlight")
	p.Eval(`history.back()`)
	waitTools(p, "a", "ab")
	console(t, p)

	p.Navigate(s.URL + "/app/?new#portal")
	waitTools(p, "comment")
	contains(t, p.Eval(`__webmcp.tools.comment({text: "x"})`), `"taskId":3`)
	p.Eval(`setOpen(true)`)
	p.Wait(`document.activeElement.role === "dialog"`)
	contains(t, p.Eval(`__webmcp.tools.comment({text: "x"})`), `"taskId":4`)

	p = webmcptest.Open(t, s.URL+"/app/", noAPI)
	p.Wait(listed + `.then((names) => names === "a,ab,add,echo")`)
	console(t, p)
}

func TestImportWithoutADocument(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, newSite(t).registry.Manifest())
	equal(t, run(t, dir, "node", "--input-type=module", "-e", `
		const before = Reflect.ownKeys(globalThis).length;
		const m = await import("./tools.js");
		m.activate("a")(); m.subscribe(() => {}); m.configure({});
		console.log((await m.status()).cause, (await m.tools.add({n: 1})).error.code, Reflect.ownKeys(globalThis).length - before);`),
		"no-document UNAVAILABLE 0\n")
}

func TestHooksInServerRendering(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, newSite(t).registry.Manifest())
	equal(t, run(t, dir, "node", "--input-type=module", "-e", `
		import { createElement } from "react";
		import { renderToString } from "react-dom/server";
		import { usePageTool, useScope, useWrites } from "./react.js";
		console.log(renderToString(createElement(() => (useScope("a"), usePageTool("highlight", String), useWrites(String), "drawn"))));`),
		"drawn\n")
}
