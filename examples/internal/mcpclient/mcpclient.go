// Package mcpclient lets this repository's tests use the official TypeScript MCP client,
// which is stricter than the Go one.
package mcpclient

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

//go:embed client.mjs
var script string

// packagesFolder returns where npm installs the client.
func packagesFolder() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "../../../.ci")
}

// A Session is what the client returned, as JSON.
type Session struct {
	// Tools are the listed tools, by name.
	Tools map[string]string
	// Results are the structured content of each call.
	Results []string
}

// Run lists the tools at url, and makes the calls in order. Each is a tool's name and its
// input. The test fails if the client throws.
func Run(t testing.TB, url string, calls ...[2]string) Session {
	t.Helper()
	packages := packagesFolder()
	if _, err := os.Stat(packages + "/node_modules/@modelcontextprotocol/sdk"); err != nil {
		t.Skip("needs Node and npm packages: run npm ci in .ci")
	}
	job, _ := json.Marshal(map[string]any{"url": url, "calls": calls}) // strings always encode
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", script)
	cmd.Dir, cmd.Stdin, cmd.Stderr = packages, bytes.NewReader(job), &stderr
	output, err := cmd.Output()
	var session Session
	if err == nil {
		err = json.Unmarshal(output, &session)
	}
	if err != nil {
		t.Fatalf("the TypeScript client failed: %v\n%s", err, &stderr)
	}
	return session
}
