// Package shape is the one model of a JSON Schema that the rest of the SDK reads:
// repair and validation, forms, routes, the lint, MCP and the TypeScript generator.
//
// [Parse] reads a shape from any JSON Schema. A shape from package schema, which began as
// a Go type, also knows what JSON Schema cannot say: which struct field each property is,
// its tags, and which values are secret.
//
// Shapes are shared, so treat them as read-only. To change one, edit its [Shape.Draft].
package shape
