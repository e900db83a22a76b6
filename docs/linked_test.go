package docs

import (
	"os/exec"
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
