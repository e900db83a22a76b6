package webmcp_test

import (
	"context"
	"encoding/json"
	"testing"
	"testing/synctest"

	"github.com/gowebmcp/sdk/webmcp"
)

type Outer struct {
	webmcp.Tool `name:"outer" description:"Add, by way of another tool."`

	N int `json:"n"`
}

// A deadlock in the bubble fails the test.
func TestKeyedWriteCallsAnotherTool(t *testing.T) {
	for _, test := range []struct {
		name   string
		handle func(*webmcp.Registry)
	}{
		{"with its own Call", func(r *webmcp.Registry) {
			webmcp.Handle(r, func(ctx context.Context, _ Outer) (any, error) {
				call := webmcp.CallFrom(ctx)
				call.Tool = "add"
				return r.Call(ctx, call), nil
			})
		}},
		{"through a route that is the registry", func(r *webmcp.Registry) {
			webmcp.HandleRoute[Outer, json.RawMessage](r, "POST /call/add", r)
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, c := newCounter(oneCallAnHour)
				test.handle(r)
				for range 2 {
					post(r, "/call/outer", `{"n":1}`, key, "k", "Webmcp-Version", "outer's").want(t, 200, "", `"data":{"total":1}`)
				}
				equal(t, c.runs.Load(), 1)
			})
		})
	}
}

func TestKeyReusedOutsideTheCallsContextIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := newCounter()
		webmcp.Handle(r, func(ctx context.Context, _ Outer) (int, error) {
			call := webmcp.CallFrom(ctx)
			call.Tool, call.Request = "add", nil
			return 0, r.Call(context.Background(), call).Error
		})
		got := r.Call(t.Context(), webmcp.Call{Tool: "outer", Input: []byte(`{"n":1}`), IdempotencyKey: "k"})
		equal(t, got.Error.Code, "IDEMPOTENCY_KEY_REUSED")
	})
}
