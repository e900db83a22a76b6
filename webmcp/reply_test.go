package webmcp_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type order struct {
	Item string `json:"item,omitempty"`
}

type placed struct {
	ID int `json:"id,omitempty"`
}

// routeTool returns a registry with the one tool t.
func routeTool[In, Out any](pattern string, handler http.Handler, options ...webmcp.ToolOption) *webmcp.Registry {
	r := webmcp.New(quiet)
	webmcp.HandleRoute[In, Out](r, pattern, handler, append(options, webmcp.Named("t", "A route."))...)
	return r
}

func TestAWriteIsDoneOnlyOnEvidence(t *testing.T) {
	type options = []webmcp.ToolOption
	form, accept := options{webmcp.SendForm()}, options{webmcp.SendForm(), webmcp.AcceptRedirect()}
	const signIn = `<html><input type="password">`
	for _, test := range []struct {
		name    string
		route   http.HandlerFunc
		options options
		code    webmcp.Code
		says    string
	}{
		{"a record", answering(200, `{"id":1}`), nil, "", ""},
		{"no content", answering(204, ""), nil, "", ""},
		{"a record with an error of its own", answering(201, `{"id":1,"error":"last run failed"}`), nil, "", ""},
		{"an empty place for errors", answering(200, `{"errors":[],"error":null}`), nil, "", ""},
		{"one that is indented", answering(200, "{\n  \"id\" : 1,\n  \"errors\" : [ ]\n}"), nil, "", ""},
		{"an indented error with nothing in it", answering(200, `{ "error" : { } }`), nil, "", ""},
		{"accepted, in plain text", answering(202, "Accepted", "Content-Type", "text/plain"), nil, "", ""},
		{"a word of success", answering(200, "OK\n", "Content-Type", "text/plain"), nil, "", ""},
		{"a notice", answering(200, "Down for maintenance", "Content-Type", "text/plain"), nil, "OUTCOME_UNKNOWN", "maintenance"},
		{"a flag", answering(200, `{"success":false,"error":"Out of stock"}`), nil, "INVALID_INPUT", "Out of stock"},
		{"only an error", answering(200, `{"errors":[{"message":"Out of stock"}],"data":null}`), nil, "INVALID_INPUT", "Out of stock"},
		{"an error beside data", answering(200, `{"errors":["Partly"],"data":{"n":1}}`), nil, "OUTCOME_UNKNOWN", "Partly"},
		{"a bare false", answering(200, "false\n"), nil, "OUTCOME_UNKNOWN", "false"},
		{"an error with the code 0", answering(200, `{"error":{"code":0,"message":"ok"}}`), nil, "OUTCOME_UNKNOWN", "ok"},
		{"a conflict with its record", answering(409, `{"code":"stale","current":{"id":1,"notes":"private"}}`), nil, "CONFLICT", "stale"},
		{"a sign-in page for JSON", answering(200, signIn), nil, "OUTCOME_UNKNOWN", "password"},
		{"an error page for a form", answering(200, "<html>No."), form, "OUTCOME_UNKNOWN", "a page"},
		{"a sign-in page that names no error", answering(200, signIn), options{webmcp.RefusedWhen(`class="error"`)}, "OUTCOME_UNKNOWN", "password"},
		{"a page that names no error", answering(200, "<html>Thanks."), options{webmcp.RefusedWhen(`class="error"`)}, "", ""},
		{"htmx is sent to sign in", answering(200, "", "HX-Redirect", "/login"), form, "UNAUTHENTICATED", "/login"},
		{"a redirect that nothing explains", answering(303, "", "Location", "/orders"), form, "OUTCOME_UNKNOWN", "/orders"},
		{"an accepted redirect", answering(303, "", "Location", "/orders"), accept, "", ""},
		{"one that looks like a sign-in", answering(303, "", "Location", "/login"), accept, "OUTCOME_UNKNOWN", "/login"},
		{"one that leads back", answering(303, "", "Location", "/door?next=/orders"), accept, "OUTCOME_UNKNOWN", "/door"},
		{"a gateway gave up", answering(502, ""), nil, "OUTCOME_UNKNOWN", "502"},
		{"a timeout handler gave up", answering(503, "<html>Timeout"), nil, "OUTCOME_UNKNOWN", "503"},
		{"closed for now", answering(503, "", "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), nil, "UNAVAILABLE", `"retryAfterSeconds":3`},
		{"a fault in the server", answering(500, "private"), nil, "INTERNAL", "may have taken effect"},
		{"a code that is also one of gRPC's", answering(409, `{"code":"unavailable","message":"Room 12 is booked"}`), nil, "CONFLICT", "Room 12"},
		{"an envelope's code", answering(200, `{"code":500,"msg":"out of stock","data":null}`), nil, "OUTCOME_UNKNOWN", "out of stock"},
		{"an envelope's code of success", answering(200, `{"code":0,"msg":"ok"}`), nil, "", ""},
		{"a false status", answering(200, `{"status":false,"message":"No"}`), nil, "OUTCOME_UNKNOWN", "No"},
		{"a failed state", answering(200, `{"status":"error","message":"No"}`), nil, "OUTCOME_UNKNOWN", "No"},
		{"a record with a status of its own", answering(200, `{"id":1,"status":3,"code":404}`), nil, "", ""},
		{"a record with errors that the agent would not see", answering(200, `{"id":1,"errors":["Partly"]}`), nil, "OUTCOME_UNKNOWN", "Partly"},
		{"several statuses", answering(207, `{"id":1,"items":[{"status":409}]}`), nil, "OUTCOME_UNKNOWN", ""},
		{"created, in a failed state", answering(201, `{"status":"failed"}`), nil, "", ""},
		{"created, with a false flag", answering(201, `{"id":9,"ok":false}`), nil, "", ""},
		{"XML in place of JSON", answering(200, `<?xml version="1.0"?><error/>`), nil, "OUTCOME_UNKNOWN", ""},
		{"a notice in place of a redirect", answering(200, "Down for maintenance"), accept, "OUTCOME_UNKNOWN", "maintenance"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := post(routeTool[order, placed]("POST /orders", test.route, test.options...), "/call/t", `{}`)
			equal(t, got.code(), test.code)
			contains(t, got.Body.String(), test.says)
			equal(t, strings.Contains(got.Body.String(), "private"), false)
		})
	}
}

func TestAFlagMayBeTheRecordsOwn(t *testing.T) {
	type check struct {
		ID int  `json:"id"`
		OK bool `json:"ok"`
	}
	const record = `{"id":7,"ok":false}`
	onlyID := webmcp.ForResult(schema.Only("id"))
	post(routeTool[order, check]("GET /c", answering(200, record), onlyID), "/call/t", `{}`).want(t, 200, "", `{"id":7}`)
	post(routeTool[order, check]("POST /c", answering(201, record)), "/call/t", `{}`).want(t, 200, "", record)
	equal(t, post(routeTool[order, check]("POST /c", answering(200, record)), "/call/t", `{}`).code(), "OUTCOME_UNKNOWN")
	equal(t, post(routeTool[order, check]("GET /c", answering(200, `{"ok":false}`), onlyID), "/call/t", `{}`).code(), "INVALID_INPUT")
}

func TestAFlashMessageIsRead(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders", func(w http.ResponseWriter, req *http.Request) {
		if req.FormValue("item") == "" {
			http.SetCookie(w, &http.Cookie{Name: "flash", Value: "Name an item."})
		}
		http.Redirect(w, req, "/", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, "/home", http.StatusFound) })
	mux.HandleFunc("GET /home", func(w http.ResponseWriter, req *http.Request) {
		if flash, err := req.Cookie("flash"); err == nil {
			http.SetCookie(w, &http.Cookie{Name: "flash", MaxAge: -1})
			_, _ = io.WriteString(w, `<html><p class="error">`+flash.Value+"</p>")
		}
	})
	r := routeTool[order, struct{}]("POST /orders", mux, webmcp.SendForm(), webmcp.AcceptRedirect(), webmcp.RefusedWhen(`"error">([^<]*)`))
	got := post(r, "/call/t", `{}`)
	got.want(t, 400, "INVALID_INPUT", "Name an item.")
	contains(t, got.Header()["Set-Cookie"][1], "Max-Age=0")
	post(r, "/call/t", `{"item":"tea"}`).want(t, 200, "")
}

