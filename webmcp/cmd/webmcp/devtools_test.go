package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

const devToolsMCP = "../../../.ci/node_modules/chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js"

// Google's agent client goes from a site's first page to a tool in another page's dialog, with
// nothing but the page's own tools.
func TestChromeDevToolsMCPReachesADialog(t *testing.T) {
	t.Parallel()
	path, err := browser.Find()
	if _, missing := os.Stat(devToolsMCP); err != nil || missing != nil {
		t.Skip("needs a browser, Node and npm packages: run npm ci in .ci")
	}
	url := serveShop(t)
	cmd := exec.Command("node", devToolsMCP, "--categoryExperimentalWebmcp", "--headless", "--isolated", "--executablePath", path,
		"--chromeArg=--enable-features=WebMCP", "--chromeArg=--no-sandbox", "--no-usage-statistics", "--no-performance-crux")
	cmd.Env = append(os.Environ(), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	use := func(tool string, arguments map[string]any) string {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(result.Content)
		return string(text)
	}
	pages := use("new_page", map[string]any{"url": url})
	selected := regexp.MustCompile(`n(\d+): [^\\]*\[selected\]`).FindStringSubmatch(pages)
	if selected == nil {
		t.Fatalf("no page is selected in %s", pages)
	}
	page, _ := strconv.Atoi(selected[1])
	for _, step := range []struct{ listed, tool, input, want string }{
		{"Has the tools: export", "open_view", `{"view":"Orders"}`, "loading"},
		{"Order 7", "open_view", `{"view":"Order 7"}`, "refund"},
		{"Refund the open order", "refund", `{}`, "refunded order 7"},
	} {
		listed := ""
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(listed, step.listed); {
			if time.Now().After(deadline) {
				t.Fatalf("the tools are %s; want %q", listed, step.listed)
			}
			listed = use("list_webmcp_tools", map[string]any{"pageId": page})
		}
		got := use("execute_webmcp_tool", map[string]any{"pageId": page, "toolName": step.tool, "input": step.input})
		if !strings.Contains(got, step.want) {
			t.Fatalf("%s %s gave %s; want %q", step.tool, step.input, got, step.want)
		}
	}
}
