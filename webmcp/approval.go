package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/transport"
)

// needsApproval reports whether it is for the server to have the person asked. For a tool with
// only the plain dialog, a page asks by itself.
func (c *activeCall) needsApproval(ctx context.Context) bool {
	t := c.tool
	return c.Source != SourceHuman && (t.Asks || (t.Confirm || t.Form == "review") && c.outer == nil && transport.From(ctx).CanAsk)
}

// approve is the stage that refuses a call until it comes with the approval of its present question.
func (c *activeCall) approve(ctx context.Context, checked invocation) *Error {
	if refusal := c.foresee(ctx, checked); refusal != nil {
		return refusal
	}
	question := &Question{}
	if c.tool.Asks {
		var err error
		switch question, err = c.tool.ask(ctx, checked.own); {
		case isFailure(err):
			return c.explain(ctx, err)
		case question == nil:
			return nil
		case strings.TrimSpace(question.Text) == "":
			return c.internal(errors.New("the function of ConfirmWith returned a question with no text; return nil to let a call run unasked"))
		}
	}
	approval := digest(fmt.Appendf(c.writeBy(c.Caller, checked.input).Digest(), "%q %q %q", question.Text, question.Allow, question.State))
	if c.Approval == approval {
		c.approved.Store(new(*question))
		return nil
	}
	refusal := c.awaitsPerson()
	refusal.Approval = approval
	// A question is not masked, or an agent could take words out of it by sending them as a secret.
	if c.tool.Asks {
		refusal.Question = &Question{Text: question.Text, Allow: question.Allow}
	} else {
		refusal.Question = &Question{Text: fmt.Sprintf("Allow the agent to run “%s”?\n\n%s\n\n%s",
			cmp.Or(c.tool.Title, c.tool.Name), c.tool.Description, files.Replace(c.tool.input, checked.input, files.Summary))}
	}
	return refusal
}

// foresee returns the refusal that a call would get from its route's mapping, without sending anything.
func (c *activeCall) foresee(ctx context.Context, checked invocation) *Error {
	if c.tool.tryRequest == nil {
		return nil
	}
	if err := c.tool.tryRequest(c, checked.own); err != nil {
		return c.explain(ctx, err)
	}
	return nil
}

// answerCheck tells a page whether a call is worth asking the person about. It runs nothing. The
// person's own fields have yet to be filled in, so their faults do not count. A check that has the
// call's idempotency key gets its question too.
func (c *activeCall) answerCheck(ctx context.Context, checked invocation, refusal *Error) *Error {
	switch {
	case refusal != nil:
	case c.isKeyedWrite() && c.needsApproval(ctx):
		if c.tool.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, c.tool.timeout)
			defer cancel()
		}
		refusal = c.approve(ctx, checked)
	default:
		refusal = c.foresee(ctx, checked)
	}
	if refusal == nil {
		return c.awaitsPerson()
	}
	faults := slices.DeleteFunc(slices.Clone(refusal.Faults), func(fault schema.Fault) bool { return slices.Contains(c.tool.PersonFields, fault.Path) })
	switch len(faults) {
	case len(refusal.Faults):
		return refusal
	case 0:
		return c.awaitsPerson()
	}
	return c.invalidInput(&schema.Error{Faults: faults})
}

// withoutQuestion keeps the question of a tool that a handler has called from reaching the person.
// Their approval would have the handler run again, with all that it did before that call.
func (c *activeCall) withoutQuestion(failure *Error) *Error {
	if failure.Approval == "" {
		return failure
	}
	id := c.report(errors.New("the handler called a tool that has ConfirmWith; ask in this tool's own ConfirmWith, and call the other's handler directly"))
	return &Error{Code: CodeForbidden, ID: id, Message: "A step of this call needs the person's approval, which cannot be asked for once the call has begun. They can do it on the site themselves."}
}

func (c *activeCall) awaitsPerson() *Error {
	c.bucket.refundForQuestion()
	return Errorf(CodeNeedsApproval, "The call was not run, because the person must approve it first and has not been asked. They can do it on the site themselves.")
}