func TestARouteThatFallsSilentHasNotSucceeded(t *testing.T) {
	began := make(chan struct{}, 2)
	waits := http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		began <- struct{}{}
		<-req.Context().Done()
	})
	timed := routeTool[order, placed]("POST /orders", waits, webmcp.Timeout(time.Millisecond))
	post(timed, "/call/t", `{}`, key, "k").want(t, 504, "TIMEOUT")
	<-began
	equal(t, timed.Wait(t.Context()), nil)
	post(timed, "/call/t", `{}`, key, "k").want(t, 504, "TIMEOUT")

	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-began; cancel() }()
	cancellable := routeTool[order, placed]("POST /orders", waits, webmcp.Cancellable())
	equal(t, webmcp.CodeOf(cancellable.Call(ctx, webmcp.Call{Tool: "t"}).Error), webmcp.CodeOutcomeUnknown)
}

func TestARefusalThatDidNothingCanBeRetried(t *testing.T) {
	for name, store := range map[string]webmcp.Option{"in memory": quiet, "in a store": webmcp.WithStore(new(mapStore))} {
		t.Run(name, func(t *testing.T) {
			var runs atomic.Int64
			statuses := []int{429, 401, 201, 201}
			r := webmcp.New(store)
			webmcp.HandleRoute[order, placed](r, "POST /orders", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(statuses[runs.Add(1)-1])
			}), webmcp.Named("t", "A route."))
			for _, want := range []webmcp.Code{"RATE_LIMITED", "UNAUTHENTICATED", "", ""} {
				equal(t, post(r, "/call/t", `{}`, key, "k").code(), want)
				equal(t, post(r, "/outcome/t", `{}`, key, "k").code(), want)
			}
			equal(t, runs.Load(), 3)
		})
	}
}

