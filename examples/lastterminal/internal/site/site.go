// Package site builds the game as plain files: the server's own page and scripts, and its Go as WebAssembly.
package site

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	game = "github.com/gowebmcp/sdk/examples/lastterminal"
	// engine has no extension that a host would unpack, or serve as compressed.
	engine = "static/game.bin"
	policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)

// Write builds the site in dir, and leaves any other files there alone. It needs the go command and the game's source.
func Write(dir, originTrialToken string) error {
	source, err := goCommand("list", "-find", "-f", "{{.Dir}}", game)
	if err != nil {
		return err
	}
	goroot, err := goCommand("env", "GOROOT")
	if err != nil {
		return err
	}
	web := filepath.Join(source, "web")
	sources := map[string]string{
		"index.html":          filepath.Join(web, "index.html"),
		"webmcp/tools.js":     filepath.Join(web, "webmcp", "tools.js"),
		"static/wasm_exec.js": filepath.Join(goroot, "lib", "wasm", "wasm_exec.js"), // it must match the compiler
	}
	assets, err := os.ReadDir(filepath.Join(web, "static"))
	if err != nil {
		return err
	}
	for _, asset := range assets {
		sources["static/"+asset.Name()] = filepath.Join(web, "static", asset.Name())
	}
	files := map[string][]byte{}
	for name, path := range sources {
		if files[name], err = os.ReadFile(path); err != nil {
			return err
		}
	}
	if files[engine], err = compile(); err != nil {
		return err
	}
	files["index.html"] = standalone(files["index.html"], len(files[engine]), originTrialToken)

	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// standalone adds to the page where its engine is, and what the server says in headers.
func standalone(page []byte, engineBytes int, originTrialToken string) []byte {
	tags := []string{
		`<meta http-equiv="Content-Security-Policy" content="` + policy + `">`,
		fmt.Sprintf(`<meta name="engine" content="%s" data-bytes="%d">`, engine, engineBytes),
	}
	if originTrialToken != "" {
		tags = append(tags, `<meta http-equiv="origin-trial" content="`+html.EscapeString(originTrialToken)+`">`)
	}
	return bytes.Replace(page, []byte("<title>"), []byte(strings.Join(append(tags, "<title>"), "\n  ")), 1)
}

// compile returns the game as gzipped WebAssembly.
func compile() ([]byte, error) {
	scratch, err := os.MkdirTemp("", "last-terminal")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	path := filepath.Join(scratch, "game.wasm")
	// A game needs a small download more than speed, so nothing is inlined.
	if _, err := goCommand("build", "-trimpath", "-gcflags=all=-l", "-ldflags=-s -w", "-o", path, game); err != nil {
		return nil, err
	}
	code, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(code) // a buffer does not fail
	err = w.Close()
	return packed.Bytes(), err
}

// goCommand resource GOFLAGS, which may have one that WebAssembly lacks, such as -race.
func goCommand(args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOFLAGS=-buildvcs=false"), &complaints
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &complaints)
	}
	return strings.TrimSpace(string(output)), nil
}
