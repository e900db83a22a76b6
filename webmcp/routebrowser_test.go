package webmcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

const pageKey = "page-0123456789abcdef0123456789abcdef"

func TestARoutesCookiesReachTheBrowser(t *testing.T) {
	var log logBuffer
	r := webmcp.New(webmcp.WithLogger(log.logger()))
	webmcp.HandleRoute[order, struct{}](r, "POST /api/cart/add", answering(204, "", "Clear-Site-Data", `"storage"`,
		"Set-Cookie", "cart=1", "Set-Cookie", `prefs={"a":1}; Path=/`, "Set-Cookie", "user[id]=Zoë; Path=/; Priority=High",
	), webmcp.Named("t", "A route."))
	sent := func(route, idempotencyKey, cookie string) string {
		header := post(r, "/"+route+"/t", `{}`, key, idempotencyKey, "Cookie", cookie).Header()
		return strings.Join(append(header["Set-Cookie"], header["Clear-Site-Data"]...), "|")
	}
	const all = `cart=1; Path=/api/cart|prefs={"a":1}; Path=/|user[id]=Zoë; Path=/; Priority=High|"storage"`
	equal(t, sent("call", pageKey, "a=1"), all)
	contains(t, log.String(), "give it Path=/", "/api/cart")
	equal(t, sent("outcome", pageKey, "a=1"), all) // the page missed the first reply
	equal(t, sent("outcome", pageKey, "a=2"), "")  // someone may have signed out since
	equal(t, sent("call", "k", ""), all)
	equal(t, sent("call", "k", ""), "")
}

func TestAnAgentCannotReplaceTheSitesHeader(t *testing.T) {
	r := routeTool[order, string]("GET /orders", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprint(w, req.Header["X-Tenant"])
	}), webmcp.SendHeader("X-Tenant", "item"))
	post(r, "/call/t", `{"item":"other"}`, "X-Tenant", "mine").want(t, 400, "INVALID_INPUT", "is set by the site")
	post(r, "/call/t", `{"item":"other"}`, "X_Tenant", "mine").want(t, 400, "INVALID_INPUT", "is set by the site")
	post(r, "/call/t", `{}`, "X-Tenant", "mine").want(t, 200, "", "[mine]")
	post(r, "/call/t", `{"item":"other"}`).want(t, 200, "", "[other]")
}

func TestARequestEndsAsUnderNetHTTP(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var ctx context.Context
	r := routeTool[struct{ File webmcp.File }, struct{}]("POST /files", http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		ctx = req.Context() //nolint:fatcontext // the test looks at it afterwards
		equal(t, req.ParseMultipartForm(1), nil)
		held, _ := os.ReadDir(os.TempDir())
		equal(t, len(held), 1)
	}))
	post(r, "/call/t", `{"File":{"name":"a.txt","text":"more than a byte"}}`).want(t, 200, "")
	left, _ := os.ReadDir(os.TempDir())
	equal(t, len(left), 0)
	equal(t, ctx.Err(), context.Canceled)
}

func TestSendAs(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprint(w, req.Header.Get("Content-Type"), " ", string(body), req.Header.Get("Connect-Protocol-Version"))
	})
	asJSON := routeTool[struct{ File webmcp.File }, string]("POST /a", echo, webmcp.SendAs("application/json"))
	post(asJSON, "/call/t", `{"File":{"name":"a.txt","text":"hi"}}`).want(t, 200, "", `application/json {\"File\":\"aGk=\"}`)
	post(routeTool[order, string]("POST /a {item}", echo, webmcp.SendAs("text/xml")), "/call/t", `{"item":"<a/>"}`).want(t, 200, "", `"text/xml <a/>"`)
	contains(t, panicOf(func() { routeTool[order, string]("POST /a", echo, webmcp.SendAs("text/xml")) }), "one string or one file")
	post(routeTool[order, string]("POST /shop.v1.Orders/Place", echo), "/call/t", `{}`).want(t, 200, "", `{}1"`)
}

func TestEachRegistryNamesItsOwnCallers(t *testing.T) {
	inner := webmcp.New(webmcp.WithCaller(func(*http.Request) webmcp.Caller { return webmcp.Caller{User: "inner"} }))
	webmcp.Handle(inner, func(ctx context.Context, _ Look) (string, error) { return webmcp.CallFrom(ctx).Caller.User, nil })
	outer := webmcp.New(byHeader)
	webmcp.HandleRoute[order, any](outer, "POST /call/look", inner, webmcp.Named("by_route", "A route."))
	webmcp.Handle(outer, func(ctx context.Context, _ order) (any, error) {
		return inner.Call(ctx, webmcp.Call{Tool: "look"}).Data, nil
	}, webmcp.Named("by_call", "A call."))
	post(outer, "/call/by_route", `{}`, "User", "outer").want(t, 200, "", `"inner"`)
	post(outer, "/call/by_call", `{}`, "User", "outer").want(t, 200, "", `"outer"`)
}
