package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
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

// readManifest runs the user's function. An overlay adds the calling code to their
// package for this build alone, so nothing is written among their sources.
func (j job) readManifest(log io.Writer) (manifest webmcp.Manifest, err error) {
	if !token.IsIdentifier(j.function) {
		return manifest, fmt.Errorf("-func %q is not the name of a function in this package", j.function)
	}
	pkg, err := j.findTarget(log)
	if err != nil {
		return manifest, err
	}
	temp, err := os.MkdirTemp("", "webmcp-gen")
	if err != nil {
		return manifest, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	overlay, program, err := j.writeOverlay(pkg, temp)
	if err != nil {
		return manifest, err
	}

	binary := filepath.Join(temp, "export.exe")
	// The program runs once, so it is linked without the tables that a debugger needs.
	build := j.goCommand("build", "-overlay", overlay, "-buildvcs=false", "-ldflags=-s -w", "-o", binary, program)
	if output, err := build.CombinedOutput(); err != nil {
		if bytes.HasSuffix(bytes.TrimSpace(output), []byte("undefined: "+j.function)) {
			return manifest, fmt.Errorf("package %s has no function %s; check -func", pkg.Package, j.function)
		}
		return manifest, fmt.Errorf("the package does not compile, so nothing was written:\n%s", bytes.TrimSpace(output))
	}
	manifestFile := filepath.Join(temp, "manifest.json")
	export := exec.Command(binary)
	export.Stdout, export.Stderr, export.Env = log, log, append(os.Environ(), "WEBMCP_GEN_MANIFEST="+manifestFile)
	if err := export.Run(); err != nil {
		return manifest, fmt.Errorf("calling %s failed (%w), so nothing was written", j.function, err)
	}
	data, err := os.ReadFile(manifestFile)
	if err != nil {
		return manifest, fmt.Errorf("the program exited before %s returned, so nothing was written", j.function)
	}
	return manifest, json.Unmarshal(data, &manifest)
}

// goCommand builds for this machine, even in the middle of a cross-compilation.
func (j job) goCommand(verb string, args ...string) *exec.Cmd {
	if j.tags != "" {
		args = append([]string{"-tags", j.tags}, args...)
	}
	cmd := exec.Command("go", append([]string{verb}, args...)...)
	cmd.Env = append(os.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	return cmd
}

func (j job) findTarget(log io.Writer) (target, error) {
	list := j.goCommand("list", "-e", "-find", "-buildvcs=false", "-f", "{{.Name}}\n{{.ImportPath}}\n{{.Dir}}", ".")
	list.Stderr = log
	output, err := list.Output()
	fields := strings.Split(strings.TrimRight(string(output), "\n"), "\n")
	if err != nil || len(fields) != 3 || fields[0] == "" {
		return target{}, errors.Join(errors.New("there is no Go package here; run it in the directory that has "+j.function), err)
	}
	return target{Package: fields[0], ImportPath: fields[1], Dir: fields[2], Function: j.function}, nil
}

// writeOverlay returns the overlay's file and the package to build.
func (j job) writeOverlay(pkg target, temp string) (overlay, program string, err error) {
	replace := map[string]string{}
	add := func(path, shim string) {
		var source bytes.Buffer
		if shim != "" {
			err = errors.Join(err, shims.ExecuteTemplate(&source, shim, pkg))
		}
		replace[path] = filepath.Join(temp, filepath.Base(path))
		err = errors.Join(err, os.WriteFile(replace[path], source.Bytes(), 0o600))
	}
	add(filepath.Join(pkg.Dir, "zzzz_webmcp_gen.go"), "export.go.tmpl")
	if program = "."; pkg.Package != "main" {
		program = "./zzzz_webmcp_gen"
		add(filepath.Join(pkg.Dir, program, "main.go"), "main.go.tmpl")
	}
	out := j.out
	if !filepath.IsAbs(out) {
		out = filepath.Join(pkg.Dir, out)
	}
	// On the first run, empty files stand in for the output that the package embeds.
	for _, name := range []string{"tools.js", "tools.d.ts", "tools.json"} {
		if _, missing := os.Stat(filepath.Join(out, name)); missing != nil {
			add(filepath.Join(out, name), "")
		}
	}
	data, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always encode
	overlay = filepath.Join(temp, "overlay.json")
	return overlay, program, errors.Join(err, os.WriteFile(overlay, data, 0o600))
}
