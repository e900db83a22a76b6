package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

func (c *command) call(tab *browser.Tab) error {
	if names := tab.Names(); !slices.Contains(names, c.tool) {
		return fmt.Errorf("%w as %q; it has %q", browser.ErrNoTool, c.tool, names)
	}
	if len(c.person) > 0 && tab.NeverAsks(c.tool) {
		return fmt.Errorf("--person %w on %s, which asks the person nothing, so it was not run. Put its fields in the JSON", errNoEffect, c.tool)
	}
	id, err := tab.Invoke(tab.Context, c.tool, c.input)
	if err != nil {
		return err
	}
	stopPrinting := c.printProgress(tab)
	output, result, err := c.finish(tab, id)
	stopPrinting()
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
	if len(c.person) > 0 && !c.wasAsked {
		return fmt.Errorf("--person %w on this call, which has run without asking the person", errNoEffect)
	}
	return nil
}

// finish sees a call to its end: it answers for the person, and cancels if it is told to.
func (c *command) finish(tab *browser.Tab, id string) (json.RawMessage, webmcp.Result, error) {
	patience := tab.Context
	if c.cancelAfter > 0 {
		var cancel context.CancelFunc
		patience, cancel = context.WithTimeout(patience, c.cancelAfter)
		defer cancel()
	}
	if err := c.answer(patience, tab, id); err != nil {
		return nil, webmcp.Result{}, err
	}
	output, result, err := tab.Outcome(patience, id)
	if err == nil || tab.Context.Err() != nil {
		return output, result, err
	}
	// After cancel_call, the call's own result says whether it stopped or finished.
	if slices.Contains(tab.Names(), "cancel_call") {
		_, stopping, err := tab.Call(tab.Context, "cancel_call", map[string]string{"tool": c.tool})
		if err == nil && stopping.Error == nil {
			return tab.Outcome(tab.Context, id)
		}
	}
	isRead := slices.ContainsFunc(tab.Tools(), func(t webmcp.Definition) bool { return t.Name == c.tool && t.Hints.ReadOnly })
	_ = tab.Cancel(tab.Context, id) // fails only if the call has just ended
	output, result, err = tab.Outcome(tab.Context, id)
	if err == nil && !isRead && result.Error != nil && result.Error.Code == webmcp.CodeCancelled {
		// The browser says that it was cancelled, but a write that has been sent runs on.
		result.Error = webmcp.Errorf(webmcp.CodeOutcomeUnknown, "The call was given up on, but could not be stopped. It may still take effect.")
		output, err = result.MarshalJSON()
	}
	return output, result, err
}

// answer prints what the person is asked, and answers for them until the call or ctx ends.
func (c *command) answer(ctx context.Context, tab *browser.Tab, id string) error {
	action, values := browser.Decline, c.person
	if c.approve {
		action = browser.Allow
	}
	for {
		prompt, _ := tab.Answer(ctx, id, c.tool, action, values) // Outcome reports the end of the context
		if prompt == nil {
			return nil
		}
		c.wasAsked = true
		say(c.stderr, "The person is asked:\n%s", prompt.Text)
		switch {
		case len(prompt.Misfits) > 0:
			return fmt.Errorf("%s %w, and was not run. In --person, %s", c.tool, errNeedsApproval, strings.Join(prompt.Misfits, "; "))
		case !c.approve:
			return fmt.Errorf("%s %w, and was not run. Pass --approve to give it", c.tool, errNeedsApproval)
		case len(prompt.Mistakes) > 0:
			return fmt.Errorf("%s %w, with a valid %s, and was not run. Pass --person field=value", c.tool, errNeedsApproval, strings.Join(prompt.Mistakes, " and "))
		case prompt.Kind != "dialog":
			return nil
		}
		values = nil // The dialog keeps them, and shows any fault in them.
	}
}

// printProgress prints reports as they come, until the returned function is called.
func (c *command) printProgress(tab *browser.Tab) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for last := false; !last; {
			select {
			case <-stopping:
				last = true
			case <-time.After(100 * time.Millisecond):
			}
			for _, report := range tab.Progress() {
				if report.Total > 0 {
					say(c.stderr, "%d/%d %s", report.Done, report.Total, report.Message)
				} else {
					say(c.stderr, "%d %s", report.Done, report.Message)
				}
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}
