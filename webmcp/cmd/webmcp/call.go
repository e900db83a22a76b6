package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

func (c *command) call(tab *browser.Tab) error {
	if names := tab.Names(); !slices.Contains(names, c.tool) {
		return fmt.Errorf("%w as %q; it has %q", browser.ErrNoTool, c.tool, names)
	}
	id, err := tab.Invoke(tab.Context, c.tool, c.input)
	if err != nil {
		return err
	}
	output, result, err := tab.Outcome(tab.Context, id)
	if err != nil {
		return err
	}
	if err := c.print(output); err != nil {
		return err
	}
	var foreign struct { // how tools made with other libraries say that they failed
		IsError bool
		Success *bool
	}
	_ = json.Unmarshal(output, &foreign) // any other shape is a success
	if result.Error != nil || foreign.IsError || foreign.Success != nil && !*foreign.Success {
		return errFault
	}
	return nil
}
