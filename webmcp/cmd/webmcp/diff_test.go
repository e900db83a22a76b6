package main

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestDiff(t *testing.T) {
	type Released struct {
		Title string `json:"title"`
		Due   string `json:"due,omitempty"`
	}
	type Proposed struct {
		Title string `json:"title"`
		Due   string `json:"due"`
		Notes string `json:"notes,omitempty"`
	}
	released, proposed, named := webmcp.New(), webmcp.New(), webmcp.Named("add_todo", "Add an item.")
	webmcp.Handle(released, func(context.Context, Released) (bool, error) { return true, nil }, named)
	webmcp.Handle(proposed, func(context.Context, Proposed) (bool, error) { return true, nil }, named)
	server := httptest.NewServer(released)
	t.Cleanup(server.Close)
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	manifest, _ := json.MarshalIndent(proposed.Manifest(), "", "  ")
	live, local := server.URL+"/webmcp/tools.json", file(string(manifest))

	printed := expect(t, exitFault, "BREAKING       add_todo input.due: is now required\n", "diff", live, local)
	if manual, _ := os.ReadFile("../../../docs/production.md"); !strings.Contains(string(manual), printed) {
		t.Errorf("the manual does not show this:\n%s", printed)
	}
	expect(t, exitFault, `{"verdict":"breaking","tool":"add_todo","path":"input.due","message":"is now required"}`, "diff", "--json", live, local)
	expect(t, exitOK, "accepted", "diff", live, local, "--accept", file("# Changes\n\n- `add_todo input.due: is now required`\r\n"))
	expect(t, exitFault, "BREAKING", "diff", live, local, "--accept", file("quick_add_todo input.due: is now required"))
	expect(t, exitOK, "No tool has changed", "diff", local, local)
	expect(t, exitOK, `{"changes":[],"ok":true}`, "diff", "--json", live, live)
	expect(t, exitFault, "add_todo: was removed", "diff", live, file(`{"tools":[]}`))

	pattern := func(text string) string {
		return file(`{"tools":[{"name":"find","inputSchema":{"properties":{"id":{"type":"string","pattern":"` + text + `"}}}}]}`)
	}
	expect(t, exitFault, "CANNOT DECIDE  find input.id: pattern", "diff", pattern("a"), pattern("b"))

	expect(t, exitNoPage, "answered 404", "diff", server.URL+"/gone", local)
	expect(t, exitNoPage, "is not a tools.json", "diff", file("<html>"), local)
	expect(t, exitNoPage, `no list named "tools"`, "diff", file("{}"), local)
	expect(t, exitUsage, "diff OLD NEW", "diff", local)
}
