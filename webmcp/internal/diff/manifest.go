package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/webmcp"
)

// A Tool is one entry of a tools.json.
type Tool struct {
	webmcp.Definition
	CallSchema   json.RawMessage `json:"callSchema"`
	Page         bool            `json:"page"`
	Asks         bool            `json:"asks"`
	PersonFields []string        `json:"personFields"`
	// members has the whole entry, with anything that a later release has added.
	members map[string]json.RawMessage
}

// Read returns the tools of a tools.json, from any release.
func Read(document []byte) ([]Tool, error) {
	var manifest struct{ Tools []json.RawMessage }
	if err := json.Unmarshal(document, &manifest); err != nil {
		return nil, err
	}
	if manifest.Tools == nil {
		return nil, errors.New(`it has no list named "tools"`)
	}
	var tools []Tool
	for _, entry := range manifest.Tools {
		var t Tool
		if err := errors.Join(json.Unmarshal(entry, &t), json.Unmarshal(entry, &t.members)); err != nil {
			return nil, err
		}
		if t.Name == "" || find(tools, t.Name) != nil {
			return nil, fmt.Errorf("tool %d has no name of its own", len(tools)+1)
		}
		tools = append(tools, t)
	}
	return tools, nil
}

func find(tools []Tool, name string) *Tool {
	if i := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return &tools[i]
	}
	return nil
}
