package webmcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
)

func inBothStores(t *testing.T, test func(*testing.T, webmcp.Option)) {
	t.Run("in memory", func(t *testing.T) { test(t, quiet) })
	t.Run("in a store", func(t *testing.T) { test(t, webmcp.WithStore(new(mapStore))) })
}

func TestNoOneGetsAnothersResultWhicheverHeaderNamesThem(t *testing.T) {
	inBothStores(t, func(t *testing.T, store webmcp.Option) {
		for _, header := range []string{
			"Cookie", "Authorization", "X-Api-Key", "X-Forwarded-User", "X-Zebra",
			"Content-Api-Key", "Mcp-Api-Key", "Mcp-Session-Id", "Sec-Token", "Webmcp-User", "Hx-Auth", "X-Trace-Owner", "X-Retry-Token", "X-V-Ip",
		} {
			r, _ := newCounter(store)
			call := func(headers ...string) reply { return post(r, "/call/add", `{"n":1}`, append(headers, key, header)...) }
			call(header, "ada").want(t, 200, "")
			equal(t, call(header, "ada", "X-Request-Id", "2", "Traceparent", "2").Header().Get("Idempotent-Replayed"), "true")
			for _, other := range []reply{call(header, "eve"), call()} {
				if strings.Contains(other.Body.String(), `"total":1}`) {
					t.Errorf("with the credential in %s, another caller got %s", header, other.Body)
				}
			}
		}
	})
}

func TestAPagesKeyRunsOnceWhateverItsCookiesDo(t *testing.T) {
	inBothStores(t, func(t *testing.T, store webmcp.Option) {
		r, c := newCounter(store)
		for i, route := range []string{"call", "call", "outcome"} {
			post(r, "/"+route+"/add", `{"n":1}`, key, pageKey, "Cookie", fmt.Sprint("seen=", i), "Authorization", fmt.Sprint(i)).want(t, 200, "", `"total":1`)
		}
		equal(t, c.runs.Load(), 1)
	})
}

func TestANewProcessDoesNotRunAnOlderCall(t *testing.T) {
	before := fmt.Sprint(time.Now().Add(-time.Second).UnixMilli())
	r, c := newCounter()
	post(r, "/call/add", `{"n":1}`, key, pageKey, "Webmcp-Made", before).want(t, 502, "OUTCOME_UNKNOWN")
	equal(t, c.runs.Load(), 0)
	var clock struct{ Now int64 }
	equal(t, json.Unmarshal(serve(r, request("GET", "/clock.json", "")).Body.Bytes(), &clock), nil)
	post(r, "/call/add", `{"n":1}`, key, pageKey, "Webmcp-Made", fmt.Sprint(clock.Now)).want(t, 200, "")

	shared, _ := newCounter(webmcp.WithStore(new(mapStore)))
	post(shared, "/call/add", `{"n":1}`, key, pageKey, "Webmcp-Made", before).want(t, 200, "")
}

func TestGuests(t *testing.T) {
	bySession := webmcp.WithCaller(func(req *http.Request) webmcp.Caller {
		return webmcp.Caller{User: req.Header.Get("User"), Session: req.Header.Get("Cookie")}
	})
	inBothStores(t, func(t *testing.T, store webmcp.Option) {
		var traced []webmcp.Caller
		r, c := newCounter(store, bySession, webmcp.WithRateLimit(2, time.Hour), webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) {
			traced = append(traced, trace.Caller)
		}))
		add := func(headers ...string) reply { return post(r, "/call/add", `{"n":1}`, headers...) }
		add(key, "k", "Cookie", "a").want(t, 200, "", `"total":1`)
		add(key, "k", "Cookie", "a", "User", "ada").want(t, 200, "", `"total":1`)
		add(key, "k", "Cookie", "b").want(t, 200, "", `"total":2`)
		add(key, pageKey).want(t, 200, "", `"total":3`)
		add(key, pageKey, "Cookie", "made by that write").want(t, 200, "", `"total":3`)
		equal(t, c.runs.Load(), 3)

		add("Cookie", "a").want(t, 200, "")
		add("Cookie", "a").want(t, 429, "RATE_LIMITED")
		add("Cookie", "b").want(t, 200, "")
		equal(t, traced[0], webmcp.Caller{})
	})
}

