package main

import (
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen/cmd/webmcp-gen/internal/source"
	"github.com/gowebmcp/sdk/schema"
)

// layout is an application and a library that it uses, each a module.
var layout = map[string]string{
	"lib/go.mod": "module lib\ngo 1.26\n",
	"lib/lib.go": `package lib
		import "time"
		const Prefix, Hour = "lib." + time.Kitchen, int(time.Hour / time.Second)
		type Page[T any] struct {
			Items []T // The rows.
		}
		type Point = struct {
			X int // Across.
		}`,
	"app/go.mod": "module app\ngo 1.26\nrequire lib v0.0.0\nreplace lib => ../lib\n",
	"app/app.go": `package main
		import ("unsafe"; other "lib"; . "math")
		type Name string
		const First, Second Name = other.Prefix + "1", other.Prefix + "2"
		type Number int
		var table [3]other.Point
		const A, B, C, D = Number(other.Hour), Number(MaxInt8), Number(len(table)), Number(unsafe.Sizeof(int32(0)))
		type Rows other.Page[int]
		type Shape struct{ Points []other.Point }
		func main() {
			// Made in a function.
			type Local struct{}
		}`,
	"app/tagged.go":   "//go:build extra\n\npackage main\nconst Tagged Name = \"tagged\"",
	"app/untagged.go": "//go:build !extra\n\npackage main\nconst Untagged Name = \"untagged\"",
	"app/cgo.go": `package main
		// enum { RED = 5, GREEN };
		import "C"
		type Colour C.int
		const Red, Green Colour = C.RED, C.GREEN`,
}

func TestTheSourceIsReadAsTheCompilerReadsIt(t *testing.T) {
	t.Parallel()
	want := map[string]schema.Comments{
		"main.Name":   {Enum: []string{"lib.3:04PM1", "lib.3:04PM2", "tagged"}},
		"main.Number": {Enum: []string{"3600", "127", "3", "4"}, Legend: "3600 = A, 127 = B, 3 = C, 4 = D."},
		"main.Rows":   {Fields: map[string]string{"Items": "The rows."}},
		"main.Shape":  {Fields: map[string]string{"Points.X": "Across."}},
		"main.Local":  {Doc: "Made in a function."},
	}
	cgo := exec.Command("go", "env", "CGO_ENABLED")
	cgo.Env = hostEnvironment()
	if enabled, _ := cgo.Output(); strings.TrimSpace(string(enabled)) == "1" {
		want["main.Colour"] = schema.Comments{Enum: []string{"5", "6"}, Legend: "5 = Red, 6 = Green."}
	}
	for name, script := range map[string]string{
		"modules":     "true",
		"vendored":    "go mod vendor && rm -r ../lib",
		"a workspace": "go mod edit -droprequire lib -dropreplace lib && cd .. && go work init app lib",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for path, text := range layout {
				writeFile(t, dir, path, text)
			}
			setUp := exec.Command("sh", "-ec", script)
			setUp.Dir, setUp.Env = filepath.Join(dir, "app"), append(hostEnvironment(), "GOWORK=")
			if output, err := setUp.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			got, err := source.Read([]string{"main.Name", "main.Number", "main.Rows", "main.Shape", "main.Local", "main.Colour"},
				source.Config{Dir: setUp.Dir, Env: setUp.Env, BuildFlags: []string{"-tags=extra"}})
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, %v\nwant %v", got, err, want)
			}
		})
	}
}
