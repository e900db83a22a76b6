package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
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

func TestMain(m *testing.M) {
	// The generator builds for this machine, even in the middle of a cross-compilation.
	if err := errors.Join(os.Setenv("GOWORK", "off"), os.Setenv("GOOS", "plan9")); err != nil {
		panic(err)
	}
	m.Run()
}

// newModule returns the directory of a new module, outside the checkout, that uses this one.
func newModule(t *testing.T, source string) string {
	root, _ := filepath.Abs("../../..")
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, _ := os.ReadFile(filepath.Join(root, "go.sum"))
	mod = fmt.Appendf(nil, "%s\nrequire github.com/gowebmcp/sdk v0.0.0\nreplace github.com/gowebmcp/sdk => %q\n",
		strings.Replace(string(mod), "module github.com/gowebmcp/sdk", "module user", 1), root)
	dir := t.TempDir()
	writeFile(t, dir, "go.mod", string(mod))
	writeFile(t, dir, "go.sum", string(sum))
	writeFile(t, dir, "user.go", source)
	return dir
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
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

func output(dir string) string {
	var all string
	entries, _ := os.ReadDir(filepath.Join(dir, "out"))
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, "out", entry.Name()))
		all += entry.Name() + string(data)
	}
	return all
}

func TestFirstRun(t *testing.T) {
	t.Parallel()
	for _, pkg := range []string{"main", "library"} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			dir := newModule(t, fmt.Sprintf(userSource, pkg))
			expect(t, job{dir: dir, function: "tools", check: true}, true, "run go generate")
			if entries, _ := os.ReadDir(dir); len(entries) != 3 {
				t.Errorf("-check left %v", entries)
			}
			expect(t, job{dir: dir, function: "tools"}, false, "")
			expect(t, job{dir: dir, function: "tools", check: true}, false, "")
			if entries, _ := os.ReadDir(filepath.Join(dir, "out")); len(entries) != 3 || !strings.Contains(output(dir), `"name":"greet"`) {
				t.Errorf("wrote %v", entries)
			}
		})
	}
}

func TestFailuresLeaveTheOutputWhole(t *testing.T) {
	t.Parallel()
	source := fmt.Sprintf(userSource, "main")
	dir := newModule(t, source)
	expect(t, job{dir: dir, function: "tools"}, false, "")
	before := output(dir)
	edit := func(old, replacement string) {
		writeFile(t, dir, "user.go", strings.Replace(source, old, replacement, 1))
	}

	expect(t, job{dir: dir, function: "Tools"}, true, "has no function Tools")
	expect(t, job{dir: dir, function: "x()"}, true, "not the name of a function")
	expect(t, job{dir: dir, function: "files"}, true, "must be a function")
	expect(t, job{dir: dir, function: "needy"}, true, "a wrapper with no parameters")
	expect(t, job{dir: dir, function: "empty"}, true, "no tools")
	edit("r.SetBundle", "r.SetBundel")
	expect(t, job{dir: dir, function: "tools"}, true, "user.go:32")
	edit(`description:"Greet."`, `description:""`)
	expect(t, job{dir: dir, function: "tools"}, true, "main.Greet: field Tool: the description is empty")
	edit("Greet.", strings.Repeat("long ", 101))
	expect(t, job{dir: dir, function: "tools", check: true}, true, "warning: greet: the description has 505 characters")
	if output(dir) != before {
		t.Error("the output changed")
	}
}

func TestFirstRunBeforeTheFrontEndIsBuilt(t *testing.T) {
	t.Parallel()
	source := strings.NewReplacer("out/tools.js", "all:web/dist web/dist/assets/*.js", `"io"`, `"io"; _ "user/ui"`).Replace(fmt.Sprintf(userSource, "main"))
	dir := newModule(t, source)
	writeFile(t, dir, "ui/ui.go", "package ui\nimport \"embed\"\n//go:embed dist\nvar Files embed.FS\n")
	writeFile(t, dir, "ui/dist/.gitkeep", "")
	options := jsgen.Options{React: true, Readable: true}
	expect(t, job{dir: dir, function: "tools", comments: true, options: options}, false, "//go:embed all:web/dist matches nothing yet")
	if _, err := os.Stat(filepath.Join(dir, "web")); err == nil || !strings.Contains(output(dir), "function useScope") {
		t.Error("it wrote a stand-in, or no hooks")
	}
}

func TestEveryBadDeclarationIsReportedAtItsLine(t *testing.T) {
	t.Parallel()
	dir := newModule(t, `package user
import ("net/http"; "github.com/gowebmcp/sdk/webmcp")
type Task struct{ ID int; Title *string }
func route(r *webmcp.Registry, pattern, name string) {
	webmcp.HandleRoute[Task, Task](r, pattern, nil, webmcp.Named(name, "Act on a task."))
}
func tools(http.Handler) *webmcp.Registry {
	r := webmcp.New()
	webmcp.HandlePage[Task, Task](r, webmcp.Named("a b", "Show a task."))
	webmcp.HandleRoute[Task, string](r, "GET /tasks", nil, webmcp.Named("list", "List the tasks."), webmcp.ReturnText("("))
	route(r, "GET /tasks/{ID}", "get")
	route(r, "GET /tasks/{key}", "find")
	r.FormHandler("find", nil)
	return r
}
func refused(http.Handler) (*webmcp.Registry, error) {
	r := webmcp.New()
	return r, webmcp.HandleJSON(r, webmcp.Definition{Name: "a"}, nil)
}`)
	for function, want := range map[string]string{
		"tools":   `^nothing was written.*\nuser.go:9: .*"a b" is not allowed.*\nuser.go:10: ReturnText.*\nuser.go:5 \(called from user.go:12\): .*key.*$`,
		"refused": `^refused failed: webmcp: .*\ncalling refused failed .*$`,
	} {
		var log strings.Builder
		err := job{dir: dir, function: function, out: "out"}.run(&log)
		if said := log.String() + fmt.Sprint(err); !regexp.MustCompile(want).MatchString(said) {
			t.Errorf("for %s, the generator said:\n%s\nwant a match for %s", function, said, want)
		}
	}
}
