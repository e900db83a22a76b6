package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const userSource = `package %s

import (
	"context"
	"embed"
	"io"

	"github.com/gowebmcp/sdk/webmcp"
)

//go:embed out/tools.js
var files embed.FS

var os, fmt, description = 1, 2, "" // names that the generator's own code might want

func init() { description = "set in init" }

type Greet struct {
	webmcp.Tool ` + "`" + `name:"greet" description:"Greet."` + "`" + `
}

type store struct{}

func (s *store) greet(context.Context, Greet) (string, error) { panic("a handler ran") }

func tools(s *store, _ ...int) (*webmcp.Registry, error) {
	if description == "" {
		return nil, io.EOF
	}
	r := webmcp.New()
	webmcp.Handle(r, s.greet)
	r.SetBundle(files)
	return r, nil
}

func needy(c io.Closer) *webmcp.Registry { c.Close(); return nil }

func empty() *webmcp.Registry { return webmcp.New() }

func main() { panic("main ran") }
`

// enterModule moves into a new module, outside the checkout, that uses this one.
func enterModule(t *testing.T, source string) {
	root, _ := filepath.Abs("../../..")
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, _ := os.ReadFile(filepath.Join(root, "go.sum"))
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	mod = fmt.Appendf(nil, "%s\nrequire github.com/gowebmcp/sdk v0.0.0\nreplace github.com/gowebmcp/sdk => %q\n",
		strings.Replace(string(mod), "module github.com/gowebmcp/sdk", "module user", 1), root)
	if err := errors.Join(os.WriteFile("go.mod", mod, 0o644), os.WriteFile("go.sum", sum, 0o644), os.WriteFile("user.go", []byte(source), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, j job, fails bool, want string) {
	t.Helper()
	var log strings.Builder
	j.out = "out"
	err := j.run(&log)
	if said := fmt.Sprint(log.String(), err); (err != nil) != fails || !strings.Contains(said, want) || strings.Contains(said, "goroutine") && j.function != "needy" {
		t.Errorf("%+v said:\n%s\nwant failure %v and %q", j, said, fails, want)
	}
}

func output() string {
	var all string
	entries, _ := os.ReadDir("out")
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join("out", entry.Name()))
		all += entry.Name() + string(data)
	}
	return all
}

func TestFirstRun(t *testing.T) {
	for _, pkg := range []string{"main", "library"} {
		t.Run(pkg, func(t *testing.T) {
			enterModule(t, fmt.Sprintf(userSource, pkg))
			t.Setenv("GOOS", "plan9")
			expect(t, job{function: "tools", check: true}, true, "run go generate")
			if entries, _ := os.ReadDir("."); len(entries) != 3 {
				t.Errorf("-check left %v", entries)
			}
			expect(t, job{function: "tools"}, false, "")
			expect(t, job{function: "tools", check: true}, false, "")
			if entries, _ := os.ReadDir("out"); len(entries) != 3 || !strings.Contains(output(), `"name":"greet"`) {
				t.Errorf("wrote %v", entries)
			}
		})
	}
}

func TestFailuresLeaveTheOutputWhole(t *testing.T) {
	source := fmt.Sprintf(userSource, "main")
	enterModule(t, source)
	expect(t, job{function: "tools"}, false, "")
	before := output()
	edit := func(old, replacement string) {
		if err := os.WriteFile("user.go", []byte(strings.Replace(source, old, replacement, 1)), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	expect(t, job{function: "Tools"}, true, "has no function Tools")
	expect(t, job{function: "x()"}, true, "not the name of a function")
	expect(t, job{function: "files"}, true, "must be a function")
	expect(t, job{function: "needy"}, true, "a wrapper with no parameters")
	expect(t, job{function: "empty"}, true, "no tools")
	edit("r.SetBundle", "r.SetBundel")
	expect(t, job{function: "tools"}, true, "user.go:32")
	edit(`description:"Greet."`, `description:""`)
	expect(t, job{function: "tools"}, true, "main.Greet: field Tool: the description is empty")
	edit("Greet.", strings.Repeat("long ", 101))
	expect(t, job{function: "tools", check: true}, true, "warning: greet: the description has 505 characters")
	if output() != before {
		t.Error("the output changed")
	}
}
