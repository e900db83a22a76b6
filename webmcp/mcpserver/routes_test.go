package mcpserver_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestWhatAClientIsTold(t *testing.T) {
	type text struct {
		Text string `json:"text,omitempty"`
	}
	r := webmcp.New(webmcp.WithLogger(slog.New(slog.DiscardHandler)), webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 10 << 20}))
	webmcp.HandleRoute[text, Node](r, "DELETE /nodes?text={text}", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"id":7,"kids":[]}`)
	}), webmcp.Named("delete", "Delete."))
	webmcp.Handle(r, func(ctx context.Context, in text) (int, error) {
		for _, done := range []int{3, 3, 5} {
			webmcp.Progress(ctx, done, 3, "")
		}
		return len(in.Text), nil
	}, webmcp.Named("measure", "Measure."))
	reports := make(chan *mcp.ProgressNotificationParams, 3)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "c"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { reports <- req.Params },
	}).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: listen(t, r)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()

	list, _ := session.ListTools(t.Context(), nil)
	contains(t, list.Tools[0].Annotations, `"destructiveHint":true`)
	if hints := list.Tools[1].Annotations; hints.DestructiveHint != nil || hints.OpenWorldHint != nil {
		t.Errorf("a plain write has the hints %+v; want neither of the two that nothing shows", hints)
	}
	deleted, _ := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "delete"})
	contains(t, deleted.StructuredContent, `"id":7`, "do not rely on them: children")

	large := &mcp.CallToolParams{Name: "measure", Arguments: text{strings.Repeat("x", 5<<20)}}
	large.SetProgressToken("p")
	measured, err := session.CallTool(t.Context(), large)
	if err != nil {
		t.Fatal(err)
	}
	contains(t, measured.StructuredContent, `"data":5242880`)
	for last, i := 0.0, 0; i < 3; i++ {
		report := <-reports
		if report.Progress <= last || report.Progress > report.Total {
			t.Errorf("after %v came %v of %v", last, report.Progress, report.Total)
		}
		last = report.Progress
	}
}
