// Package shape is the one model of a JSON Schema that the rest of the SDK reads:
// repair and validation, forms, routes, the lint, MCP and the TypeScript generator.
//
// [Parse] reads a shape from any JSON Schema. A shape from package schema, which began as
// a Go type, also knows what JSON Schema cannot say: which struct field each property is,
// and which values are secret.
//
// Shapes are shared, so treat them as read-only. [Shape.Rewrite] writes a changed copy.
package shape
