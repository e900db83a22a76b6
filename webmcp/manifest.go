package webmcp

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/gowebmcp/sdk/webmcp/internal/lint"
)

// A Manifest lists a registry's tools in the order they were added. Its JSON is
// tools.json, and all that package jsgen needs.
type Manifest struct {
	Tools []ManifestTool `json:"tools"`
}

// A ManifestTool is a [Definition] with what the registry derived from it.
type ManifestTool struct {
	Definition
	// Version changes when the rules for the input do, and not with its descriptions.
	Version string `json:"version,omitempty"`
	// OutputVersion changes when the rules for the result do.
	OutputVersion string `json:"outputVersion,omitempty"`
	// Page reports that the page implements the tool; see [HandlePage].
	Page bool `json:"page,omitempty"`
	// Form is the tool's form tag.
	Form string `json:"form,omitempty"`
	// Secrets are the JSON names of the secret fields of input and output.
	Secrets []string `json:"secrets,omitempty"`
	// ScopeFields are the fields that the page fills in. InputSchema leaves them
	// out, and CallSchema, which is empty without them, has them.
	ScopeFields []string        `json:"scopeFields,omitempty"`
	CallSchema  json.RawMessage `json:"callSchema,omitempty"`
	// PersonFields are the fields that only the person fills in. They too are in CallSchema alone.
	PersonFields []string `json:"personFields,omitempty"`
	// Asks reports that the server supplies the text of the confirmation; see [ConfirmWith].
	Asks bool `json:"asks,omitempty"`
	// ChoiceFields are the paths of the fields tagged choices:"scope".
	ChoiceFields []string `json:"choiceFields,omitempty"`
	// AuthorizedOnly reports that the tool is offered only to those whom [Authorize] would not refuse.
	AuthorizedOnly bool `json:"authorizedOnly,omitempty"`
	// Cancellable reports that the tool is a write with the option [Cancellable].
	Cancellable bool `json:"cancellable,omitempty"`
	// Broadcast reports that the tool is a write of which other tabs are told; see [WithBroadcast].
	Broadcast bool `json:"broadcast,omitempty"`
	// Refresh reports that the tool's pages can redraw themselves; see [WithRefresh].
	Refresh bool `json:"refresh,omitempty"`
	// TakesFiles reports that the input may hold a [File].
	TakesFiles bool `json:"takesFiles,omitempty"`
	// Files lists the schemas in the whole input that describe a [File].
	Files []ManifestFile `json:"files,omitempty"`
	// TimeoutMilliseconds is the tool's [Timeout], rounded up, or zero if it has none.
	TimeoutMilliseconds int64 `json:"timeoutMs,omitempty"`
	// ErrorCodes are those that [Fails] lists. It is nil for a tool without that option.
	ErrorCodes []Code `json:"errorCodes,omitzero"`
	// InputTypes and OutputTypes name the Go types behind the whole input and the result, for TypeScript.
	InputTypes  []ManifestType `json:"inputTypes,omitempty"`
	OutputTypes []ManifestType `json:"outputTypes,omitempty"`
}

// A ManifestType says where a tool's schema describes a named Go struct, enum or union.
type ManifestType struct {
	// Pointer is a JSON Pointer into the schema.
	Pointer string `json:"pointer"`
	// Name has the name of the type's package, and not its path, as in shop.Page[Order].
	Name string `json:"name"`
	// Doc is the type's doc comment, if webmcp-gen -comments has read it.
	Doc string `json:"doc,omitempty"`
	// Edited reports that the tool hides or renames a field within it, or takes it as a partial update.
	Edited bool `json:"edited,omitempty"`
}

// A ManifestFile says where a tool's input has a [File], and what its tags allow.
type ManifestFile struct {
	// Pointer is a JSON Pointer into the tool's CallSchema, or else its InputSchema.
	Pointer  string   `json:"pointer"`
	MaxBytes int      `json:"maxBytes,omitempty"`
	Accept   []string `json:"accept,omitempty"`
}

// Manifest returns the registry's tools. Do not change the slices inside them.
func (r *Registry) Manifest() Manifest {
	tools := r.all()
	m := Manifest{Tools: make([]ManifestTool, len(tools))}
	for i, t := range tools {
		m.Tools[i] = t.ManifestTool
		m.Tools[i].Version, m.Tools[i].OutputVersion = t.version(), t.outputVersion()
		m.Tools[i].InputTypes, m.Tools[i].OutputTypes = t.namedTypes()
	}
	return m
}

// Lint checks the tools against Chrome's advice on size, the limits of ChatGPT's browser, and the schema
// shapes that models reject. Each finding names a tool or a page, a fault and its remedy. See also [Manifest.Advice].
func (m Manifest) Lint() []string { return lint.Errors(m.forLint()) }

// Advice lists what is valid, and may be just what was meant, but will not serve every agent:
//
//   - a missing or placeholder description, or two tools described alike;
//   - an input or a result that is too large for a model, with the fields that cost most;
//   - a registry with more tools or bytes in all than ChatGPT's browser takes;
//   - a field of a result that is named like a credential;
//   - a schema for which one model's API, by its users' reports, rejects the whole request. Each
//     item names the API, so ignore those that your visitors' agents do not use.
func (m Manifest) Advice() []string { return lint.Advice(m.forLint()) }

func (m Manifest) forLint() []lint.Tool {
	tools := make([]lint.Tool, len(m.Tools))
	for i, t := range m.Tools {
		tools[i] = lint.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: t.InputSchema, OutputSchema: t.OutputSchema,
			Secrets: t.Secrets, Scopes: t.Scopes, Hints: t.Hints,
		}
	}
	return tools
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