func TestResponsesThatCannotBeResults(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\xff"
	post(routeTool[order, webmcp.File]("GET /a", answering(200, "<a/>", "Content-Type", "text/xml")), "/call/t", `{}`).want(t, 200, "", `"mediaType":"text/xml"`)
	post(routeTool[order, placed]("GET /a", answering(200, png)), "/call/t", `{}`).want(t, 500, "INTERNAL", "image/png")
	post(routeTool[order, string]("GET /a", answering(200, png)), "/call/t", `{}`).want(t, 500, "INTERNAL", "image/png")
	large := `{"id":1,"rest":"` + strings.Repeat("x", 9<<20) + `"}`
	post(routeTool[order, placed]("GET /a", answering(200, large)), "/call/t", `{}`).want(t, 500, "RESULT_TOO_LARGE", "8388608 bytes. Ask for less")
	post(routeTool[order, placed]("POST /a", answering(200, large)), "/call/t", `{}`).want(t, 200, "", "was done")
}

func TestARouteThatIsNotThere(t *testing.T) {
	var log logBuffer
	mux := http.NewServeMux()
	mux.HandleFunc("GET /there", http.NotFound)
	r := webmcp.New(webmcp.WithLogger(log.logger()))
	webmcp.HandleRoute[order, placed](r, "GET /there", mux, webmcp.Named("there", "A route."))
	webmcp.HandleRoute[order, placed](r, "GET /gone", mux, webmcp.Named("gone", "A route."))
	webmcp.HandleRoute[order, placed](r, "GET /hidden", http.TimeoutHandler(mux, time.Minute, ""), webmcp.Named("hidden", "A route."))
	post(r, "/call/there", `{}`).want(t, 404, "NOT_FOUND")
	equal(t, log.String(), "")
	post(r, "/call/gone", `{}`).want(t, 500, "INTERNAL")
	post(r, "/call/hidden", `{}`).want(t, 404, "NOT_FOUND")
	contains(t, log.String(), "has no route GET /gone", "GET /hidden answered as a router does")
}

