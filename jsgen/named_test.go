package jsgen_test

import (
	"context"
	"image"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/jsgen"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type (
	Urgency string
	Ticket  struct {
		ID      int      `json:"id"`
		Urgency Urgency  `json:"urgency"`
		Seats   int      `json:"seats" jsonschema:"default=1"`
		Note    string   `json:"note,omitempty"`
		Linked  []Ticket `json:"linked"`
	}
	// Record and Document have the names of types that the declarations use, and Result that of one which they export.
	Record   struct{ Of Document }
	Document struct{ Ends Result }
	Result   struct{ Won bool }
	Tally    struct {
		ByUrgency map[Urgency]int `json:"byUrgency"`
	}
	holding[T any] struct {
		Value T `json:"value"`
	}
)

func (Urgency) Enum() []Urgency { return []Urgency{"low", "high"} }

func typed[In, Out any](name string, options ...webmcp.ToolOption) func(*webmcp.Registry) {
	return func(r *webmcp.Registry) {
		webmcp.Handle(r, func(context.Context, In) (out Out, err error) { return out, nil }, append(options, webmcp.Named(name, "A tool."))...)
	}
}

var ticketTools = []func(*webmcp.Registry){
	typed[struct{}, []Ticket]("list_tickets", webmcp.ForResult(schema.Only("id"))),
	typed[holding[Ticket], Ticket]("buy", webmcp.Fails("SOLD_OUT")),
	typed[struct{}, Page[Ticket]]("search", webmcp.Fails()),
	typed[struct{}, Tally]("tally"),
	typed[struct{}, Record]("record"),
}

func manifestOf(tools ...func(*webmcp.Registry)) webmcp.Manifest {
	r := webmcp.New(webmcp.WithRefresh())
	for _, add := range tools {
		add(r)
	}
	return r.Manifest()
}

func TestNamedTypesUnderStrictTSC(t *testing.T) {
	t.Parallel()
	dir := generateInto(t, manifestOf(append(slices.Clip(ticketTools), typed[struct{}, Point]("ours"), typed[struct{}, image.Point]("theirs"),
		func(r *webmcp.Registry) { webmcp.HandlePage[Highlight, string](r); webmcp.Handle(r, same[Comment]) })...))
	equal(t, os.WriteFile(filepath.Join(dir, "named.ts"), []byte(readFile(t, "testdata/named.ts")), 0o644), nil)
	equal(t, run(t, dir, npm(t, ".bin/tsc"), "--strict", "--exactOptionalPropertyTypes", "--noEmit", "--target", "es2022", "--module", "nodenext", "--types", "", "named.ts"), "")
}

// applicationTypes returns each declaration that comes before ToolMap.
func applicationTypes(t *testing.T, m webmcp.Manifest) []string {
	data, _ := fs.ReadFile(bundleOf(t, m), "tools.d.ts")
	own, _, _ := strings.Cut(string(data), "export interface ToolMap")
	return strings.Split(own, "\n\n")
}

func TestNamesDoNotDependOnOrderOrOnUnrelatedTools(t *testing.T) {
	t.Parallel()
	want := applicationTypes(t, manifestOf(ticketTools...))
	equal(t, strings.Count(strings.Join(want, ""), "linked:"), 2) // Ticket and TicketInput
	random := rand.New(rand.NewPCG(1, 2))
	for range 8 {
		tools := append(slices.Clone(ticketTools), typed[holding[Tree], Page[Task]]("unrelated"))
		random.Shuffle(len(tools), func(i, j int) { tools[i], tools[j] = tools[j], tools[i] })
		got := applicationTypes(t, manifestOf(tools...))
		for _, declaration := range want {
			if !slices.Contains(got, declaration) {
				t.Fatalf("with another order and one more tool, this is gone:\n%s", declaration)
			}
		}
	}
}

type Floor int

func (Floor) Enum() []Floor { return []Floor{1, 2} }

func TestAnEnumsNameGoesToItsNumbers(t *testing.T) {
	t.Parallel()
	type quoted struct {
		Floor Floor `json:"floor,string"`
	}
	m := manifestOf(typed[struct{}, quoted]("a"), typed[struct{}, map[Floor]int]("b"), typed[holding[Floor], bool]("c"))
	contains(t, strings.Join(applicationTypes(t, m), ""), "export type Floor = 1 | 2;")
}

func TestTypeNamesAndCodesCostThePageNothing(t *testing.T) {
	equal(t, regexp.MustCompile(`SOLD_OUT|jsgen_test`).FindString(script(t, manifestOf(ticketTools[1]))), "")
}

func TestLibraryCodeHasEveryCodeThatTheLibraryGives(t *testing.T) {
	code := regexp.MustCompile(`(?:Code = |failure\(\s*)"([A-Z_]+)"`)
	sources := readFile(t, "../webmcp/code.go")
	for module := range runtimeImports(t) {
		sources += readFile(t, "runtime/"+module)
	}
	for _, match := range code.FindAllStringSubmatch(sources, -1) {
		contains(t, readFile(t, "runtime/core/contract.ts"), `| "`+match[1]+`"`)
	}
}

func TestCheckKnowsTheOptionsFromTheFiles(t *testing.T) {
	t.Parallel()
	m := manifestOf(ticketTools...)
	files, err := jsgen.Options{React: true, Readable: true}.Generate(m)
	equal(t, err, nil)
	equal(t, jsgen.Check(m, files), nil)
	contains(t, jsgen.Options{}.Check(m, files).Error(), "tools.js")
	contains(t, jsgen.Options{React: true}.Check(m, bundleOf(t, m)).Error(), "react.d.ts, react.js")
}
