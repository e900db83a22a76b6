package jsgen_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestRuntimeModulesImportOneWay(t *testing.T) {
	importPath := regexp.MustCompile(`(?:from|import) "\./([^"]+\.ts)"`) // Imports of types count too.
	files, _ := filepath.Glob("runtime/*.ts")
	imports := map[string][]string{}
	for _, file := range files {
		for _, match := range importPath.FindAllStringSubmatch(readFile(t, file), -1) {
			imports[filepath.Base(file)] = append(imports[filepath.Base(file)], match[1])
		}
	}
	if !slices.Contains(imports["index.ts"], "call.ts") {
		t.Fatalf("index.ts imports %q; want call.ts among them", imports["index.ts"])
	}
	acyclic := map[string]bool{}
	var visit func(chain []string, module string)
	visit = func(chain []string, module string) {
		if start := slices.Index(chain, module); start >= 0 {
			t.Fatalf("import cycle: %s → %s", strings.Join(chain[start:], " → "), module)
		}
		if acyclic[module] {
			return
		}
		for _, imported := range imports[module] {
			visit(append(chain, module), imported)
		}
		acyclic[module] = true
	}
	for module := range imports {
		visit(nil, module)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
