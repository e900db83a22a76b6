// Package schema turns a Go type into a JSON Schema, and JSON into a checked Go
// value. It knows nothing of tools or HTTP and is useful alone, for example to
// read a model's structured output.
//
// A type either gets a schema that agrees with the JSON really read or written, or
// [NewInput] and [NewOutput] return an error that names the type, the field and the
// remedy. A [Rule] overrides the schema of a type that you cannot edit.
//
// Structs mean what they mean to encoding/json. These tags add to them:
//
//	description:"Free text, commas and all."
//	jsonschema:"minLength=1,maxLength=200"    keywords of invopop/jsonschema
//	secret:"true"                             the value never appears in a message
//
// A type can declare these methods:
//
//	Enum() []T                          its members, wherever the type is used
//	Validate() error                    a check across fields, run after decoding
//	JSONSchema() *jsonschema.Schema     its whole schema
//	JSONSchemaExtend(*jsonschema.Schema)
//
// A value with the wrong type but only one possible meaning, such as "5" for an integer, is repaired before
// it is validated. The file docs/schemas.md lists every type, tag, repair and limit.
package schema
