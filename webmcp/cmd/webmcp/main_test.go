package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

func TestMain(m *testing.M) {
	startBrowser = browser.Borrow
	dir, err := os.MkdirTemp("", "config")
	defer func() { _ = os.RemoveAll(dir) }()
	configDir = func() (string, error) { return dir, err }
	m.Run()
}

// register is a page's script, written without this SDK.
func register(name, rest string) string {
	return `<script>document.modelContext.registerTool({name: "` + name + `", description: "A tool.", execute: async (input) => input, ` + rest + `})</script>`
}

func serve(t *testing.T, html string, headers ...string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch req.URL.Path {
		case "/":
			for i := 0; i < len(headers); i += 2 {
				w.Header().Set(headers[i], headers[i+1])
			}
			_, _ = io.WriteString(w, "<!doctype html>"+html)
		case "/private":
			http.Redirect(w, req, "/", http.StatusFound)
		case "/called":
			t.Error("a tool was called")
		default:
			http.NotFound(w, req)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func expect(t *testing.T, code int, want string, args ...string) string {
	t.Helper()
	var out strings.Builder
	got := run(t.Context(), args, strings.NewReader(`{"from":"stdin"}`), &out, &out)
	if strings.Contains(out.String(), "no browser found") {
		t.Skip(out.String())
	}
	if got != code || !strings.Contains(out.String(), want) {
		t.Errorf("webmcp %q exited with %d and said:\n%s\nwant %d and %s", args, got, &out, code, want)
	}
	return out.String()
}

func TestUsage(t *testing.T) {
	expect(t, exitOK, "-cookie", "-h")
	expect(t, exitUsage, "use list URL")
	expect(t, exitUsage, "use list URL", "call", "http://127.0.0.1")
	expect(t, exitUsage, "start it with http", "list", "example")
	expect(t, exitUsage, "not JSON", "call", "http://127.0.0.1", "tool", "{")
	expect(t, exitUsage, "must be a JSON object", "call", "http://127.0.0.1", "tool", "[]")
	expect(t, exitUsage, "--approve has no effect on list", "list", "http://127.0.0.1", "--approve")
	expect(t, exitUsage, "--try has no effect on call", "call", "http://127.0.0.1", "tool", "--try")
	expect(t, exitUsage, "'Name: value'", "list", "http://127.0.0.1", "--header", "Bearer a")
}

func TestListAndCall(t *testing.T) {
	t.Parallel()
	url := serve(t, register("echo", `description: "\x1b[2J", annotations: {readOnlyHint: true}, inputSchema: {type: "object", properties: {text: {type: "string"}}}`)+
		register("cookie", `execute: () => { const was = document.cookie; document.cookie = "kept=1; max-age=999"; return was || "none"; }`)+
		register("throws", `execute: () => { throw Error("boom"); }`)+
		register("hangs", `execute: () => new Promise(() => {})`))
	expect(t, exitOK, "echo(text?) [readonly]\n    \\u001b[2J", "list", url)
	expect(t, exitOK, `{"tools":[{"name":"cookie"`, "list", "--json", url)
	expect(t, exitOK, `{"from":"stdin"}`, "call", url, "echo", "-", "--json")
	// Chromium hands over a result with a letter such as é as a string, which must not pass for a success.
	expect(t, exitFault, `"success": false`, "call", url, "echo", `{"success":false,"text":"café"}`)
	expect(t, exitUsage, "has run without asking", "call", url, "echo", "--person=a=1")
	expect(t, exitFault, "boom", "call", url, "throws")
	expect(t, exitOK, "a=1; b=2", "call", url, "cookie", "--cookie", "a=1; b=2")
	expect(t, exitNoTool, `"echo"`, "call", url, "ecko", "--wait=100ms")
	expect(t, exitTimeout, "--timeout", "call", url, "hangs", "--timeout=3s")
	expect(t, exitNoPage, "404", "list", url+"/missing")

	profile := t.TempDir()
	expect(t, exitOK, "none", "call", url, "cookie", "--profile", profile)
	expect(t, exitOK, "kept=1", "call", url, "cookie", "--profile", profile)
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	good := register("good", `execute: () => fetch("/called")`)
	for _, each := range []struct {
		kind, says, url string
		flags           []string
	}{
		{"", "", serve(t, `<script>navigator.modelContext?.provideContext({})</script>`+good), nil},
		{"insecure-origin", "HTTPS", strings.Replace(serve(t, good), "127.0.0.1", "site.test", 1), []string{"--browser-flag=host-resolver-rules=MAP site.test 127.0.0.1"}},
		{"origin-agent-cluster", "Send ?1", serve(t, good, "Origin-Agent-Cluster", "?0"), nil},
		{"permissions-policy", "tools=(self)", serve(t, good, "Permissions-Policy", "tools=()"), nil},
		{"origin-trial", "no origin-trial token", serve(t, good), []string{"--public"}},
		{"origin-trial", "refused the page's", serve(t, good, "Origin-Trial", "AAAA"), []string{"--public"}},
		{"rejected", "Duplicate", serve(t, good+good), nil},
		{"rejected", "bad name", serve(t, register("bad name", "")), nil},
		{"removed-api", "navigator.modelContext", serve(t, `<script>if ("modelContext" in navigator) navigator.modelContext.registerTool({})</script>`), nil},
		{"removed-api", "provideContext", serve(t, `<script>document.modelContext.provideContext({tools: []})</script>`), nil},
		{"removed-api", "unregisterTool", serve(t, good+`<script>document.modelContext.unregisterTool("good")</script>`), nil},
		{"form", "tooldescription", serve(t, `<form toolname="find"><input name="q"></form>`), nil},
		{"page-error", "tools.js", serve(t, `<script type="module" src="/tools.js"></script>`), nil},
		{"page-error", "Content Security Policy", serve(t, good, "Content-Security-Policy", "script-src 'self'"), nil},
		{"redirected", "--cookie", serve(t, "Sign in") + "/private", nil},
		{"http-status", "404", serve(t, good) + "/missing", nil},
		{"no-tools", "never called", serve(t, "Nothing"), nil},
		{"lint", "list of types", serve(t, register("union", `inputSchema: {type: "object", properties: {a: {type: ["null", "string"]}}}`)), nil},
	} {
		t.Run(each.kind, func(t *testing.T) {
			t.Parallel()
			faults := min(len(each.kind), 1)
			out := expect(t, faults, each.says, append(each.flags, "doctor", each.url, "--json", "--wait=500ms")...)
			var report struct{ Findings []finding }
			if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Findings) != faults || faults > 0 && report.Findings[0].Kind != each.kind {
				t.Errorf("got %s; want the one finding %q", out, each.kind)
			}
		})
	}
}
