package webmcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A Definition describes a tool. The tags of [Tool] make one from a struct;
// [HandleJSON] takes one that was made at run time.
type Definition struct {
	Name        string   `json:"name"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description"`
	Hints       Hints    `json:"annotations,omitzero"`
	Scopes      []string `json:"scopes,omitempty"`
	// Confirm asks the person to approve an agent's call in the page.
	Confirm bool `json:"confirm,omitempty"`
	// InputSchema must describe an object. Without one the tool takes no input.
	InputSchema json.RawMessage `json:"inputSchema"`
	// OutputSchema describes a result's data. Without one that is any JSON value.
	OutputSchema json.RawMessage `json:"outputSchema"`
}

// Hints tell an agent how to treat a tool.
type Hints struct {
	// ReadOnly promises that the tool changes nothing. Its context is cancelled
	// with the call, and a repeat runs it again.
	ReadOnly bool `json:"readOnlyHint,omitempty"`
	// Untrusted marks results that hold text which other people wrote.
	Untrusted bool `json:"untrustedContentHint,omitempty"`
	// Consequential marks a write that is costly or hard to undo.
	Consequential bool `json:"consequentialHint,omitempty"`
	// Debugging marks a tool that is meant for developers.
	Debugging bool `json:"debugging,omitempty"`
}

// validName is the browser's rule for a tool's name. Scopes share it.
var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

func (d *Definition) check() error {
	switch {
	case d.Name == "":
		return errors.New(`the tool has no name; give it one, as in name:"add_todo"`)
	case !validName.MatchString(d.Name) || d.Name == "." || d.Name == "..":
		return fmt.Errorf("the name %q is not allowed; use 1 to 128 of A-Z a-z 0-9 _ . -", d.Name)
	case strings.TrimSpace(d.Description) == "":
		return errors.New(`the description is empty; tell the agent what the tool does, as in description:"Add an item to the list."`)
	case d.Hints.ReadOnly && d.Hints.Consequential:
		return errors.New("a tool cannot be both readonly and consequential; remove one hint")
	}
	for _, scope := range d.Scopes {
		if !validName.MatchString(scope) {
			return fmt.Errorf("the scope %q is not allowed; use 1 to 128 of A-Z a-z 0-9 _ . - and put commas between scopes", scope)
		}
	}
	return nil
}