func TestAHandlerCallsRoutes(t *testing.T) {
	var keys []string
	mux := http.NewServeMux()
	mux.HandleFunc("POST /orders/{item}", func(w http.ResponseWriter, req *http.Request) {
		keys = append(keys, req.Header.Get(key))
		if _, err := req.Cookie("cart"); err != nil && len(keys) > 1 {
			t.Error("a later request lacks the cookie that an earlier one set")
		}
		status := map[string]int{"gone": 500, "taken": 409}[req.PathValue("item")]
		answering(cmp.Or(status, 200), `{"id":7,"message":"from the route"}`, "Set-Cookie", "cart=1; Path=/")(w, req)
	})
	place := webmcp.NewRoute[order, placed]("POST /orders/{item}", mux)
	r := webmcp.New(quiet, webmcp.WithErrorMapper(func(err error) *webmcp.Error {
		if response, ok := errors.AsType[*webmcp.RouteError](err); ok && response.Status == http.StatusConflict {
			return webmcp.Errorf("OUT_OF_STOCK", "None left.")
		}
		return nil
	}))
	webmcp.Handle(r, func(ctx context.Context, in struct{ Items []string }) (last placed, err error) {
		for i := 0; i < len(in.Items) && err == nil; i++ {
			last, err = place.Call(ctx, order{in.Items[i]})
		}
		return last, err
	}, webmcp.Named("t", "Place orders."))

	post(r, "/call/t", `{"Items":["a","b","c"]}`, key, "k").want(t, 200, "", `{"id":7}`)
	if keys[0] != "k" || keys[1] == "k" || keys[1] == keys[2] || keys[2] == "" {
		t.Errorf("the route got the keys %q; want three that differ", keys)
	}
	for input, want := range map[string]string{
		`["taken"]`:     `"OUT_OF_STOCK","message":"None left."`,
		`["a","taken"]`: "None left. Part of the work was done",
		`["a","gone"]`:  "Part of the work was done",
	} {
		keys = nil
		got := post(r, "/call/t", `{"Items":`+input+`}`).Body.String()
		contains(t, got, want)
		equal(t, strings.Contains(got, "from the route"), false)
	}
	keys = nil
	_, err := place.Call(t.Context(), order{"gone"})
	equal(t, err.Error(), "the route answered 500")
	contains(t, panicOf(func() { webmcp.NewRoute[order, placed]("POST /a", mux, webmcp.SendForm(), webmcp.Confirm()) }), "option 2 is for a tool")
	contains(t, panicOf(func() { webmcp.NewRoute[order, placed]("POST /a/{id}", mux) }), "not a field")
}

func TestAProtocolIsFixedByTheDeclaration(t *testing.T) {
	const connect = "POST /shop.v1.Orders/Place"
	notEmpty := answering(400, `{"code":"failed_precondition","message":"Not empty"}`)
	post(routeTool[order, placed](connect, notEmpty), "/call/t", `{}`).want(t, 409, "CONFLICT", "Not empty")
	post(routeTool[order, placed]("POST /orders", notEmpty), "/call/t", `{}`).want(t, 400, "INVALID_INPUT", "Not empty")
	got := post(routeTool[order, placed](connect, answering(503, `{"code":"unavailable","message":"private"}`)), "/call/t", `{}`)
	got.want(t, 503, "UNAVAILABLE", "may have taken effect")
	lacks(t, got.Body.String(), "private")

	type outcome struct {
		Success bool `json:"success"`
		Count   int  `json:"count"`
	}
	post(routeTool[order, outcome](connect, answering(200, `{}`)), "/call/t", `{}`).want(t, 400, "INVALID_INPUT")
	equal(t, post(routeTool[order, outcome](connect, answering(200, `{"success":true}`)), "/call/t", `{}`).Body.String(),
		`{"success":true,"data":{"success":true,"count":0}}`)
}

