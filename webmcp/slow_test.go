package webmcp_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

const lines = "application/x-ndjson"

// slowReplica has a write that takes twelve seconds, unless it is cancelled.
func slowReplica(store webmcp.Store, options ...webmcp.ToolOption) *webmcp.Registry {
	r := webmcp.New(byHeader, webmcp.WithStore(store), quiet)
	webmcp.Handle(r, func(ctx context.Context, in Add) (int, error) {
		for second := range 12 {
			webmcp.Progress(ctx, second, 12, "adding")
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		}
		return in.N, nil
	}, options...)
	return r
}

func postInBackground(ctx context.Context, h http.Handler, headers ...string) <-chan reply {
	done := make(chan reply, 1)
	go func() { done <- serve(h, request("POST", "/call/add", `{"n":7}`, headers...).WithContext(ctx)) }()
	return done
}

func TestAnotherReplicaShowsThatAWriteIsRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := &mapStore{}
		first := postInBackground(t.Context(), slowReplica(store), "Idempotency-Key", "k")
		other, signs := slowReplica(store), map[string]bool{}
		time.Sleep(2 * time.Second)
		ask := func() reply { return post(other, "/outcome/add", `{"n":7}`, "Idempotency-Key", "k", "Accept", lines) }
		got := ask()
		contains(t, got.Body.String(), `"total":12,"message":"adding"}`+"\n")
		for ; got.Code == http.StatusAccepted; got = ask() {
			signs[got.Header().Get("Webmcp-Running")] = true
		}
		got.want(t, 200, "", `"data":7`)
		if len(signs) < 9 {
			t.Errorf("got the signs of life %v; want a new one each second", signs)
		}
		// A client that did not ask for lines gets one result.
		equal(t, (<-first).Body.String(), `{"success":true,"data":7}`)
	})
}

func TestCancelling(t *testing.T) {
	ada := []string{"Idempotency-Key", "k", "User", "ada"}
	for name, test := range map[string]func(t *testing.T, one, other *webmcp.Registry){
		"through another replica": func(t *testing.T, one, other *webmcp.Registry) {
			first := postInBackground(t.Context(), one, ada...)
			time.Sleep(time.Second)
			post(other, "/cancel/add", `{"n":7}`, ada...).want(t, 499, webmcp.CodeCancelled, "stopped")
			(<-first).want(t, 499, webmcp.CodeCancelled, "stopped")
		},
		"before the call arrives": func(t *testing.T, one, other *webmcp.Registry) {
			post(other, "/cancel/add", `{"n":7}`, ada...).want(t, 502, webmcp.CodeOutcomeUnknown)
			post(one, "/call/add", `{"n":7}`, ada...).want(t, 499, webmcp.CodeCancelled, "before it began")
		},
		"too late": func(t *testing.T, one, other *webmcp.Registry) {
			post(one, "/call/add", `{"n":7}`, ada...)
			post(other, "/cancel/add", `{"n":7}`, ada...).want(t, 200, "", `"data":7`)
		},
		"not by another user, nor by a lost connection": func(t *testing.T, one, other *webmcp.Registry) {
			ctx, drop := context.WithCancel(t.Context())
			first := postInBackground(ctx, one, ada...)
			time.Sleep(time.Second)
			drop()
			post(other, "/cancel/add", `{"n":7}`, "Idempotency-Key", "k", "User", "bob")
			(<-first).want(t, 200, "")
		},
		"not without the option": func(t *testing.T, _, _ *webmcp.Registry) {
			post(slowReplica(&mapStore{}), "/cancel/add", `{"n":7}`, ada...).want(t, 400, webmcp.CodeBadRequest, "Cancellable")
		},
		"from Go": func(t *testing.T, one, _ *webmcp.Registry) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			equal(t, one.Call(ctx, webmcp.Call{Tool: "add", Input: []byte(`{"n":7}`)}).Status(), 499)
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				store := &mapStore{}
				test(t, slowReplica(store, webmcp.Cancellable()), slowReplica(store, webmcp.Cancellable()))
			})
		})
	}
}

func TestProgressIsBoundedAndWarnsOfALateCookie(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log logBuffer
		r := webmcp.New(webmcp.WithLogger(log.logger()))
		webmcp.Handle(r, func(ctx context.Context, _ Look) (bool, error) {
			for i := range 10_000 {
				webmcp.Progress(ctx, i+1, 10_000, strings.Repeat("x", 1000))
			}
			webmcp.SetCookie(ctx, &http.Cookie{Name: "late", Value: "1"})
			return true, nil
		})
		body := post(r, "/call/look", `{}`, "Accept", lines).Body.String()
		contains(t, body, `"done":10000`, "\n"+`{"success":true,"data":true,"warning":"A cookie that the call set could not be delivered`)
		if len(body) > 20_000 {
			t.Errorf("the reply has %d bytes; want most reports dropped, and each cut", len(body))
		}
		contains(t, log.String(), "call SetCookie first")
		webmcp.Progress(t.Context(), 1, 2, "Outside a call, this does nothing.")
	})
}
