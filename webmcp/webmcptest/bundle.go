package webmcptest

import (
	"os"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// CheckBundle fails the test unless dir holds what webmcp-gen would write for r. It also
// fails on each mistake in set-up that r has warned of.
func CheckBundle(t testing.TB, r *webmcp.Registry, dir string) {
	t.Helper()
	for _, tool := range inspect.Registry(r).Tools() {
		reportMistakes(t, tool)
	}
	var definitions []webmcp.Definition
	for _, tool := range r.Manifest().Tools {
		definitions = append(definitions, tool.Definition)
	}
	warnOfLimits(t, definitions)
	if err := jsgen.Check(r.Manifest(), os.DirFS(dir)); err != nil {
		t.Errorf("%s: %v", dir, err)
	}
}
