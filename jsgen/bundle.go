package jsgen

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
)

//go:embed runtime/*.ts runtime/*.css
var runtime embed.FS

// A part is an export of one of the runtime's modules, which goes into a bundle only if a tool needs it.
type part struct {
	name, module string
	needed       func(webmcp.ManifestTool) bool
}

// parts are the members of Parts in runtime/state.ts.
var parts = []part{
	{"confirm", "confirm", hasDialog},
	{"answerQuestions", "confirm", func(t webmcp.ManifestTool) bool { return t.Asks }},
	{"person", "person", func(t webmcp.ManifestTool) bool { return len(t.PersonFields) > 0 }},
	{"choicesFor", "choices", func(t webmcp.ManifestTool) bool { return len(t.PersonFields) > 0 && len(t.ChoiceFields) > 0 }},
	{"form", "form", func(t webmcp.ManifestTool) bool { return t.Form != "" }},
	{"withoutSecrets", "secrets", func(t webmcp.ManifestTool) bool { return len(t.Secrets) > 0 }},
	{"page", "page", func(t webmcp.ManifestTool) bool { return t.Page }},
	{"values", "values", func(t webmcp.ManifestTool) bool { return len(t.ScopeFields) > 0 }},
	{"files", "files", func(t webmcp.ManifestTool) bool { return t.TakesFiles }},
	{"labelled", "choices", func(t webmcp.ManifestTool) bool { return hasDialog(t) && len(t.ChoiceFields) > 0 }},
	{"authorized", "authorized", func(t webmcp.ManifestTool) bool { return t.AuthorizedOnly }},
	{"cancel", "cancel", func(t webmcp.ManifestTool) bool { return t.Cancellable }},
	{"broadcast", "broadcast", func(t webmcp.ManifestTool) bool { return t.Broadcast }},
	{"refresh", "refresh", func(t webmcp.ManifestTool) bool { return t.Refresh }},
}

func hasDialog(t webmcp.ManifestTool) bool { return t.Confirm || len(t.PersonFields) > 0 }

// exports are the functions that a bundle has only if a tool needs them. Each module has its
// declarations beside it, in a file that ends in .api.d.ts.
var exports = []part{
	{"implement", "page", func(t webmcp.ManifestTool) bool { return t.Page }},
	{"refresh", "refresh", func(t webmcp.ManifestTool) bool { return t.Refresh }},
	{"waitForScope", "scope-wait", func(t webmcp.ManifestTool) bool { return len(t.Scopes) > 0 }},
}

// offers are the parts that change the list of tools, in the order that they are applied.
var offers = []part{
	{"forms", "form-offer", func(t webmcp.ManifestTool) bool { return t.Form != "" }},
	{"authorized", "authorized", func(t webmcp.ManifestTool) bool { return t.AuthorizedOnly }},
	{"choices", "choices", func(t webmcp.ManifestTool) bool { return len(t.ChoiceFields) > 0 }},
	{"views", "views", func(t webmcp.ManifestTool) bool { return len(t.Scopes) > 0 }},
	{"cancelTool", "cancel", func(t webmcp.ManifestTool) bool { return t.Cancellable }},
}

// bundle puts each tool on a line of its own above the minified runtime, so that a
// change to one tool is a change to one line.
func bundle(m webmcp.Manifest) ([]byte, error) {
	script := bytes.NewBufferString(generatedMark + "const webmcpTools = [\n")
	for _, t := range m.Tools {
		line, err := specOf(t)
		if err != nil {
			return nil, err
		}
		script.Write(line)
		script.WriteString(",\n")
	}
	script.WriteString("];\n")

	built := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{Contents: entry(m), Loader: api.LoaderTS},
		Bundle:            true,
		Format:            api.FormatESModule,
		Target:            api.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		Plugins:           []api.Plugin{{Name: "runtime", Setup: loadRuntime}},
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("esbuild: %s", built.Errors[0].Text)
	}
	// The polyfill's URL is not for an application's bundler to resolve. Minifying drops such comments.
	script.Write(bytes.Replace(built.OutputFiles[0].Contents, []byte("import("), []byte("import(/* @vite-ignore */ /* webpackIgnore: true */"), 1))
	return script.Bytes(), nil
}

// entry writes the module that esbuild starts from. It imports the core and the parts that the tools need.
func entry(m webmcp.Manifest) string {
	var source strings.Builder
	imported := map[string]bool{}
	importNeeded := func(from []part) (names []string) {
		for _, part := range from {
			if !slices.ContainsFunc(m.Tools, part.needed) {
				continue
			}
			if !imported[part.name] {
				fmt.Fprintf(&source, "import { %s } from \"./%s.ts\";\n", part.name, part.module)
			}
			imported[part.name], names = true, append(names, part.name)
		}
		return names
	}
	used := importNeeded(parts)
	if offered := importNeeded(offers); len(offered) > 0 {
		used = append(used, "offers: ["+strings.Join(offered, ", ")+"]")
	}
	exported := strings.Join(importNeeded(exports), ", ")
	fmt.Fprintf(&source, `import { start } from "./index.ts";
export { %s };
export { activate, callTool, configure, status, subscribe } from "./index.ts";
export const tools = start(webmcpTools, { %s });`, exported, strings.Join(used, ", "))
	return source.String()
}

// loadRuntime has esbuild read the embedded sources, so that generating needs no files on disk.
func loadRuntime(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: path.Join("runtime", args.Path), Namespace: "runtime"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "runtime"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := runtime.ReadFile(args.Path)
		if path.Ext(args.Path) == ".css" {
			css := string(api.Transform(string(data), api.TransformOptions{Loader: api.LoaderCSS, MinifyWhitespace: true}).Code)
			return api.OnLoadResult{Contents: &css, Loader: api.LoaderText}, err
		}
		return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderTS}, err
	})
}
