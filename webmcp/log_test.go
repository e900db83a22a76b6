package webmcp_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestLogCallsNamesFieldsAndWarningsWithoutValues(t *testing.T) {
	type Order struct {
		webmcp.Tool `name:"order" description:"Order."`

		Lines []struct {
			Qty int `json:"qty"`
		} `json:"lines"`
		Shares map[string]int `json:"shares,omitempty"`
	}
	var log strings.Builder
	r := webmcp.New(webmcp.WithTrace(webmcp.LogCalls(slog.New(slog.NewTextHandler(&log, nil)))), webmcp.WithLimits(webmcp.Limits{MaxResultBytes: 10}))
	webmcp.Handle(r, func(context.Context, Order) (string, error) { return "private, and too long", nil })
	for input, want := range map[string]string{
		`{"lines":[{"qty":"private"},{"qty":"private"}]}`:          "fields=[lines[].qty]",
		`{"lines":[],"shares":{"private@example.com \"]":"many"}}`: "fields=[shares.*]",
		`{"lines":[],"private":1}`:                                 "fields=[*]",
		`{"lines":[]}`:                                             "warning=true",
	} {
		log.Reset()
		r.Call(t.Context(), webmcp.Call{Tool: "order", Input: []byte(input)})
		if line := log.String(); !strings.HasSuffix(line, want+"\n") || strings.Contains(line, "private") {
			t.Errorf("%s logged %s; want %s", input, line, want)
		}
	}
}
