package mcpserver_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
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

// send posts a call to erase by a revision of the protocol, and returns the reply's body.
func send(ctx context.Context, url, revision string) string {
	meta := ""
	if revision >= "2026-07-28" {
		meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + revision + `","io.modelcontextprotocol/clientCapabilities":{},` +
			`"io.modelcontextprotocol/clientInfo":{"name":"c","version":"1"}}`
	}
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"erase","arguments":{"count":1}` + meta + `}}`
	req, _ := http.NewRequestWithContext(ctx, "POST", url, strings.NewReader(body))
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"erase"},
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	reply, _ := io.ReadAll(response.Body)
	return string(reply)
}

func TestClosingTheRequestCancelsACancellableWrite(t *testing.T) {
	for revision, want := range map[string]error{"2026-07-28": context.Canceled, "2025-11-25": context.DeadlineExceeded} {
		ctx, leave := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		r := webmcp.New(mcpserver.WithTrustedClientPrompt())
		webmcp.Handle(r, func(ctx context.Context, _ Erase) (bool, error) {
			leave()
			<-ctx.Done()
			ended <- ctx.Err()
			return false, ctx.Err()
		}, webmcp.Cancellable(), webmcp.Timeout(time.Second))
		contains(t, send(ctx, listen(t, r), revision), "canceled")
		contains(t, (<-ended).Error(), want.Error())
	}
}

func TestAWriteThatIsSentAgainRunsOnce(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	var runs atomic.Int64
	broken := make(chan struct{})
	r := webmcp.New(mcpserver.WithTrustedClientPrompt())
	webmcp.Handle(r, func(ctx context.Context, _ Erase) (int64, error) {
		run := runs.Add(1)
		if run == 1 {
			leave()
			<-webmcp.CallFrom(ctx).Request.Context().Done()
			close(broken)
			time.Sleep(time.Second)
		}
		return run, nil
	})
	url := listen(t, r)
	send(ctx, url, "2026-07-28")
	<-broken
	contains(t, json.RawMessage(send(t.Context(), url, "2026-07-28")), `"data":1`)
	contains(t, json.RawMessage(send(t.Context(), url, "2026-07-28")), `"data":2`)
}

func TestAListeningClientDoesNotHoldUpShutdown(t *testing.T) {
	t.Parallel()
	r := webmcp.New()
	webmcp.Handle(r, func(context.Context, Find) (bool, error) { return true, nil })
	server := httptest.NewServer(mcpserver.Handler(r, &mcp.Implementation{Name: "test", Version: "1"}, nil))
	client := mcp.NewClient(&mcp.Implementation{Name: "c"}, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}})
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	if _, err := session.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if err := server.Config.Shutdown(ctx); err != nil {
		t.Error(err)
	}
}
