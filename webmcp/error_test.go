package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

func TestCodeOf(t *testing.T) {
	for _, test := range []struct {
		name string
		err  error
		want webmcp.Code
	}{
		{"no error", nil, ""},
		{"a success's Error", webmcp.Result{}.Error, ""},
		{"a wrapped Error", fmt.Errorf("saving: %w", webmcp.Errorf("SOLD_OUT", "None left.")), "SOLD_OUT"},
		{"an Error caused by another", &webmcp.Error{Code: "OUTER", Cause: webmcp.Errorf("INNER", "")}, "OUTER"},
		{"faults", errors.Join(io.EOF, schema.Fault{Path: "a", Message: "is taken"}), webmcp.CodeInvalidInput},
		{"any other", io.EOF, webmcp.CodeInternal},
	} {
		t.Run(test.name, func(t *testing.T) { equal(t, webmcp.CodeOf(test.err), test.want) })
	}
}

func TestAnErrorsCauseReachesOnlyTheLog(t *testing.T) {
	type Charge struct {
		webmcp.Tool `name:"charge" description:"Charge a card."`
		Card        string `json:"card" secret:"true"`
	}
	var log logBuffer
	passOn := func(next webmcp.CallFunc) webmcp.CallFunc { return next }
	r := webmcp.New(webmcp.WithLogger(log.logger()), webmcp.WithMiddleware(passOn))
	webmcp.Handle(r, func(_ context.Context, in Charge) (bool, error) {
		failure := &webmcp.Error{Code: "DECLINED", Message: "The bank said no.", Cause: fmt.Errorf("acquirer 17 on %s: %w", in.Card, io.EOF)}
		equal(t, errors.Is(failure, io.EOF), true)
		return false, failure
	})
	reply := post(r, "/call/charge", `{"card":"4111111111111111"}`)
	reply.want(t, 422, "DECLINED", "The bank said no.", `"id":"`)
	contains(t, log.String(), "acquirer 17", `"id":"`+reply.Error.ID+`"`, `"level":"WARN"`)
	equal(t, strings.Count(log.String(), "\n"), 1)
	equal(t, strings.Contains(reply.Body.String(), "acquirer") || strings.Contains(log.String(), "1111111111"), false) // more digits than a timestamp has
}

func TestOnlyAPersonsCallIsToldAFaultsKeyword(t *testing.T) {
	r, _ := newCounter()
	for source, told := range map[string]bool{"human": true, "agent": false, "": false} {
		body := post(r, "/call/add", `{"n":101}`, "Webmcp-Source", source).Body.String()
		equal(t, strings.Contains(body, `"keyword":"maximum","limit":"100"`), told)
		equal(t, strings.Contains(body, `keyword`), told)
	}
	result := r.Call(t.Context(), webmcp.Call{Tool: "add", Input: []byte(`{"n":101}`)})
	equal(t, result.Error.Faults[0].Limit, "100")
}
