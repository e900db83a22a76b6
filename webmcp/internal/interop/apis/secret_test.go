package apis

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/interop/apis/library"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
)

func TestSecretsBehindAnInterfaceAreNotLogged(t *testing.T) {
	type login struct {
		Password string `json:"password" jsonschema:"writeOnly"`
	}
	var log strings.Builder
	r := webmcp.New(protobuf.WithMessages(), webmcp.WithTrace(webmcp.LogTrace(slog.New(slog.NewTextHandler(&log, nil)))))
	webmcp.Handle(r, func(context.Context, struct{}) ([]any, error) {
		return []any{&library.AddBookRequest{LibraryPin: "hunter22"}, login{"hunter33"}}, nil
	}, webmcp.Named("pending", "List what is pending."))
	r.Call(t.Context(), webmcp.Call{Tool: "pending"})
	if got := log.String(); strings.Contains(got, "hunter") || !strings.Contains(got, "libraryPin") {
		t.Errorf("the log is %s", got)
	}
}