type bookmark struct {
	ID    int    `json:"id"`
	Title string `json:"title"`
}

func TestAnEmptyResultFitsAnyJSON(t *testing.T) {
	for _, body := range []string{"1", "true", "[]", `"gone"`, `{"n":1}`, "", "OK"} {
		equal(t, post(routeTool[order, struct{}]("DELETE /a?item={item}", answering(200, body)), "/call/t", `{}`).Body.String(), `{"success":true,"data":{}}`)
	}
	post(routeTool[order, bookmark]("POST /a", answering(200, "")), "/call/t", `{}`).want(t, 502, "OUTCOME_UNKNOWN")
}

func TestAReadThatDoesNotFitIsAnError(t *testing.T) {
	var log logBuffer
	wrapped := answering(200, `{"ok":true,"message":{"id":7,"title":"private"}}`, "Content-Type", "application/json")
	strict, lax := webmcp.NewRoute[order, bookmark]("GET /a", wrapped), webmcp.NewRoute[order, placed]("GET /a", wrapped)
	r := webmcp.New(webmcp.WithLogger(log.logger()))
	webmcp.Handle(r, func(ctx context.Context, in order) (bookmark, error) {
		if _, err := lax.Call(ctx, in); err == nil {
			t.Error("a record whose fields are all optional was read as a zero value")
		}
		return strict.Call(ctx, in)
	}, webmcp.Named("t", "Read."))
	got := post(r, "/call/t", `{}`)
	got.want(t, 500, "INTERNAL")
	contains(t, log.String(), got.Error.ID, "GET /a answered 200", "application/json", "members [ok message]", "ReadReply")
	lacks(t, log.String()+got.Body.String(), "private")
}

func TestAStringTakesTheWholeBody(t *testing.T) {
	for body, mediaType := range map[string]string{"{\"n\":1}\n{\"n\":2}\n": "application/x-ndjson", "\"a\"\n\"b\"": "application/jsonl", `{"n":1}`: "application/json"} {
		got := post(routeTool[order, string]("GET /a", answering(200, body, "Content-Type", mediaType)), "/call/t", `{}`)
		equal(t, string(got.Data), asJSON(body))
	}
}

func TestTheMapperSeesARoutesPanic(t *testing.T) {
	r := webmcp.New(quiet, webmcp.WithErrorMapper(func(err error) *webmcp.Error {
		if response, ok := errors.AsType[*webmcp.RouteError](err); ok && response.Status == 500 && errors.Is(err, io.EOF) {
			return webmcp.Errorf(webmcp.CodeNotFound, "There is no more.")
		}
		return nil
	}))
	for name, cause := range map[string]any{"known": io.EOF, "other": "private"} {
		webmcp.HandleRoute[order, placed](r, "POST /a", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(cause) }), webmcp.Named(name, "Panic."))
	}
	post(r, "/call/known", `{}`).want(t, 404, "NOT_FOUND")
	post(r, "/call/other", `{}`).want(t, 500, "INTERNAL", "may have taken effect")
}

