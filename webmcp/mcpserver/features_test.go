package mcpserver_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

func TestProgressImagesAndAuthorizedTools(t *testing.T) {
	for _, transport := range []string{"HTTP", "in memory"} {
		t.Run(transport, func(t *testing.T) {
			heard := make(chan *mcp.ProgressNotificationParams, 2)
			var reports []*mcp.ProgressNotificationParams
			r := webmcp.New(webmcp.WithAuthorizedOnly())
			webmcp.Handle(r, func(ctx context.Context, _ Find) ([]webmcp.File, error) {
				for _, message := range []string{"drawing", "still drawing"} {
					webmcp.Progress(ctx, 1, 2, message)
					reports = append(reports, <-heard) // so it came before the result
				}
				return []webmcp.File{{Name: "chart.png", Data: []byte{0, 1, 2}}, {Name: "rows.txt", Data: []byte("a,b")}}, nil
			})
			webmcp.Handle(r, func(context.Context, Erase) (bool, error) { return true, nil },
				webmcp.Authorize(func(context.Context) error { return webmcp.Errorf(webmcp.CodeForbidden, "No.") }))

			var connection mcp.Transport = &mcp.StreamableClientTransport{Endpoint: listen(t, r)}
			if transport != "HTTP" {
				clientEnd, serverEnd := mcp.NewInMemoryTransports()
				connection = clientEnd
				if _, err := mcpserver.New(r, &mcp.Implementation{Name: "test"}).Connect(t.Context(), serverEnd, nil); err != nil {
					t.Fatal(err)
				}
			}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
				ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { heard <- req.Params },
			}).Connect(t.Context(), connection, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = session.Close() }()

			listed, err := session.ListTools(t.Context(), nil)
			if err != nil || len(listed.Tools) != 1 || listed.Tools[0].Name != "find" {
				t.Fatalf("got %v, %v; want only find", listed, err)
			}
			params := &mcp.CallToolParams{Name: "find", Arguments: map[string]int{"id": 1}}
			params.SetProgressToken("mine")
			result, err := session.CallTool(t.Context(), params)
			if err != nil {
				t.Fatal(err)
			}
			contains(t, reports, `"progressToken":"mine"`, `"progress":1,`, `"progress":1.001`, `"total":2`, "still drawing")
			contains(t, result.Content[1], `"type":"image"`, `"mimeType":"image/png"`, `"data":"AAEC"`)
			contains(t, result.StructuredContent, `"bytes":3`, `"text":"a,b"`)
			if whole, _ := json.Marshal(result); strings.Count(string(whole), "AAEC") != 1 || strings.Contains(string(whole), "warning") {
				t.Errorf("got %s; want the image once, and no warning", whole)
			}
		})
	}
}