func TestWritesUnderWayAreBounded(t *testing.T) {
	began, stalled := make(chan struct{}), make(chan struct{})
	r, _ := newCounter(webmcp.WithLimits(webmcp.Limits{MaxRunningWrites: 2}), webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 50}))
	webmcp.Handle(r, func(_ context.Context, in order) (bool, error) {
		if in.Item == "slow" {
			began <- struct{}{}
			<-stalled
		}
		return true, nil
	}, webmcp.Named("t", "Stall."))
	post(r, "/call/t", `{}`, key, "done").want(t, 200, "")
	for range 2 {
		go post(r, "/call/t", `{"item":"slow"}`)
		<-began
	}
	post(r, "/call/t", `{}`, key, "new").want(t, 503, "UNAVAILABLE", "was not run")
	post(r, "/call/t", `{}`, key, "done").want(t, 200, "")
	post(r, "/call/add", `{"n":1}`).want(t, 200, "")
	close(stalled)
	equal(t, r.Wait(t.Context()), nil)
	post(r, "/call/t", `{}`, key, "new").want(t, 200, "")
}

const uuidKey = "3f2b8c1e-7a4d-4e6f-9b0a-5c8d7e6f1a2b"

func TestAUUIDNamesItsWrite(t *testing.T) {
	inBothStores(t, func(t *testing.T, store webmcp.Option) {
		r, c := newCounter(store)
		call := func(cookie string) reply { return post(r, "/call/add", `{"n":1}`, key, uuidKey, "Cookie", cookie) }
		call("_ga=1").want(t, 200, "")
		call("_ga=2").want(t, 422, "IDEMPOTENCY_KEY_REUSED")
		call("_ga=1").want(t, 200, "", `"total":1`)
		equal(t, c.runs.Load(), 1)
	})
}

func TestAnotherSenderCannotCancelByAUUID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := slowReplica(&mapStore{}, webmcp.Cancellable())
		first := postInBackground(t.Context(), r, key, uuidKey, "Cookie", "ada")
		time.Sleep(time.Second)
		post(r, "/cancel/add", `{"n":7}`, key, uuidKey, "Cookie", "eve")
		(<-first).want(t, 200, "")
	})
}

func TestRequestsThatOnlyWaitAreNotRunningWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := webmcp.New(webmcp.WithLimits(webmcp.Limits{MaxRunningWrites: 2}))
		webmcp.Handle(r, func(context.Context, Add) (int, error) { time.Sleep(time.Second); return 1, nil })
		for _, route := range []string{"call", "outcome", "call"} {
			go post(r, "/"+route+"/add", `{"n":1}`, key, "k")
			synctest.Wait()
		}
		post(r, "/call/add", `{"n":1}`, key, "next").want(t, 200, "")
	})
}

func TestAPageGetsALateCookieWithTheOutcome(t *testing.T) {
	r := webmcp.New()
	webmcp.Handle(r, func(ctx context.Context, _ Add) (int, error) {
		webmcp.SetCookie(ctx, &http.Cookie{Name: "early", Value: "1"})
		webmcp.Progress(ctx, 1, 2, "")
		webmcp.SetCookie(ctx, &http.Cookie{Name: "late", Value: "1"})
		return 1, nil
	})
	lacks(t, post(r, "/call/add", `{"n":1}`, key, pageKey, "Accept", lines).Body.String(), "success")
	got := post(r, "/outcome/add", `{"n":1}`, key, pageKey, "Cookie", "early=1")
	equal(t, got.Body.String(), `{"success":true,"data":1}`)
	contains(t, fmt.Sprint(got.Header()["Set-Cookie"]), "late=1")
}