func TestReadReply(t *testing.T) {
	for _, test := range []struct {
		name, method string
		route        http.HandlerFunc
		code         webmcp.Code
		says         string
	}{
		{"a success", "POST", answering(200, `{"ok":true,"message":{"id":7,"title":"T"}}`), "", `"data":{"id":7,"title":"T"}}`},
		{"a read", "GET", answering(200, `{"ok":true,"message":{"id":7,"title":"T"}}`), "", `"data":{"id":7,"title":"T"}}`},
		{"a refusal, whatever its status", "POST", answering(500, `{"ok":false,"message":"Taken."}`), "CONFLICT", `"message":"Taken."}`},
		{"a refusal that says created", "POST", answering(201, `{"ok":false,"message":"Taken."}`), "CONFLICT", "Taken."},
		{"a write that it cannot read", "POST", answering(200, `<html>`), "OUTCOME_UNKNOWN", `"id":`},
		{"a read that it cannot read", "GET", answering(200, `<html>`), "INTERNAL", `"id":`},
		{"a read that does not fit", "GET", answering(200, `{"ok":true,"message":"fine"}`), "INTERNAL", ""},
		{"a write whose data does not fit", "POST", answering(200, `{"ok":true,"message":"fine"}`), "", "was done"},
		{"one that it leaves to the SDK", "POST", answering(401, `Sign in.`), "UNAUTHENTICATED", "Sign in."},
		{"one that is too large to be read whole", "POST", answering(200, `{"ok":true,"message":"`+strings.Repeat("x", 9<<20)+`"}`), "OUTCOME_UNKNOWN", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := post(routeTool[order, bookmark](test.method+" /a", test.route, webmcp.ReadReply(unwrap)), "/call/t", `{}`)
			equal(t, got.code(), test.code)
			contains(t, got.Body.String(), test.says)
		})
	}
	panics := webmcp.ReadReply(func(webmcp.Reply) ([]byte, error) { panic("broken") })
	post(routeTool[order, bookmark]("POST /a", answering(200, ""), panics), "/call/t", `{}`).want(t, 500, "INTERNAL", "may have taken effect")

	mux := http.NewServeMux()
	mux.Handle("GET /a", answering(200, `{"ok":true,"message":{"id":7,"title":"Old"}}`))
	mux.HandleFunc("PUT /a", func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = io.WriteString(w, `{"ok":true,"message":`+string(body)+`}`)
	})
	r := routeTool[bookmark, bookmark]("PUT /a", mux, webmcp.MergeFrom("GET /a"), webmcp.ReadReply(unwrap))
	post(r, "/call/t", `{"title":"New"}`).want(t, 200, "", `{"id":7,"title":"New"}`)
}

func TestAFailureAfterAWriteInvitesNoRetry(t *testing.T) {
	for status, effect := range map[int]string{201: `"effect":"partial"`, 502: `"effect":"unknown"`} {
		place := webmcp.NewRoute[order, placed]("POST /orders", answering(status, ""))
		r := webmcp.New(quiet)
		webmcp.Handle(r, func(ctx context.Context, in order) (bool, error) {
			_, _ = place.Call(ctx, in)
			return false, schema.Fault{Path: "item", Message: "is wrong"}
		}, webmcp.Named("t", "Order."))
		for range 2 { // the second is a replay
			got := post(r, "/call/t", `{}`, key, "k")
			got.want(t, 400, "INVALID_INPUT", "item: is wrong", effect, "before trying again")
			equal(t, len(got.Error.Faults), 0)
		}
	}
}

func TestAnEnvelopeWithAnUnfilledStructHoldsNoRecord(t *testing.T) {
	type envelope struct {
		Code int    `json:"code"`
		Data placed `json:"data"`
	}
	for data, want := range map[string]webmcp.Code{`{ }`: "OUTCOME_UNKNOWN", `{"id":0,"owner":{"name":""}}`: "OUTCOME_UNKNOWN", `{"id":7}`: ""} {
		route := answering(200, `{"code":500,"data":`+data+`}`)
		equal(t, post(routeTool[order, envelope]("POST /orders", route), "/call/t", `{}`).code(), want)
	}
}
