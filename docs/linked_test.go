package docs

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAServerLinksOnlyWhatItImports(t *testing.T) {
	parsers := []string{"github.com/getkin/", "github.com/oasdiff/", "github.com/go-openapi/"}
	for pkg, unwanted := range map[string][]string{
		"../webmcp":          append(parsers, "google.golang.org/protobuf", "/webmcp/openapi", "/webmcp/protobuf"),
		"../webmcp/openapi":  {"google.golang.org/protobuf", "openapi3filter"},
		"../webmcp/protobuf": parsers,
	} {
		linked := string(must(exec.Command("go", "list", "-deps", pkg).Output()))
		if !strings.Contains(linked, "sdk/schema\n") {
			t.Fatalf("go list gave %q; want the packages that %s links", linked, pkg)
		}
		for _, name := range unwanted {
			if strings.Contains(linked, name) {
				t.Errorf("%s links %s", pkg, name)
			}
		}
	}
}

func TestAFeatureThatIsNotUsedIsNotLinked(t *testing.T) {
	program := filepath.Join(t.TempDir(), "hello")
	shell(t, "..", "go build -o '"+program+"' ./examples/hello")
	symbols := string(must(exec.Command("go", "tool", "nm", program).Output()))
	if !strings.Contains(symbols, "webmcp.(*Registry).ServeHTTP\n") {
		t.Fatal("go tool nm did not list the program's functions")
	}
	for _, function := range []string{
		"route.(*Mapping).Request", "form.Submitted", "fields.Apply", "reflector.(*reflector).applyHuma",
		"idempotency.(*shared).once", "text/template/parse.(*Tree).Parse",
	} {
		if strings.Contains(symbols, function+"\n") {
			t.Errorf("the smallest site links %s", function)
		}
	}
}
