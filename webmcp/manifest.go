package webmcp

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	orderedmap "github.com/pb33f/ordered-map/v2"
)

// A Manifest lists a registry's tools in the order they were added. Its JSON is
// tools.json, and all that package jsgen needs.
type Manifest struct {
	Tools []ManifestTool `json:"tools"`
}

// A ManifestTool is a [Definition] with what the registry derived from it.
type ManifestTool struct {
	Definition
	// Version changes when the input's schema does.
	Version string `json:"version,omitempty"`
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
}

// Manifest returns the registry's tools. Do not change the slices inside them.
func (r *Registry) Manifest() Manifest {
	r.mu.RLock()
	defer r.mu.RUnlock()
	m := Manifest{Tools: make([]ManifestTool, len(r.ordered))}
	for i, t := range r.ordered {
		m.Tools[i] = t.ManifestTool
	}
	return m
}

// describe fills in what follows from the schemas.
func (t *ManifestTool) describe(input, output json.RawMessage, secrets []string) error {
	t.InputSchema, t.OutputSchema, t.Version = input, output, digest(input)[:8]
	slices.Sort(secrets)
	t.Secrets = slices.Compact(secrets)
	if len(t.ScopeFields) == 0 {
		return nil
	}
	var err error
	t.CallSchema = input
	t.InputSchema, err = withoutProperties(input, t.ScopeFields)
	return err
}

func withoutProperties(objectSchema json.RawMessage, names []string) (json.RawMessage, error) {
	var parts struct {
		Properties orderedmap.OrderedMap[string, json.RawMessage]
		Required   []string
	}
	whole := orderedmap.New[string, json.RawMessage]()
	for _, target := range []any{whole, &parts} {
		if err := json.Unmarshal(objectSchema, target); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		parts.Properties.Delete(name)
	}
	properties, err := json.Marshal(&parts.Properties)
	if err != nil {
		return nil, err
	}
	whole.Set("properties", properties)
	if required := slices.DeleteFunc(parts.Required, func(name string) bool { return slices.Contains(names, name) }); len(required) > 0 {
		list, _ := json.Marshal(required) // strings always encode
		whole.Set("required", list)
	} else {
		whole.Delete("required")
	}
	return json.Marshal(whole)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
