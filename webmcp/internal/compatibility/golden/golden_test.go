package golden

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/webmcp"
)

var (
	update   = flag.Bool("update", false, "rewrite the files in testdata")
	registry = sync.OnceValue(tools)
)

func compare(t *testing.T, name, now string) {
	t.Helper()
	if *update {
		check(os.WriteFile("testdata/"+name, []byte(now), 0o644))
	}
	was, is := strings.Split(string(must(os.ReadFile("testdata/"+name))), "\n"), strings.Split(now, "\n")
	for i := range min(len(was), len(is)) {
		if was[i] != is[i] {
			t.Fatalf("%s, line %d:\ngot  %s\nwant %s\nIf that is meant, run this test with -update, and read the diff.", name, i+1, is[i], was[i])
		}
	}
}

func TestSchemas(t *testing.T) {
	var out strings.Builder
	for _, tool := range registry().Manifest().Tools {
		fmt.Fprintf(&out, "%s: %s\nversion %s, secrets %q\n", tool.Name, tool.Description, tool.Version, tool.Secrets)
		fmt.Fprintf(&out, "input  %s\nresult %s\n\n", sorted(tool.InputSchema), sorted(tool.OutputSchema))
	}
	compare(t, "schemas.txt", out.String())
}

// sorted writes JSON with its keys in order. The TypeScript shows the order of fields.
func sorted(document json.RawMessage) []byte { return must(json.Marshal(parse(string(document)))) }

func parse(document string) (value any) {
	check(json.Unmarshal([]byte(document), &value))
	return value
}

func TestTypeScript(t *testing.T) {
	declarations := string(must(fs.ReadFile(must(jsgen.Generate(registry().Manifest())), "tools.d.ts")))
	ofTheTools, _, _ := strings.Cut(declarations, "export declare const tools")
	compare(t, "types.txt", ofTheTools)
}

func TestVerdicts(t *testing.T) {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 40 {
			value := parse(samples[name])
			if i > 0 {
				value = mutate(random, value)
			}
			input := must(json.Marshal(value))
			result := registry().Call(t.Context(), webmcp.Call{Tool: name, Input: input})
			verdict := string(result.Data)
			if result.Error != nil {
				verdict = fmt.Sprint(result.Error.Code, result.Error.Faults)
			}
			fmt.Fprintf(&out, "%s %s\n\t%s\n", name, input, verdict)
		}
	}
	compare(t, "verdicts.txt", out.String())
}

var oddValues = []string{`null`, `""`, `"5"`, `"OPEN"`, `"far too long"`, `0`, `-1`, `300`, `1.5`, `true`, `[]`, `{}`, `["open","open"]`, `"[1,2]"`}

// mutate replaces or removes one value somewhere within another.
func mutate(random *rand.Rand, value any) any {
	switch container := value.(type) {
	case map[string]any:
		name := slices.Sorted(maps.Keys(container))[random.IntN(len(container))]
		if container[name] = mutate(random, container[name]); random.IntN(8) == 0 {
			delete(container, name)
		}
		return container
	case []any:
		if i := random.IntN(len(container) + 1); i < len(container) {
			container[i] = mutate(random, container[i])
			return container
		}
	}
	return parse(oddValues[random.IntN(len(oddValues))])
}
