package jsgen

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp"
)

// specOf writes what the runtime needs to know of a tool as a JavaScript literal. Its type is
// Spec in runtime/core/spec.ts.
func specOf(t webmcp.ManifestTool) ([]byte, error) {
	_, output, err := parseSchemas(t)
	if err != nil {
		return nil, err
	}
	spec := struct {
		webmcp.ManifestTool
		DataSchema *shape.Shape `json:"dataSchema,omitempty"`
	}{ManifestTool: t}
	spec.OutputSchema, spec.ErrorCodes, spec.InputTypes, spec.OutputTypes = nil, nil, nil, nil // only the declarations need these
	spec.Files = nil                                                                           // the schemas are marked
	spec.InputSchema, spec.CallSchema = withFilesMarked(t.InputSchema, t.Files), withFilesMarked(t.CallSchema, t.Files)
	// Nothing checks what the page's own code returns, so no shape is promised for a page tool.
	if output != nil && !t.Page {
		spec.DataSchema = dataSchemaOf(output)
	}
	literal, err := json.Marshal(spec)
	// Under a symbol, the mark is left out of the JSON that an agent reads.
	literal = bytes.ReplaceAll(literal, []byte(`"`+fileMark+`":`), []byte(`[Symbol.for("`+fileMark+`")]:`))
	// Written plainly in a JavaScript literal, this key would set the prototype.
	return bytes.ReplaceAll(literal, []byte(`"__proto__":`), []byte(`["__proto__"]:`)), err
}

// fileMark is the key of the symbol by which the runtime knows the schema of a file.
const fileMark = "webmcp.file"

func withFilesMarked(document json.RawMessage, files []webmcp.ManifestFile) json.RawMessage {
	if document == nil || len(files) == 0 {
		return document
	}
	root, _ := shape.Parse(document) // parseSchemas has parsed it
	for _, file := range filesIn(root, files) {
		file.Set(fileMark, true)
	}
	return root.Document()
}

// filesIn returns the shapes within a tool's input that its manifest lists as files.
func filesIn(input *shape.Shape, files []webmcp.ManifestFile) (found []*shape.Shape) {
	for s := range input.All() {
		if slices.ContainsFunc(files, func(f webmcp.ManifestFile) bool { return f.Pointer == s.Pointer() }) {
			found = append(found, s)
		}
	}
	return found
}
