package jsgen

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/gowebmcp/sdk/webmcp"
)

//go:embed runtime
var runtime embed.FS

// servedMark is false in the file. A registry that serves the file makes it true; see webmcp/bundle.go.
const servedMark = "const webmcpServed = false;\n"

// readableMark heads a runtime that is not minified, so that [Check] can tell.
const readableMark = "// The runtime, as webmcp-gen -minify=false writes it.\n"

// bundle puts each tool on a line of its own above the runtime, so that a
// change to one tool is a change to one line.
func (o Options) bundle(m webmcp.Manifest) ([]byte, error) {
	script := bytes.NewBufferString(generatedMark + servedMark + "const webmcpTools = [\n")
	for _, t := range m.Tools {
		line, err := specOf(t)
		if err != nil {
			return nil, err
		}
		script.Write(line)
		script.WriteString(",\n")
	}
	script.WriteString("];\n")
	if o.Readable {
		script.WriteString(readableMark)
	}
	code, err := build(entry(m), !o.Readable)
	// The polyfill's URL is not for an application's bundler to resolve. Minifying drops such comments.
	script.Write(bytes.Replace(code, []byte("import("), []byte("import(/* @vite-ignore */ /* webpackIgnore: true */"), 1))
	return script.Bytes(), err
}

// build returns one ES module with all that an entry point imports from the runtime's sources.
func build(entry string, minify bool) ([]byte, error) {
	built := api.Build(api.BuildOptions{
		Stdin:             &api.StdinOptions{Contents: entry, Loader: api.LoaderTS},
		Bundle:            true,
		Format:            api.FormatESModule,
		Target:            api.ES2022,
		MinifyWhitespace:  minify,
		MinifyIdentifiers: minify,
		MinifySyntax:      minify,
		Plugins:           []api.Plugin{{Name: "runtime", Setup: loadRuntime}},
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("esbuild: %s", built.Errors[0].Text)
	}
	return built.OutputFiles[0].Contents, nil
}

// entry writes the module that esbuild starts from. It starts a runtime with the features that the tools
// need, and exports functions that are bound to it.
func entry(m webmcp.Manifest) string {
	var imports, exports strings.Builder
	export := func(module, name string) {
		fmt.Fprintf(&exports, "export const %s = %s.%[1]s.bind(null, runtime);\n", name, module)
	}
	for _, name := range []string{"activate", "callTool", "configure", "recheck", "status", "subscribe"} {
		export("base", name)
	}
	var installs []string
	forClients := "specs: webmcpTools, servedFrom: webmcpServed && import.meta.url"
	for i, f := range featuresFor(m) {
		module := fmt.Sprint("feature", i)
		fmt.Fprintf(&imports, "import * as %s from \"./features/%s.ts\";\n", module, f.module)
		installs = append(installs, module+".install")
		if f.module == "files" {
			forClients += ", encodeFiles: " + module + ".encodeFiles"
		}
		if f.export != "" {
			export(module, f.export)
		}
	}
	return fmt.Sprintf(`import * as base from "./start.ts";
import * as client from "./core/client.ts";
export { CallError, unwrap } from "./core/unwrap.ts";
%sconst runtime = base.start(webmcpTools, [%s], import.meta.url, webmcpServed);
export const tools = base.toolsOf(runtime);
export const createClient = (settings) => client.createClient({ %s }, settings);
%s`, &imports, strings.Join(installs, ", "), forClients, &exports)
}

// loadRuntime has esbuild read the embedded sources, so that generating needs no files on disk.
func loadRuntime(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if args.Path == "react" || args.Path == "./tools.js" {
			return api.OnResolveResult{Path: args.Path, External: true}, nil
		}
		dir := "runtime"
		if args.Namespace == "runtime" {
			dir = path.Dir(args.Importer)
		}
		return api.OnResolveResult{Path: path.Join(dir, args.Path), Namespace: "runtime"}, nil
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
