package webmcptest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/browser"
)

// Tools returns the tools that the browser lists now, those of frames too, in order of name.
// It keeps their names, descriptions, hints and input schemas.
func (p *Page) Tools() []webmcp.Definition {
	p.t.Helper()
	p.checkLimits()
	return p.tab.Tools()
}

// FrameOf returns the URL of the page or frame that offers a tool, once it is listed. If several
// offer the same name, it is the one that [Page.Call] reaches: the page's own, if it has one.
func (p *Page) FrameOf(name string) (url string) {
	p.t.Helper()
	p.step("finding the frame of "+name, func(ctx context.Context) (err error) {
		url, err = p.tab.FrameOf(ctx, name)
		return err
	})
	return url
}

// WaitTools returns once the browser lists these tools, in any order, and no others.
func (p *Page) WaitTools(names ...string) {
	p.t.Helper()
	want := slices.Sorted(slices.Values(names))
	p.step(fmt.Sprintf("waiting for the tools %q", want), func(ctx context.Context) error {
		if err := p.tab.Await(ctx, func() bool { return slices.Equal(p.tab.Names(), want) }); err != nil {
			listed := p.tab.Names()
			return fmt.Errorf("%w\nmissing: %q\nextra: %q", err, without(want, listed), without(listed, want))
		}
		return nil
	})
	p.checkLimits()
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// Call calls a tool as an agent does, once it is listed, and waits for the result. The
// input is a JSON object, or "" for none. The output of a tool that was not made with
// this SDK becomes the result's data.
func (p *Page) Call(name, input string) webmcp.Result {
	p.t.Helper()
	return p.Start(name, input).Wait()
}

// OpenView calls open_view, and returns once the view's tools are listed, on another page too.
// A view that does not open ends the test.
func (p *Page) OpenView(name string) {
	p.t.Helper()
	p.step("opening the view "+name, func(ctx context.Context) error {
		result, err := p.tab.OpenView(ctx, name)
		if result.Error != nil {
			return result.Error
		}
		return err
	})
}

// A Pending is a call that [Page.Start] has begun. Its methods act as the person, or wait for the result.
type Pending struct {
	page     *Page
	name, id string
}

// Start is [Page.Call] without waiting for the result.
func (p *Page) Start(name, input string) *Pending {
	p.t.Helper()
	call := &Pending{page: p, name: name}
	p.step("calling "+name, func(ctx context.Context) (err error) {
		call.id, err = p.tab.Invoke(ctx, name, json.RawMessage(cmp.Or(input, "{}")))
		return err
	})
	p.checkLimits()
	if warning := p.tab.RoundingWarning(name); warning != "" {
		p.t.Logf("warning: %s", warning)
	}
	return call
}

// Cancel gives up on the call, whose result is then CANCELLED.
func (c *Pending) Cancel() {
	c.page.t.Helper()
	c.page.step("cancelling "+c.name, func(ctx context.Context) error { return c.page.tab.Cancel(ctx, c.id) })
}

// Question waits until the call asks the person, and returns all the text that they see. If their own
// fields have faults, or the question has changed, that is in it too.
func (c *Pending) Question() string {
	c.page.t.Helper()
	return c.answer(browser.Read, nil)
}

// Fill waits until the call asks the person, and enters a value for a field that is tagged
// from:"person". The value is a string or a [webmcp.File], and a list takes several. A choice is
// its value or its label. A field or a choice that the person is not offered ends the test.
func (c *Pending) Fill(field string, values ...any) *Pending {
	c.page.t.Helper()
	c.answer(browser.Read, browser.Values{field: values})
	return c
}

// Allow waits until the call asks the person, and approves. It answers the confirmation dialog or
// window.confirm, or submits a form that waits for review. Use it where they will be asked again.
func (c *Pending) Allow() *Pending {
	c.page.t.Helper()
	c.answer(browser.Allow, nil)
	return c
}

// Approve is [Pending.Allow], and then returns the call's result.
func (c *Pending) Approve() webmcp.Result {
	c.page.t.Helper()
	return c.Allow().Wait()
}

// Decline is like [Pending.Approve], but refuses.
func (c *Pending) Decline() webmcp.Result {
	c.page.t.Helper()
	c.answer(browser.Decline, nil)
	return c.Wait()
}

func (c *Pending) answer(action browser.Action, values browser.Values) (text string) {
	c.page.t.Helper()
	c.page.act("showing the tab")
	c.page.step("waiting for "+c.name+" to ask for approval", func(ctx context.Context) error {
		prompt, err := c.page.tab.Answer(ctx, c.id, c.name, action, values)
		switch {
		case err != nil:
			return err
		case prompt == nil:
			if _, result, _ := c.page.tab.Outcome(ctx, c.id); result.Error != nil {
				return fmt.Errorf("the call failed without asking: %w", result.Error)
			}
			return errors.New("the call ran without asking")
		case len(prompt.Misfits) > 0:
			return errors.New(strings.Join(prompt.Misfits, "; "))
		case action == browser.Allow && len(prompt.Mistakes) > 0:
			return fmt.Errorf("the person has yet to give %q; use Fill. The dialog says: %s", prompt.Mistakes, prompt.Text)
		}
		text = prompt.Text
		return nil
	})
	return text
}

// Wait returns the call's result.
func (c *Pending) Wait() (result webmcp.Result) {
	c.page.t.Helper()
	c.page.step("waiting for the result of "+c.name, func(ctx context.Context) (err error) {
		_, result, err = c.page.tab.Outcome(ctx, c.id)
		return err
	})
	warnOfSize(c.page.t, c.name, result.Data)
	return result
}
