package manualtest

import (
	"bufio"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp/webmcptest"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// serve starts a program away from the checkout, and returns the URL that it prints.
func serve(t *testing.T, program string) string {
	cmd := exec.CommandContext(t.Context(), program, "-addr", "127.0.0.1:0")
	cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
	stdout := must(cmd.StdoutPipe())
	must(0, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
}

func TestQuickStart(t *testing.T) {
	t.Parallel()
	dir, steps := t.TempDir(), blocks("sh", readme)
	// Under its own path, the SDK is in the build cache already.
	shell(t, dir, strings.Replace(steps[1], "../sdk", "'"+must(filepath.Abs(root))+"'", 1))
	dir = filepath.Join(dir, "hello")
	for path, language := range map[string]string{"main.go": "go", "web/index.html": "html"} {
		inLanguage := blocks(language, readme)
		block := inLanguage[len(inLanguage)-1]
		if block != read(root+"/examples/hello/"+path) {
			t.Errorf("the README's %s is not that of examples/hello", path)
		}
		must(0, os.WriteFile(filepath.Join(dir, path), []byte(block), 0o644))
	}
	shell(t, dir, strings.Replace(steps[2], "go run .", "go build .", 1))

	result := must(webmcptest.Open(t, serve(t, filepath.Join(dir, "hello"))).Call("greet", `{"name":"Ada"}`).MarshalJSON())
	if !strings.Contains(read(readme), "`"+string(result)+"`") {
		t.Errorf("the README does not promise %s", result)
	}
}

func TestDoctorHasNothingToSayOfTheExamples(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	shell(t, root, "go build -o '"+bin+"' ./webmcp/cmd/webmcp ./examples/hello ./examples/lastterminal ./examples/visionboard")
	board, jar := serve(t, filepath.Join(bin, "visionboard")), must(cookiejar.New(nil))
	response, err := (&http.Client{Jar: jar}).PostForm(board+"signin", url.Values{"email": {"member@example.com"}, "password": {"visionboard"}})
	must(0, err)
	_ = response.Body.Close()

	for _, page := range []string{
		serve(t, filepath.Join(bin, "hello")), serve(t, filepath.Join(bin, "lastterminal")),
		board + "w/launch/goals", board + "w/launch/tasks?task=1", board + "w/launch/roadmap",
	} {
		output, err := exec.Command(filepath.Join(bin, "webmcp"), "doctor", page, "--wait=10s", "--cookie", jar.Cookies(response.Request.URL)[0].String()).CombinedOutput()
		if strings.Contains(string(output), "no browser found") {
			t.Skipf("%s", output)
		}
		if err != nil || !strings.HasPrefix(string(output), "No faults") {
			t.Errorf("%s: %v\n%s", page, err, output)
		}
	}
}
