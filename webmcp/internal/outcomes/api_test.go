package outcomes

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"

	"github.com/gowebmcp/sdk/webmcp"
)

// A generator makes the random choices of one case.
type generator struct{ *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 0))} }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

type object = map[string]any

func merged(objects ...object) object {
	all := object{}
	for _, each := range objects {
		maps.Copy(all, each)
	}
	return all
}

// A reply is what an API, or a proxy in front of it, answers.
type reply struct {
	status int
	header http.Header
	body   string
}

func jsonReply(status int, value any) reply {
	body, _ := json.Marshal(value)
	return reply{status, http.Header{"Content-Type": {"application/json"}}, string(body)}
}

func page(status int, body string) reply {
	return reply{status, http.Header{"Content-Type": {"text/html"}}, "<html>" + body}
}

func redirect(status int, to string) reply { return reply{status, http.Header{"Location": {to}}, ""} }

func (r reply) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.body)
}

type (
	order struct {
		Item string `json:"item"`
	}
	receipt struct {
		ID   int    `json:"id"`
		Item string `json:"item"`
	}
	// A job has fields of its own whose names an envelope has too.
	job struct {
		ID     int  `json:"id"`
		Status any  `json:"status,omitempty"`
		Code   int  `json:"code,omitempty"`
		OK     bool `json:"ok,omitempty"`
		Error  any  `json:"error,omitempty"`
	}
	optional struct {
		ID int `json:"id,omitempty"`
	}
)

// A resultType is the Out of a route's tool.
type resultType struct {
	name    string
	declare func(r *webmcp.Registry, pattern string, handler http.Handler, options ...webmcp.ToolOption)
	// hasID and requiresID say what it makes of a record's ID.
	hasID, requiresID bool
}

var (
	noResult    = resultType{name: "struct{}", declare: webmcp.HandleRoute[order, struct{}]}
	receiptType = resultType{"receipt", webmcp.HandleRoute[order, receipt], true, true}
	jobType     = resultType{"job", webmcp.HandleRoute[order, job], true, true}
	resultTypes = []resultType{
		noResult, receiptType, jobType,
		{"*receipt", webmcp.HandleRoute[order, *receipt], true, true},
		{"optional", webmcp.HandleRoute[order, optional], true, false},
		{name: "map", declare: webmcp.HandleRoute[order, object]},
	}
)

// An api takes one order. It stores it or refuses it, and has a way of saying which.
type api struct {
	style, pattern   string
	result           resultType
	options          []webmcp.ToolOption
	success, refusal reply
	// partly, if it has a status, is the answer after storing a part of the order.
	partly reply
	// isPlain reports that its statuses alone tell the truth, or that its options describe it in full.
	isPlain bool
}

var styles = []func(generator) api{honest, honest, enveloped, withForms, connect}

// record returns a stored order. Its own fields may look like those of a failure.
func record(g generator, looksFailed, hasFlag bool) object {
	own := []object{{}}
	if looksFailed {
		own = append(own, object{"status": "failed"}, object{"status": 3}, object{"code": 404}, object{"status": false})
	}
	if hasFlag {
		own = append(own, object{"ok": false}, object{"error": "The last run failed."})
	}
	return merged(object{"id": 9, "item": "tea"}, pick(g, own...))
}

func honest(g generator) api {
	a := api{style: "honest statuses", pattern: pick(g, "POST /orders", "PATCH /orders", "DELETE /orders?item={item}"), result: pick(g, resultTypes...), isPlain: true}
	a.success = pick(g,
		jsonReply(http.StatusCreated, record(g, true, true)), reply{status: http.StatusNoContent}, reply{status: http.StatusCreated},
		jsonReply(http.StatusCreated, object{"status": pick(g, "queued", "failed")}),
		jsonReply(pick(g, http.StatusOK, http.StatusAccepted), record(g, a.result.hasID, false)))
	if a.result.name == noResult.name && g.oneIn(2) {
		a.success = pick(g, jsonReply(http.StatusOK, pick[any](g, 1, true, []int{}, object{})), reply{status: http.StatusOK, body: pick(g, "", "OK")})
	}
	status := pick(g, 400, 401, 403, 404, 409, 410, 412, 422, 429)
	a.refusal = pick(g, page(status, "No."), reply{status: status, body: "No."}, jsonReply(status, record(g, true, true)),
		jsonReply(status, object{"code": pick[any](g, "unavailable", "internal", "canceled", "sold_out", 14), "message": "No.", "details": []int{}}))
	return a
}

