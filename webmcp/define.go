package webmcp

// Define edits a tool's name, title, description, hints, scopes or confirmation, after its
// tags or its OpenAPI operation have been read.
//
//	webmcp.Define(func(d *webmcp.Definition) { d.Name, d.Confirm = "delete_pet", true })
//
// With it, the input of [Handle] or [HandleRoute] need not embed [Tool], so it may be a type
// from another package. To change the schemas, use [ForInput] and [ForResult].
func Define(edit func(*Definition)) ToolOption {
	return func(t *tool) {
		inputSchema, outputSchema := t.InputSchema, t.OutputSchema
		t.Scopes = append([]string(nil), t.Scopes...) // the slice may be the caller's
		edit(&t.Definition)
		t.InputSchema, t.OutputSchema = inputSchema, outputSchema
	}
}
