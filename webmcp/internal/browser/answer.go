package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// An Action is what the person does about a question.
type Action string

// The actions.
const (
	Read    Action = "read"
	Allow   Action = "allow"
	Decline Action = "decline"
)

// Values are what the person enters, by the names of controls. Each is a string or a webmcp.File.
type Values map[string][]any

// A Prompt is what was waiting for the person.
type Prompt struct {
	Kind, Text string
	// Mistakes name the controls that keep the dialog from being approved.
	Mistakes []string
	// Misfits say which values have no place in it. If there are any, the action was not taken.
	Misfits []string
}

// Answer waits until a call to the named tool asks the person, enters the values and takes the action.
// It knows the bundle's dialog, window.confirm, and a form that waits for review. It returns nil if
// the call ended without asking.
func (t *Tab) Answer(ctx context.Context, id, name string, action Action, values Values) (*Prompt, error) {
	arguments, err := json.Marshal([]any{name, action, values})
	if err != nil {
		return nil, err
	}
	script := fmt.Sprintf("(%s)(...%s)", pageScript("answer.ts"), arguments)
	frame := locked(t, func() cdp.FrameID { return t.calls[id] })
	for ; ctx.Err() == nil; time.Sleep(pollInterval) {
		if locked(t, func() bool { return t.responses[id] != nil }) {
			return nil, nil
		}
		if message := locked(t, func() *string { return t.confirming }); message != nil {
			if action != Read {
				_, err = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: action == Allow})
			}
			return &Prompt{Text: *message}, err
		}
		// No script runs while window.confirm is open or the page is being left.
		brief, cancel := context.WithTimeout(ctx, time.Second)
		found, _ := evaluateIn(brief, frame, script)
		cancel()
		var prompt Prompt
		if json.Unmarshal([]byte(found), &prompt) != nil {
			continue
		}
		if prompt.Kind == "form" && action == Decline && len(prompt.Misfits) == 0 {
			err = t.Cancel(ctx, id)
		}
		return &prompt, err
	}
	return nil, ctx.Err()
}

// NeverAsks reports that a call to the named tool is known to ask the person nothing.
func (t *Tab) NeverAsks(name string) bool {
	quoted, _ := json.Marshal(name) // strings always encode
	never, _ := chromedp.Run(t.Context, chromedp.Evaluate[bool](fmt.Sprintf("(%s)(%s)", pageScript("questions.ts"), quoted)))
	return never
}
