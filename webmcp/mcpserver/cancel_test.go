package mcpserver_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/mcpserver"
)

func listen(t *testing.T, r *webmcp.Registry) string {
	server := httptest.NewServer(mcpserver.Handler(r, &mcp.Implementation{Name: "test", Version: "1"}, nil))
	t.Cleanup(server.Close)
	return server.URL
}

func TestClosingTheRequestCancelsARead(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ Find) (bool, error) {
		leave()
		<-ctx.Done()
		ended <- ctx.Err()
		return false, ctx.Err()
	}, webmcp.Timeout(10*time.Second))

	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"find","arguments":{"id":1}}}`
	req, _ := http.NewRequestWithContext(ctx, "POST", listen(t, r), strings.NewReader(body))
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-11-25"},
	}
	response, err := http.DefaultClient.Do(req)
	if err == nil {
		_ = response.Body.Close()
		t.Fatalf("got %s; want no reply", response.Status)
	}
	contains(t, (<-ended).Error(), context.Canceled.Error())
}
