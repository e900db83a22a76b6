package jsgen

import (
	"bytes"
	"encoding/json"

	"github.com/gowebmcp/sdk/webmcp"
)

// specOf writes what the runtime needs to know of a tool as a JavaScript literal. Its type is
// Spec in runtime/spec.ts.
func specOf(t webmcp.ManifestTool) ([]byte, error) {
	_, output, err := parseSchemas(t)
	if err != nil {
		return nil, err
	}
	spec := struct {
		webmcp.ManifestTool
		DataSchema *dataSchema `json:"dataSchema,omitempty"`
	}{ManifestTool: t}
	spec.OutputSchema = nil // only the declarations need it
	// Nothing checks what the page's own code returns, so no shape is promised for a page tool.
	if output != nil && !t.Page {
		spec.DataSchema = dataSchemaOf(output)
	}
	literal, err := json.Marshal(spec)
	// Written plainly in a JavaScript literal, this key would set the prototype.
	return bytes.ReplaceAll(literal, []byte(`"__proto__":`), []byte(`["__proto__"]:`)), err
}
