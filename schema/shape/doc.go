// Package shape is the SDK's schema tree. Each source builds one: a Go type, a JSON Schema
// ([Parse]), an OpenAPI operation or a protobuf message. Every other part reads it: validation,
// forms, routes, the lint, MCP and the TypeScript generator.
//
// A tree also holds what JSON Schema cannot say, such as which struct field each property
// is, which values are secret, and which are files.
//
// While a tool is declared, its tree is built and edited through the fields of [Shape] and
// [Shape.Set]. [Shape.Freeze] then makes a whole document of it, which is shared and must not be
// changed. To edit a frozen tree, edit its [Shape.Clone].
//
// The package is exported because Go's internal folders cannot be shared between schema, webmcp and
// jsgen. It is for those packages alone, and may change in any release.
package shape
