package jsgen

import (
	"regexp"
	"slices"

	"github.com/gowebmcp/sdk/webmcp"
)

// hooksFor lists the modules in runtime/react that the tools have a use for.
func hooksFor(m webmcp.Manifest) []string {
	if slices.ContainsFunc(m.Tools, func(t tool) bool { return t.Page }) {
		return []string{"use-scope", "use-writes", "use-page-tool"}
	}
	return []string{"use-scope", "use-writes"}
}

// bundleHooks writes react.js, which imports the application's own React, and the tools.js beside it.
func bundleHooks(m webmcp.Manifest) ([]byte, error) {
	entry := ""
	for _, hook := range hooksFor(m) {
		entry += `export * from "./react/` + hook + `.ts";`
	}
	script, err := build(entry, false)
	return append([]byte(generatedMark), script...), err
}

var hookDeclaration = regexp.MustCompile(`(?s)(/\*\*.*?\*/\n)export (function use.*?\): void) \{`)

// declareHooks writes react.d.ts from the comment and the signature of each hook.
func declareHooks(m webmcp.Manifest) ([]byte, error) {
	out := []byte(generatedMark + `import type * as webmcp from "./tools.js";` + "\n")
	for _, hook := range hooksFor(m) {
		code := source("react/" + hook + ".ts")
		out = hookDeclaration.ExpandString(out, "\n${1}export declare ${2};\n", code, hookDeclaration.FindStringSubmatchIndex(code))
	}
	return out, nil
}
