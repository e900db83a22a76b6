package webmcp_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// These tests are of one rule: a value that was given is delivered, or the call is refused.

func TestADeleteRefusesAnEmptyFilterWhereverItGoes(t *testing.T) {
	type filter struct {
		IDs   []int `json:"ids,omitempty"`
		Where *struct {
			Tags  []string `json:"tags,omitempty"`
			Owner string   `json:"owner,omitempty"`
		} `json:"where"`
	}
	for _, c := range []struct{ pattern, input, fault string }{
		{"DELETE /all {ids}", `{"ids":[]}`, "ids"},
		{"DELETE /all {where}", `{"ids":[]}`, "ids"},
		{"DELETE /all {where}", `{"where":{}}`, "where"},
		{"DELETE /all {where}", `{"where":{"tags":[]}}`, "where.tags"},
		{"DELETE /all {where}", `{"where":{"owner":""}}`, "where.owner"},
		{"DELETE /all {where}", `{"where":{"tags":["a",""]}}`, "where.tags[1]"},
		{"DELETE /all {where}", `{"where":{"tags":["a"]}}`, ""},
		{"DELETE /all {ids}", `{"ids":[1]}`, ""},
	} {
		ran := false
		options := []webmcp.ToolOption{webmcp.Named("purge", "Delete some.")}
		if strings.HasSuffix(c.pattern, "{ids}") {
			options = append(options, webmcp.ForInput(schema.Omit("where")))
		}
		r := webmcp.New(quiet)
		webmcp.HandleRoute[filter, struct{}](r, c.pattern, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			ran = true
			w.WriteHeader(http.StatusNoContent)
		}), options...)
		result := r.Call(t.Context(), webmcp.Call{Tool: "purge", Input: []byte(c.input)})
		if got := faultPaths(result); got != c.fault || ran != (c.fault == "") {
			t.Errorf("%s with %s: the faults are at %q, and the route ran: %v; want a fault at %q", c.pattern, c.input, got, ran, c.fault)
		}
	}
}

func TestTheDeleteOfACollectionSaysWhereItsFilterGoes(t *testing.T) {
	type filter struct {
		Box string `json:"box"`
		IDs []int  `json:"ids"`
	}
	echo := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprintf(w, "%s %s", req.URL, body)
	})
	declare := func(pattern string, options ...webmcp.ToolOption) *webmcp.Registry {
		r := webmcp.New(quiet)
		webmcp.HandleRoute[filter, string](r, pattern, echo, append(options, webmcp.Named("purge", "Delete some."))...)
		return r
	}
	contains(t, panicOf(func() { declare("DELETE /mail") }), "?box={box}&ids={ids}", `webmcp.SendAs("application/json")`)
	contains(t, panicOf(func() { declare("DELETE /{box}/mail") }), "?ids={ids}")
	contains(t, panicOf(func() { webmcp.NewRoute[filter, string]("DELETE /mail?box={box}", echo) }), "?ids={ids}")

	const input = `{"box":"in","ids":[1]}`
	post(declare("DELETE /{box}/mail?ids={ids}"), "/call/purge", input).want(t, 200, "", `"/in/mail?ids=1 "`)
	post(declare("DELETE /{box}/mail", webmcp.SendForm()), "/call/purge", input).want(t, 200, "", `"/in/mail?ids=1 "`)
	post(declare("DELETE /boxes/{box}"), "/call/purge", input).want(t, 200, "", `"/boxes/in?ids=1 "`)
	asJSON := declare("DELETE /{box}/mail", webmcp.SendAs("application/json"))
	post(asJSON, "/call/purge", input).want(t, 200, "", `"/in/mail {\"ids\":[1]}"`)
	post(asJSON, "/call/purge", `{"box":"in","ids":[]}`).want(t, 400, "INVALID_INPUT", `would take that as not given"`)
}

func TestAPutThatMayBeAnActionDoesNotClaimToReplaceAList(t *testing.T) {
	type markRead struct {
		IDs []int `json:"ids"`
	}
	tool := routeTool[markRead, struct{}]("PUT /mail", answering(204, "")).Manifest().Tools[0]
	contains(t, string(tool.InputSchema), "If this replaces a list")
}

