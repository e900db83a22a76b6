package benchmarks

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// program writes a module with n tools, each of its own type. Given a number, its main
// prints how many nanoseconds it takes to register that many.
func program(b *testing.B, n int) (dir string) {
	var source strings.Builder
	source.WriteString(`package main

import ("context"; "fmt"; "os"; "strconv"; "time"; "github.com/gowebmcp/sdk/webmcp")

//go:generate go tool webmcp-gen -func tools -out out

func add[In any](r *webmcp.Registry) { webmcp.Handle(r, func(context.Context, In) (struct{ ID int }, error) { return struct{ ID int }{}, nil }) }

func first(n int) *webmcp.Registry { r := webmcp.New(); for _, f := range all[:n] { f(r) }; return r }

func tools() *webmcp.Registry { return first(len(all)) }

func main() { n, _ := strconv.Atoi(os.Args[1]); began := time.Now(); first(n); fmt.Print(int64(time.Since(began))) }
`)
	var all []string
	for i := range n {
		all = append(all, fmt.Sprintf("add[T%d]", i))
		source.WriteString(strings.ReplaceAll(fmt.Sprintf(`type T%d struct {
			webmcp.Tool 'name:"tool_%[1]d" description:"A tool."'
			Title string 'json:"title" jsonschema:"minLength=1"'
			Count int 'json:"count%[1]d" jsonschema:"minimum=1,maximum=5"'
			Tags []string 'json:"tags,omitempty"'
		}
		`, i), "'", "`"))
	}
	fmt.Fprintf(&source, "var all = []func(*webmcp.Registry){%s}\n", strings.Join(all, ", "))

	root, _ := filepath.Abs("../../..")
	mod, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	sum, _ := os.ReadFile(filepath.Join(root, "go.sum"))
	dir = b.TempDir()
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }
	if err := errors.Join(write("main.go", source.String()), write("go.sum", string(sum)),
		write("go.mod", strings.Replace(string(mod), "github.com/gowebmcp/sdk", "program", 1)+fmt.Sprintf("require github.com/gowebmcp/sdk v0.0.0\nreplace github.com/gowebmcp/sdk => %q\n", root))); err != nil {
		b.Fatal(err)
	}
	return dir
}

func run(b *testing.B, dir, name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

func BenchmarkStart(b *testing.B) {
	dir := program(b, 1000)
	run(b, dir, "go", "build", "-trimpath", "-o", "program.exe") // -trimpath lets the next round use the cache
	for _, n := range []string{"100", "1000"} {
		b.Run("side="+n+"tools", func(b *testing.B) {
			total := 0
			for b.Loop() {
				took, _ := strconv.Atoi(run(b, dir, filepath.Join(dir, "program.exe"), n))
				total += took
			}
			b.ReportMetric(float64(total/b.N), "ns/op")
		})
	}
}

func BenchmarkGenerate(b *testing.B) {
	dir := program(b, 100)
	for _, args := range [][]string{{"build", "-o", "program.exe"}, {"generate"}} {
		run(b, dir, "go", args...)
		b.Run("side="+args[0], func(b *testing.B) {
			for b.Loop() {
				edit := fmt.Appendf(nil, "package main\nvar Edit = %d\n", time.Now().UnixNano())
				if err := os.WriteFile(filepath.Join(dir, "edit.go"), edit, 0o644); err != nil {
					b.Fatal(err)
				}
				run(b, dir, "go", args...)
			}
		})
	}
}
