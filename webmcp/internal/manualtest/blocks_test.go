package manualtest

import (
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
)

// root is the top of the repository.
const root = "../../.."

const readme = root + "/README.md"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func pages() []string { return append(must(filepath.Glob(root+"/docs/*.md")), readme) }

// blocks returns the fenced blocks of one language.
func blocks(language string, paths ...string) (found []string) {
	for _, path := range paths {
		for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(path), -1) {
			found = append(found, m[1])
		}
	}
	return found
}

func TestGoBlocksAreCompiledCode(t *testing.T) {
	var sources strings.Builder
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() != ".." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") {
			sources.WriteString(read(path))
		}
		return err
	})
	for _, block := range blocks("go", pages()...) {
		if !strings.Contains(sources.String(), block) {
			t.Errorf("no Go file has this:\n%s", block)
		}
	}
}

func TestReactBlocksAreTheExamplesCode(t *testing.T) {
	sources := ""
	for _, path := range must(filepath.Glob(root + "/examples/expenses/web/src/*.tsx")) {
		sources += read(path)
	}
	for _, block := range blocks("tsx", pages()...) {
		if !strings.Contains(sources, block) {
			t.Errorf("no file of the example has this:\n%s", block)
		}
	}
}

func TestTypeScriptBlocksCompile(t *testing.T) {
	tsc := must(filepath.Abs(root + "/.ci/node_modules/.bin/tsc"))
	if _, err := os.Stat(tsc); err != nil {
		t.Skip("needs Node and npm packages: run npm ci in .ci")
	}
	cmd := exec.Command(tsc, "--strict", "--noEmit", "--target", "es2022", "--module", "preserve")
	cmd.Dir = t.TempDir()
	must(0, os.CopyFS(filepath.Join(cmd.Dir, "webmcp"), must(jsgen.Generate(everything().Manifest()))))
	for i, block := range blocks("ts", pages()...) {
		name := fmt.Sprintf("block%d.ts", i)
		must(0, os.WriteFile(filepath.Join(cmd.Dir, name), []byte(block), 0o644))
		cmd.Args = append(cmd.Args, name)
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestHTMLBlocksExecute(t *testing.T) {
	for _, block := range blocks("html", pages()...) {
		if err := must(template.New("").Funcs(everything().FuncMap()).Parse(block)).Execute(io.Discard, nil); err != nil {
			t.Errorf("%v in:\n%s", err, block)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png))#?([^)]*)\)`).FindAllStringSubmatch(read(page), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			anchors := strings.NewReplacer(" ", "-", "^", "", "'", "", "?", "").Replace(strings.ToLower(string(target)))
			if err != nil || link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}
