package compatibility

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
)

var update = flag.Bool("update", false, "rewrite the records in api")

var publicPackages = []string{
	"schema", "schema/shape", "jsgen", "webmcp", "webmcp/mcpserver", "webmcp/openapi", "webmcp/oteltrace",
	"webmcp/protobuf", "webmcp/redisstore", "webmcp/webmcptest",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compare(t *testing.T, record, now string) {
	if *update {
		must(0, os.WriteFile(record, []byte(now), 0o644))
	}
	was := string(must(os.ReadFile(record)))
	for line := range strings.Lines(was) {
		if !strings.Contains("\n"+now, "\n"+line) {
			t.Errorf("gone or changed, which may break programs: %s", line)
		}
	}
	if was != now {
		t.Errorf("%s differs; if that is meant, run go test ./webmcp/internal/compatibility -update", record)
	}
}

func TestGoAPIIsAsRecorded(t *testing.T) {
	var lines []string
	for _, pkg := range publicPackages {
		for _, path := range must(filepath.Glob("../../../" + pkg + "/*.go")) {
			if !strings.HasSuffix(path, "_test.go") {
				for _, declaration := range exported(path) {
					lines = append(lines, pkg+": "+declaration+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	compare(t, "api/go.txt", strings.Join(lines, ""))
}

// exported gives a line for each name, and for each field of a struct.
func exported(path string) (lines []string) {
	files := token.NewFileSet()
	file := must(parser.ParseFile(files, path, nil, 0))
	text := func(node any) string {
		var out strings.Builder
		must(0, printer.Fprint(&out, files, node))
		return strings.Join(strings.Fields(out.String()), " ")
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body = nil; node.Recv == nil || ast.IsExported(strings.TrimPrefix(text(node.Recv.List[0].Type), "*")) {
				lines = append(lines, text(node))
			}
		case *ast.ValueSpec:
			lines = append(lines, text(node))
		case *ast.TypeSpec:
			if fields, ok := node.Type.(*ast.StructType); ok {
				for _, field := range fields.Fields.List {
					tag := ""
					if field.Tag != nil {
						tag = " " + field.Tag.Value
					}
					lines = append(lines, fmt.Sprintf("field %s %v %s%s", node.Name, field.Names, text(field.Type), tag))
				}
				node.Type = ast.NewIdent("struct")
			}
			lines = append(lines, "type "+text(node))
		default:
			return true
		}
		return false
	})
	return lines
}

func TestDeclarationsAreAsRecorded(t *testing.T) {
	compare(t, "api/tools.d.ts", string(must(fs.ReadFile(must(jsgen.Generate(recordedTools().Manifest())), "tools.d.ts"))))
}
