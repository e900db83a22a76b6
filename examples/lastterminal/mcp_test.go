package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/examples/internal/mcpclient"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

// TestMain lets the test binary be the game.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_GAME") == "" {
		os.Exit(m.Run())
	}
	main()
}

func winOverMCP(t *testing.T, transport mcp.Transport) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, move := range walkthrough {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: move[0], Arguments: json.RawMessage(move[1])})
		if err != nil || result.IsError {
			t.Fatalf("%s: %v, %+v", move[0], err, result)
		}
		if move[0] == "unlock_exit" {
			contains(t, result.Content[0].(*mcp.TextContent).Text, "you have escaped")
		}
	}
	if err := session.Close(); err != nil {
		t.Error(err)
	}
}

func TestWinOverStdio(t *testing.T) {
	t.Parallel()
	game := exec.Command(os.Args[0], "-stdio")
	game.Env = append(os.Environ(), "BE_THE_GAME=1")
	winOverMCP(t, &mcp.CommandTransport{Command: game})
}

func TestWinOverHTTPWhileThePageFollows(t *testing.T) {
	t.Parallel()
	page, url := open(t)
	var path string
	_ = json.Unmarshal([]byte(page.Eval(`fetch("/api/snapshot").then((r) => r.json()).then(({mcp}) => mcp)`)), &path)
	winOverMCP(t, &mcp.StreamableClientTransport{Endpoint: url + path})
	shows(page, "Escaped in")
}

func TestWinWithTheTypeScriptClient(t *testing.T) {
	t.Parallel()
	game, handler := newSession(0), mcpserver.Handler(tools(), implementation, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		handler.ServeHTTP(w, req.WithContext(withSession(req.Context(), game)))
	}))
	defer server.Close()
	results := mcpclient.Run(t, server.URL, walkthrough...).Results
	for _, result := range results {
		contains(t, result, `"success":true,"data":`)
	}
	contains(t, results[len(results)-1], "you have escaped")
}

func TestToolsSuitEveryModel(t *testing.T) {
	t.Parallel()
	manifest := tools().Manifest()
	for _, finding := range append(manifest.Lint(), manifest.Advice()...) {
		t.Error(finding)
	}
}
