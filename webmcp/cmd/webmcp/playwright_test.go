package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

const playwrightMCP = "../../../.ci/node_modules/@playwright/mcp/cli.js"

// Microsoft's agent client shows a failure as an error, and has its model ask before a DELETE.
func TestPlaywrightMCPUnderstandsResults(t *testing.T) {
	t.Parallel()
	path, err := browser.Find()
	client, _ := filepath.Abs(playwrightMCP)
	if _, missing := os.Stat(client); err != nil || missing != nil {
		t.Skip("needs a browser, Node and npm packages: run npm ci in .ci")
	}
	type Remove struct {
		webmcp.Tool `name:"remove" description:"Remove a row."`
		ID          int `json:"id" jsonschema:"minimum=1"`
	}
	mux := http.NewServeMux()
	mux.HandleFunc("DELETE /rows/{id}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	mux.Handle("/webmcp/", registryWithBundle(t, func(r *webmcp.Registry) { webmcp.HandleRoute[Remove, struct{}](r, "DELETE /rows/{id}", mux) }))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><script type="module" src="/webmcp/tools.js"></script>`))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	dir := t.TempDir()
	config := `{"browser":{"browserName":"chromium","launchOptions":{"args":["--enable-features=WebMCP"]}}}`
	if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(config), 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("node", client, "--config=config.json", "--headless", "--isolated", "--no-sandbox", "--executable-path", path)
	cmd.Dir = dir // It writes snapshots where it runs.
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	use := func(tool string, arguments map[string]any) (text string, isError bool) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		content, _ := json.Marshal(result.Content)
		return string(content), result.IsError
	}

	shown, _ := use("browser_navigate", map[string]any{"url": server.URL})
	description := ""
	for deadline := time.Now().Add(20 * time.Second); description == ""; shown, _ = use("browser_snapshot", map[string]any{}) {
		if time.Now().After(deadline) {
			t.Fatalf("the client does not list the page's tool, and shows %s", shown)
		}
		for tool, err := range session.Tools(t.Context(), nil) {
			if err == nil && tool.Name == "webmcp_remove" {
				description = tool.Description
			}
		}
	}
	if !strings.Contains(description, "CONSEQUENTIAL") {
		t.Errorf("the model reads %q; want it told to confirm", description)
	}
	if text, isError := use("webmcp_remove", map[string]any{"id": 0}); !isError || !strings.Contains(text, "INVALID_INPUT") {
		t.Errorf("a refused call gave %s, with isError %v; want an error that has its code", text, isError)
	}
	if text, isError := use("webmcp_remove", map[string]any{"id": 7}); isError {
		t.Errorf("a call that succeeded gave the error %s", text)
	}
}
