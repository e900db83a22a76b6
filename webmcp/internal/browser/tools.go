package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	protocol "github.com/chromedp/cdproto/webmcp"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/webmcp"
)

// ErrNoTool means that the page does not offer the tool.
var ErrNoTool = errors.New("the page has no such tool")

// Tools returns what the page offers now, in order of name.
func (t *Tab) Tools() []webmcp.Definition {
	t.mu.Lock()
	defer t.mu.Unlock()
	tools := []webmcp.Definition{}
	for _, tool := range t.tools {
		def := webmcp.Definition{Name: tool.Name, Description: tool.Description, InputSchema: Plain(tool.InputSchema)}
		if a := tool.Annotations; a != nil {
			def.Hints = webmcp.Hints{ReadOnly: a.ReadOnly, Untrusted: a.UntrustedContent, Consequential: a.Consequential, Debugging: a.Debugging}
		}
		tools = append(tools, def)
	}
	slices.SortFunc(tools, func(a, b webmcp.Definition) int { return strings.Compare(a.Name, b.Name) })
	return tools
}

// Names returns the names of [Tab.Tools].
func (t *Tab) Names() []string {
	var names []string
	for _, tool := range t.Tools() {
		names = append(names, tool.Name)
	}
	return names
}

type invokeParams struct {
	FrameID  cdp.FrameID     `json:"frameId"`
	ToolName string          `json:"toolName,omitempty"`
	ToolID   protocol.ToolID `json:"toolId,omitempty"`
	Input    json.RawMessage `json:"input"`
}

var invoke = cdp.Command[invokeParams, protocol.InvokeToolResult]{Method: protocol.CommandInvokeTool}

// invocation names the tool in one way, since a browser that gives tools an ID refuses a call that has both.
func invocation(tool *protocol.Tool, input json.RawMessage) invokeParams {
	if tool.ToolID != "" {
		return invokeParams{FrameID: tool.FrameID, ToolID: tool.ToolID, Input: input}
	}
	return invokeParams{FrameID: tool.FrameID, ToolName: tool.Name, Input: input}
}

// Invoke begins a call, waiting for the tool to be offered, and returns the call's ID.
func (t *Tab) Invoke(ctx context.Context, name string, input json.RawMessage) (string, error) {
	for {
		tool, err := t.awaitTool(ctx, name)
		if err != nil {
			return "", err
		}
		started, err := chromedp.Call(ctx, invoke, invocation(tool, input))
		if err == nil {
			t.mu.Lock()
			t.calls[started.InvocationID] = tool.FrameID
			t.mu.Unlock()
		}
		// A tool whose choices change is registered again, and the browser refuses a call to the old one.
		if err == nil || t.tool(name) == tool {
			return started.InvocationID, err
		}
	}
}

func (t *Tab) awaitTool(ctx context.Context, name string) (tool *protocol.Tool, err error) {
	isOffered := func() bool {
		// The browser makes a tool of a form as it reads the page, and the bundle may be about to take that over.
		parsing := locked(t, func() bool { return t.parsing })
		tool = t.tool(name)
		return tool != nil && (tool.BackendNodeID == 0 || !parsing)
	}
	if t.Await(ctx, isOffered) != nil {
		return nil, fmt.Errorf("%w as %q; it has %q", ErrNoTool, name, t.Names())
	}
	return tool, nil
}

// tool finds a tool by name. If several frames offer one, it takes the tab's own, or else always the same.
func (t *Tab) tool(name string) (found *protocol.Tool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, tool := range t.tools {
		switch {
		case tool.Name != name:
		case tool.FrameID == t.top.frame:
			return tool
		case found == nil || tool.FrameID < found.FrameID:
			found = tool
		}
	}
	return found
}

// Cancel cancels a call.
func (t *Tab) Cancel(ctx context.Context, id string) error {
	_, err := chromedp.Call(ctx, protocol.CancelInvocation, protocol.CancelInvocationParams{InvocationID: id})
	return err
}

// Outcome waits for a call to end. It returns what the agent received, and the same
// as a result: the output of a tool that another library made becomes its data.
func (t *Tab) Outcome(ctx context.Context, id string) (output json.RawMessage, result webmcp.Result, err error) {
	var response *protocol.EventToolResponded
	err = t.Await(ctx, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		response = t.responses[id]
		return response != nil
	})
	if err != nil {
		return nil, result, err
	}
	switch output = unquoted(Plain(response.Output)); {
	case response.Status == protocol.InvocationStatusCanceled:
		result.Error = webmcp.Errorf(webmcp.CodeCancelled, "The call was cancelled.")
	case response.Status == protocol.InvocationStatusError:
		result.Error = webmcp.Errorf(webmcp.CodeInternal, "The tool failed in the page: %s", strings.TrimSpace(response.ErrorText+" "+describe(response.Exception)))
	case json.Unmarshal(output, &result) != nil:
		result = webmcp.Result{Data: output}
	}
	if len(output) == 0 {
		output, err = result.MarshalJSON()
	}
	return output, result, err
}

// unquoted returns the object or list that a string holds, and any other output as it is. Chromium
// parses a tool's output as JSON, but fails to when that has letters such as é and none past U+00FF.
func unquoted(output json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(output, &text) != nil || strings.IndexAny(text, "{[") != 0 || !json.Valid([]byte(text)) {
		return output
	}
	return Plain([]byte(text))
}

// Plain copies JSON without the \u escapes that the protocol gives all but ASCII.
func Plain(data []byte) json.RawMessage {
	plain := jsontext.Value(slices.Clone(data))
	_ = plain.Format() // what it cannot rewrite, such as half a surrogate pair, stays as it is
	return json.RawMessage(plain)
}