func faultPaths(result webmcp.Result) string {
	var paths []string
	for _, fault := range cmp.Or(result.Error, &webmcp.Error{}).Faults {
		paths = append(paths, fault.Path)
	}
	return strings.Join(paths, " ")
}

func TestAWriteNeverTakesAnEmptyStringForAbsent(t *testing.T) {
	type change struct {
		Priority string  `json:"priority,omitempty" jsonschema:"enum=low,enum=high"`
		Project  int     `json:"project,omitempty"`
		Notify   string  `json:"notify" jsonschema:"enum=everyone,enum=nobody,default=everyone"`
		Title    *string `json:"title" jsonschema:"minLength=1"`
		Note     *string `json:"note"`
	}
	echo := func(_ context.Context, in change) (change, error) { return in, nil }
	r := webmcp.New(quiet)
	webmcp.Handle(r, echo, webmcp.Named("write", "Change it."))
	webmcp.Handle(r, echo, webmcp.Named("read", "Find it."), webmcp.ReadOnly())
	webmcp.HandlePage[change, change](r, webmcp.Named("page", "Change it here."))
	webmcp.HandleRoute[change, struct{}](r, "PATCH /it", answering(204, ""), webmcp.Named("route", "Patch it."))
	call := func(tool, input string) webmcp.Result {
		return r.Call(t.Context(), webmcp.Call{Tool: tool, Input: []byte(input)})
	}

	const blanks = `{"priority":"","project":"","notify":"","title":"","note":""}`
	for _, tool := range []string{"write", "page", "route"} {
		result := call(tool, blanks)
		if got := faultPaths(result); got != "notify priority project title" {
			t.Fatalf("%s: the faults are at %q; want one at each field that cannot be empty", tool, got)
		}
		for _, fault := range result.Error.Faults {
			contains(t, fault.Message, "leave the field out")
		}
	}
	contains(t, string(call("read", blanks).Data), `{"notify":"everyone","title":null,"note":""}`)
	contains(t, string(call("write", `{"priority":null,"notify":null}`).Data), `{"notify":"everyone",`)
}

func TestOnlyAFieldMaskIsRespelt(t *testing.T) {
	type query struct {
		Fields string `json:"fields" jsonschema:"title=Field mask"`
	}
	r := webmcp.New(quiet)
	echoQuery := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { _, _ = fmt.Fprint(w, req.URL) })
	webmcp.HandleRoute[query, string](r, "GET /it", echoQuery, webmcp.Named("get", "Read it."))
	post(r, "/call/get", `{"fields":"displayName"}`).want(t, 200, "", "/it?fields=displayName")
}

func TestOnlyAFileIsAFile(t *testing.T) {
	type lookalike struct {
		Doc struct {
			Data string `json:"data" jsonschema:"title=File content"`
		} `json:"doc"`
	}
	r := webmcp.New(quiet)
	webmcp.Handle(r, func(_ context.Context, in lookalike) (lookalike, error) { return in, nil }, webmcp.Named("keep", "Keep it."))
	if tool := r.Manifest().Tools[0]; tool.TakesFiles {
		t.Errorf("a struct with a file's title counts as one: %s", tool.InputSchema)
	}
}

func TestARouteEnforcesItsOwnTagsAndGetsItsReadOnlyID(t *testing.T) {
	type task struct {
		ID    int    `json:"id" jsonschema:"readOnly"`
		Owner string `json:"owner" jsonschema:"readOnly"`
		Title string `json:"title" binding:"required,excludes=x"`
	}
	r := webmcp.New(quiet)
	webmcp.HandleRoute[task, string](r, "POST /tasks/{id}", http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		_, _ = fmt.Fprint(w, req.URL, " ", len(body))
	}), webmcp.Named("save", "Save it."))
	post(r, "/call/save", `{"id":7,"title":"x"}`).want(t, 200, "", "/tasks/7 13")
	post(r, "/call/save", `{"id":7,"title":"x","owner":"me"}`).want(t, 400, "INVALID_INPUT", "owner")
}
