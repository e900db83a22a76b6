package jsgen_test

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
)

func TestClientsInNodeEachHaveTheirOwnCaller(t *testing.T) {
	t.Parallel()
	s := newSiteWith(t, func(s *site) {
		webmcp.Handle(s.registry, func(ctx context.Context, in holding[webmcp.File]) (string, error) {
			return webmcp.CallFrom(ctx).Request.Header.Get("Cookie") + " " + in.Value.Name + " " + string(in.Value.Data), nil
		}, webmcp.Named("upload", "Take a file."))
	})
	dir := generateInto(t, s.registry.Manifest())
	equal(t, os.WriteFile(filepath.Join(dir, "test.js"), []byte(readFile(t, "testdata/client-in-node.js")), 0o644), nil)
	equal(t, run(t, dir, "node", "test.js", s.URL+"/webmcp"), `user=ada a.txt é
user=bea a.txt é
true true INVALID_INPUT n
UNAVAILABLE UNAVAILABLE
`)
}

func TestAPageToolReportsWhatUnwrapThrows(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	readable, err := jsgen.Options{Readable: true}.Generate(s.registry.Manifest())
	equal(t, err, nil)
	s.registry.SetBundle(readable)
	p := s.open("")
	waitTools(p)
	p.Eval(`void m.implement("highlight", () => m.unwrap(m.tools.add({n: "many"})))`)
	waitTools(p, "highlight")
	contains(t, text(p.Call("highlight", `{"row":1}`)), `"code":"INVALID_INPUT"`, `"faults":[{"path":"n"`)
}

func TestOnlyAnAgentWaitsForListeners(t *testing.T) {
	t.Parallel()
	p := newSite(t).open("")
	waitTools(p)
	p.Eval(`window.refetched = 0;
		document.addEventListener("webmcp:write", ({detail}) => detail.waitUntil(new Promise((done) => setTimeout(() => done(refetched++), 300))));
		void m.implement("highlight", () => m.tools.add({n: 1}).then(() => "added"))`)
	waitTools(p, "highlight")
	equal(t, p.Eval(`m.tools.add({n: 1}).then(() => refetched)`), "0")
	equal(t, p.Eval(`m.callTool("add", {n: 1}, "agent").then(() => refetched)`), "2")
	equal(t, p.Eval(`m.callTool("highlight", {row: 1}, "agent").then(() => refetched)`), "3")
}

func TestRecheckFollowsASignInThatTheBundleDidNotSee(t *testing.T) {
	t.Parallel()
	var isSignedIn atomic.Bool
	s := newSiteWith(t, func(s *site) {
		typed[struct{}, bool]("mine", webmcp.Authorize(func(context.Context) error {
			if isSignedIn.Load() {
				return nil
			}
			return webmcp.Errorf(webmcp.CodeUnauthenticated, "Sign in.")
		}))(s.registry)
	}, webmcp.WithAuthorizedOnly())
	p := s.open("")
	waitTools(p)
	p.Eval(`m.status()`)
	isSignedIn.Store(true)
	equal(t, p.Eval(`m.recheck().then(() => `+listed+`)`), `"add,echo,mine"`)
}

func TestAStaleModuleTellsItsDeveloperToGenerate(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	old := s.registry.Manifest()
	old.Tools[1].Version = "old"
	s.registry.SetBundle(bundleOf(t, old))
	p := s.open("")
	waitTools(p)
	equal(t, p.Eval(`m.tools.add({count: 1}).then(({error}) => error.message)`), `"The server's add differs from this module's: run go generate, and restart the server."`)
	contains(t, text(p.Call("add", `{"count":1}`)), "Reload the page", "run go generate")
}
