package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
)

// A Tool is one entry of a tools.json.
type Tool struct {
	webmcp.Definition
	CallSchema          json.RawMessage       `json:"callSchema"`
	Page                bool                  `json:"page"`
	Asks                bool                  `json:"asks"`
	PersonFields        []string              `json:"personFields"`
	Form                string                `json:"form"`
	Version             string                `json:"version"`
	Secrets             []string              `json:"secrets"`
	TimeoutMilliseconds int64                 `json:"timeoutMs"`
	TakesFiles          bool                  `json:"takesFiles"`
	Files               []webmcp.ManifestFile `json:"files"`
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
		if t.TakesFiles && t.Files == nil {
			t.Files = filesInWords(t.checkedSchema())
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

var (
	toldSize  = regexp.MustCompile(` At most (\d+) bytes\.`)
	toldTypes = regexp.MustCompile(` Of type (\S+(?: or \S+)*)\.(?: |$)`)
)

// filesInWords migrates a tools.json that has no list of files. It marked a file's content
// with a title, and told its limits in its description.
func filesInWords(document json.RawMessage) (files []webmcp.ManifestFile) {
	for s := range parse(document).All() {
		if content := s.Field("data"); content == nil || content.Text("title") != "File content" {
			continue
		}
		file := webmcp.ManifestFile{Pointer: s.Pointer()}
		if size := toldSize.FindStringSubmatch(s.Description); size != nil {
			file.MaxBytes, _ = strconv.Atoi(size[1]) // it is digits
		}
		if types := toldTypes.FindStringSubmatch(s.Description); types != nil {
			file.Accept = strings.Split(types[1], " or ")
		}
		files = append(files, file)
	}
	return files
}
