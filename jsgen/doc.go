// Package jsgen makes the browser's half of a registry: one ES module that registers
// the tools, and its TypeScript declarations. It works from the manifest alone and
// needs no Node.
//
// Most programs run it through go generate, with the command webmcp-gen, and embed
// the output. One whose tools are defined at run time calls [Generate] instead, at
// the cost of linking esbuild.
package jsgen