// enveloped answers 200 whatever happens, and says the rest in JSON.
func enveloped(g generator) api {
	message := object{pick(g, "message", "msg", "detail"): "Sold out."}
	extra := pick(g, object{}, object{"data": nil}, object{"requestId": "r1"}, object{"timestamp": 1})
	signs := pick(g,
		[2]object{{"success": true}, {"success": false}}, [2]object{{"ok": true}, {"ok": false}},
		[2]object{{"code": 0}, {"code": pick(g, 500, 1, -1, 40001)}}, [2]object{{"status": 200}, {"status": 400}},
		[2]object{{"status": true}, {"status": false}}, [2]object{{"status": "ok"}, {"status": pick(g, "error", "FAILED")}},
		[2]object{{"error": nil}, {"error": "Sold out."}}, [2]object{{"errors": []int{}}, {"errors": []object{message}}})
	a := api{style: "an envelope", pattern: "POST /orders", result: pick(g, resultTypes...)}
	a.success = jsonReply(http.StatusOK, merged(signs[0], pick(g, record(g, false, false), object{"data": record(g, false, false)}, object{"id": 9, "ok": false})))
	a.refusal = jsonReply(http.StatusOK, merged(signs[1], message, extra))
	a.partly = jsonReply(http.StatusMultiStatus, object{"id": 9, "items": []object{{"status": 201}, {"status": 409}}})
	if a.result.name != jobType.name && g.oneIn(2) { // A job would show the agent its error.
		a.partly = jsonReply(http.StatusOK, object{"id": 9, pick(g, "error", "errors"): []string{"One item is sold out."}})
	}
	return a
}

func withForms(g generator) api {
	return api{
		style: "forms", pattern: "POST /orders", result: noResult, isPlain: true,
		options: []webmcp.ToolOption{webmcp.SendForm(), webmcp.AcceptRedirect("/login"), webmcp.RefusedWhen(`class="error">([^<]*)`)},
		success: pick(g, redirect(http.StatusSeeOther, "/orders/9"), redirect(http.StatusFound, "/"), reply{http.StatusOK, http.Header{"Hx-Redirect": {"/"}}, ""}),
		refusal: pick(g, page(pick(g, 200, 422), `<p class="error">Sold out.</p>`), redirect(http.StatusFound, "/login")),
	}
}

// connect leaves out zeros, as protobuf does.
func connect(g generator) api {
	a := api{style: "Connect", pattern: "POST /shop.v1.Orders/Place", result: pick(g, noResult, receiptType, jobType), isPlain: true}
	a.success = jsonReply(http.StatusOK, pick(g, object{}, record(g, false, false)))
	a.refusal = pick(g, jsonReply(400, object{"code": "failed_precondition", "message": "No."}), jsonReply(409, object{"code": "already_exists"}))
	if a.result.name == jobType.name {
		a.success, a.refusal = jsonReply(http.StatusOK, object{"id": 9, "ok": true}), pick(g, a.refusal, jsonReply(http.StatusOK, object{}))
	}
	return a
}

// faults returns what may take the place of an API's reply, whether or not the request reached it.
func (a api) faults(g generator) []reply {
	replies := []reply{
		page(pick(g, 408, 499, 500, 502, 503, 504), "No answer."),
		page(http.StatusOK, pick(g, "Down for maintenance.", `<input type="password">`)),
		{status: http.StatusOK, body: "Down for maintenance."},
		redirect(pick(g, 301, 307, 308), "/elsewhere"), redirect(http.StatusFound, "https://status.example.org/"),
		{status: http.StatusOK, body: `<?xml version="1.0"?><Error/>`},
	}
	if a.style == "forms" { // Its pages are all that it declares, so other bodies are like a success.
		return replies[:5]
	}
	if a.result.requiresID { // For any other result, these are what a success may look like.
		replies = append(replies, reply{status: http.StatusOK}, jsonReply(http.StatusOK, object{"proxy": "queued"}))
	}
	return replies
}

var quiet = webmcp.WithLogger(slog.New(slog.DiscardHandler))

// call offers a route as a tool, and calls it once.
func (a api) call(route http.HandlerFunc, options ...webmcp.ToolOption) webmcp.Result {
	r := webmcp.New(quiet)
	a.result.declare(r, a.pattern, route, append(append(options, a.options...), webmcp.Named("order", "Place an order."))...)
	return r.Call(context.Background(), webmcp.Call{Tool: "order", Input: []byte(`{"item":"tea"}`)})
}

func describe(a api, r reply, result webmcp.Result) string {
	told, _ := result.MarshalJSON()
	return fmt.Sprintf("%s, %s into %s, answered %d %s%s; the caller got %s", a.style, a.pattern, a.result.name, r.status, r.header.Get("Location"), r.body, told)
}
