package compatibility

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const sdk = "github.com/gowebmcp/sdk/"

// links reports whether a program that imports pkg gets a package whose path starts with prefix.
func links(pkg string) func(prefix string) bool {
	linked := strings.Fields(string(must(exec.Command("go", "list", "-deps", sdk+pkg).Output())))
	return func(prefix string) bool {
		return slices.ContainsFunc(linked, func(path string) bool { return strings.HasPrefix(path, prefix) })
	}
}

// Each dependency must be found in the packages that need it, which shows that the check can see it in the others.
func TestAServerLinksOnlyWhatItImports(t *testing.T) {
	t.Parallel()
	neededBy := map[string][]string{
		"github.com/evanw/esbuild/":        {"jsgen", "webmcp/webmcptest"},
		"github.com/chromedp/":             {"webmcp/webmcptest"},
		"github.com/redis/":                {"webmcp/redisstore"},
		"go.opentelemetry.io/":             {"webmcp/oteltrace"},
		"github.com/modelcontextprotocol/": {"webmcp/mcpserver"},
		"github.com/getkin/":               {"webmcp/openapi"},
		"github.com/oasdiff/":              {"webmcp/openapi"},
		"github.com/go-openapi/":           {"webmcp/openapi"},
		"google.golang.org/protobuf/":      {"webmcp/protobuf"},
	}
	for _, pkg := range append([]string{"examples/hello"}, publicPackages...) {
		has := links(pkg)
		for dependency, packages := range neededBy {
			if got, want := has(dependency), slices.Contains(packages, pkg); got != want {
				t.Errorf("whether %s links %s: got %t; want %t", pkg, dependency, got, want)
			}
		}
		if has("github.com/getkin/kin-openapi/openapi3filter") {
			t.Errorf("%s links openapi3filter", pkg)
		}
	}
}
