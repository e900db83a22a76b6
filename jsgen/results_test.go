package jsgen_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

func TestAnAgentsFailureIsMarkedAsAnError(t *testing.T) {
	t.Parallel()
	p := nextChromeSite(t, func(*site) {}).open(nextChrome + `<a href="/a" data-webmcp-opens="a">A</a>`)
	waitTools(p, "open_view")
	equal(t, p.Eval(`Promise.all([given.add.execute({}), given.open_view.execute({}), given.add.execute({n: 1}), m.tools.add({})])
		.then((results) => results.map(({isError}) => isError ?? "absent"))`), `[true,true,"absent","absent"]`)
}

func TestADeleteThatNobodyConfirmsIsConsequential(t *testing.T) {
	t.Parallel()
	type Remove struct {
		webmcp.Tool `name:"remove" description:"Remove a row."`
		ID          int `json:"id"`
	}
	p := newSiteWith(t, func(s *site) {
		s.mux.HandleFunc("DELETE /rows/{id}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		webmcp.HandleRoute[Remove, struct{}](s.registry, "DELETE /rows/{id}", s.mux)
	}).open("")
	waitTools(p, "remove")
	equal(t, p.Tools()[0].Hints.Consequential, false)
	equal(t, p.Tools()[2].Hints.Consequential, true)
}

func TestThePageHearsOfAWriteThatMayHaveTakenEffect(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		s.mux.HandleFunc("POST /step/{status}", func(w http.ResponseWriter, req *http.Request) {
			w.WriteHeader(map[string]int{"ok": http.StatusNoContent, "no": http.StatusConflict}[req.PathValue("status")])
		})
		type step struct {
			Status string `json:"status"`
		}
		route := webmcp.NewRoute[step, struct{}]("POST /step/{status}", s.mux)
		webmcp.Handle(s.registry, func(ctx context.Context, _ Ban) (struct{}, error) {
			if _, err := route.Call(ctx, step{"ok"}); err != nil {
				return struct{}{}, err
			}
			return route.Call(ctx, step{"no"})
		})
	}, webmcp.WithBroadcast())
	p := s.open(`<script>heard = []; for (const type of ["write", "broadcast"]) addEventListener("webmcp:" + type, ({detail}) => heard.push(detail.tool))</script>`)
	other := p.NewTab(s.URL + "/page")
	speedUp(t, p, 10)
	equal(t, p.Call("add", `{"n":"x"}`).Error.Code, "INVALID_INPUT")
	equal(t, p.Call("ban", "").Error != nil, true) // It is partly done.
	s.answer(func(w http.ResponseWriter, req *http.Request) {
		s.registry.ServeHTTP(httptest.NewRecorder(), req)
		w.WriteHeader(http.StatusBadGateway)
	})
	equal(t, p.Call("echo", "").Error.Code, "UNAVAILABLE")
	equal(t, p.Call("add", `{"n":1}`).Error.Code, "OUTCOME_UNKNOWN")
	equal(t, p.Eval(`heard.join()`), `"ban,add"`)
	other.Wait(`heard.join() === "ban,add"`)
}

func TestANumberWithNoFormInJSONIsAFaultOfItsField(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.open("")
	for _, number := range []string{"NaN", "-Infinity"} {
		contains(t, p.Eval(`m.tools.echo({real: `+number+`})`), `"faults":[{"path":"real","message":"is `+number+`; give a finite number"}]`)
	}
	contains(t, p.Eval(`m.tools.echo({id: 2 ** 60})`), `"faults":[{"path":"id"`, "as a string")
	equal(t, s.traceCount(), 0)
}

// lines is a log that is safe to read while a server writes to it.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestAStaleResultTypeIsReported(t *testing.T) {
	t.Parallel()
	type Before struct {
		Title string `json:"title"`
	}
	type After struct {
		Heading string `json:"heading"`
	}
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(context.Context, Ban) (Before, error) { return Before{}, nil })
	})
	p := s.open("")
	p.Call("ban", "")
	console(t, p)

	log := make(lines, 10)
	edited := webmcp.New(webmcp.WithLogger(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelWarn})))) // It has no bundle, as with Vite.
	webmcp.Handle(edited, func(context.Context, Ban) (After, error) { return After{"new"}, nil })
	s.mux.Handle("/edited/", edited)
	p.Eval(`m.configure({endpoint: "/edited/"})`)
	for range 2 {
		equal(t, string(p.Call("ban", "").Data), `{"heading":"new"}`)
	}
	console(t, p, "run go generate")
	equal(t, len(log), 1)
	equal(t, strings.Contains(<-log, `run go generate" tool=ban`), true)
}
