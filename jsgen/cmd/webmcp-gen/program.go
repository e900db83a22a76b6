package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"text/template"

	"github.com/gowebmcp/sdk/webmcp"
)

//go:embed shim
var shimFiles embed.FS

var shims = template.Must(template.ParseFS(shimFiles, "shim/*"))

// A target is the user's package and the function to call in it.
type target struct {
	Package, ImportPath, Dir, Function string
}

// A program is the user's package, built so that it calls the function and exports the manifest.
type program struct {
	target target
	temp   string
	// standIns start each overlay.
	standIns map[string]string
}

// An overlay's files have the text of the shim that they name, or are one of these.
const (
	empty   = "(empty)"
	deleted = "(deleted)"
)

// build makes the program in the folder temp. An overlay adds the calling code to the user's
// package for this build alone, so nothing is written among their sources.
func (j job) build(temp string, log io.Writer) (*program, error) {
	if !token.IsIdentifier(j.function) {
		return nil, fmt.Errorf("-func %q is not the name of a function in this package", j.function)
	}
	pkg, err := j.findTarget(log)
	if err != nil {
		return nil, err
	}
	p := &program{pkg, temp, j.standInsForEmbeds(pkg, log)}

	mainPackage, replace := ".", maps.Clone(p.standIns)
	replace[filepath.Join(pkg.Dir, "zzzz_webmcp_gen.go")] = "export.go.tmpl"
	if pkg.Package != "main" {
		mainPackage = "./zzzz_webmcp_gen"
		replace[filepath.Join(pkg.Dir, mainPackage, "main.go")] = "main.go.tmpl"
	}
	if j.comments {
		replace[filepath.Join(pkg.Dir, commentsFile)] = "comments.go.tmpl"
	}
	overlay, err := p.writeOverlay("build", replace)
	if err != nil {
		return nil, err
	}

	// The program is thrown away, so it is linked without the tables that a debugger needs.
	output, err := j.goCommand("build", "-overlay", overlay, "-ldflags=-s -w", "-o", p.binary(), mainPackage).CombinedOutput()
	switch {
	case err == nil:
		return p, nil
	case bytes.HasSuffix(bytes.TrimSpace(output), []byte("undefined: "+j.function)):
		return nil, fmt.Errorf("package %s has no function %s; check -func", pkg.Package, j.function)
	}
	return nil, fmt.Errorf("the package does not compile, so nothing was written:\n%s", bytes.TrimSpace(output))
}

func (p *program) binary() string { return filepath.Join(p.temp, "export.exe") }

// tempFile returns the file that the shims find in the variable WEBMCP_GEN_<name>.
func (p *program) tempFile(name string) string { return filepath.Join(p.temp, name) }

// run calls the user's function, and returns its registry's manifest.
func (p *program) run(log io.Writer) (manifest webmcp.Manifest, err error) {
	var output bytes.Buffer
	export := exec.Command(p.binary())
	export.Dir, export.Stdout, export.Stderr, export.Env = p.target.Dir, &output, &output, os.Environ()
	for _, name := range []string{"MANIFEST", "TYPES", "COMMENTS", "FAULTS"} {
		export.Env = append(export.Env, "WEBMCP_GEN_"+name+"="+p.tempFile(name))
	}
	if err := os.WriteFile(p.tempFile("FAULTS"), nil, 0o600); err != nil {
		return manifest, err
	}
	err = export.Run()
	// Package webmcp lists the bad declarations there. Whatever else the program says follows from skipping them.
	if faults, _ := os.ReadFile(p.tempFile("FAULTS")); len(faults) > 0 {
		list := strings.ReplaceAll(string(faults), filepath.ToSlash(p.target.Dir)+"/", "")
		return manifest, fmt.Errorf("nothing was written, because of these declarations:\n%s", strings.TrimSpace(list))
	}
	_, _ = output.WriteTo(log)
	if err != nil {
		return manifest, fmt.Errorf("calling %s failed (%w), so nothing was written", p.target.Function, err)
	}
	data, err := os.ReadFile(p.tempFile("MANIFEST"))
	if err != nil {
		return manifest, fmt.Errorf("the program exited before %s returned, so nothing was written", p.target.Function)
	}
	return manifest, json.Unmarshal(data, &manifest)
}

// hostEnvironment builds for this machine, even in the middle of a cross-compilation.
func hostEnvironment() []string {
	return append(os.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
}

func (j job) buildFlags(more ...string) []string {
	flags := []string{"-buildvcs=false"}
	if j.tags != "" {
		flags = append(flags, "-tags", j.tags)
	}
	return append(flags, more...)
}

func (j job) goCommand(verb string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{verb}, j.buildFlags(args...)...)...)
	cmd.Dir, cmd.Env = j.dir, hostEnvironment()
	return cmd
}

func (j job) findTarget(log io.Writer) (target, error) {
	list := j.goCommand("list", "-e", "-find", "-f", "{{.Name}}\n{{.ImportPath}}\n{{.Dir}}", ".")
	list.Stderr = log
	output, err := list.Output()
	fields := strings.Split(strings.TrimRight(string(output), "\n"), "\n")
	if err != nil || len(fields) != 3 || fields[0] == "" {
		return target{}, errors.Join(errors.New("there is no Go package here; run it in the directory that has "+j.function), err)
	}
	return target{Package: fields[0], ImportPath: fields[1], Dir: fields[2], Function: j.function}, nil
}

// writeOverlay returns the file to give to the go command's -overlay flag.
func (p *program) writeOverlay(name string, contents map[string]string) (string, error) {
	replace := map[string]string{}
	for path, content := range contents {
		if content == deleted {
			replace[path] = ""
			continue
		}
		var text bytes.Buffer
		if content != empty {
			if err := shims.ExecuteTemplate(&text, content, p.target); err != nil {
				return "", err
			}
		}
		replace[path] = filepath.Join(p.temp, filepath.Base(path))
		if err := os.WriteFile(replace[path], text.Bytes(), 0o600); err != nil {
			return "", err
		}
	}
	data, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always encode
	overlay := filepath.Join(p.temp, name+".json")
	return overlay, os.WriteFile(overlay, data, 0o600)
}
