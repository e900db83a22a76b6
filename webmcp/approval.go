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
	return c.Source != SourceHuman && (t.Asks || (t.Confirm || t.Form == "review") && c.outer == nil && transport.From(ctx).MustAsk)
}

// approve is the stage that refuses a call until it comes with the approval of its present question.
func (c *activeCall) approve(ctx context.Context, checked invocation) *Error {
	if refusal := c.dryRun(ctx, checked); refusal != nil {
		return refusal
	}
	question := &Question{}
	if c.tool.Asks {
		ctx, stop := context.WithCancel(ctx) // Unlike the write, asking ends when the caller leaves.
		defer stop()
		defer context.AfterFunc(&c.ctx, stop)()
		var err error
		switch question, err = c.tool.ask(ctx, checked.own); {
		case isFailure(err):
			return c.publicError(ctx, err)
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

// dryRun returns the refusal that a call would get from its route's mapping, without sending anything.
func (c *activeCall) dryRun(ctx context.Context, checked invocation) *Error {
	if c.tool.target == nil {
		return nil
	}
	if err := c.tool.target.DryRun(routeCall{c}, checked.own); err != nil {
		return c.publicError(ctx, fromRoute(err))
	}
	return nil
}

// check tells a page whether a call is worth asking the person about. It runs nothing. The
// person's own fields have yet to be filled in, so their faults do not count. A check that has the
// call's idempotency key gets its question too.
func (r *Registry) check(ctx context.Context, call Call, from entry) Result {
	c := r.begin(ctx, call, from)
	result := c.admit(func(c *activeCall, ctx context.Context, checked invocation, refusal *Error) Result {
		return Result{Error: c.check(ctx, checked, refusal)}
	})
	if CodeOf(result.Error) == CodeNeedsApproval && result.Error.Question == nil { // The call itself is yet to come, and will be traced.
		result.Cookies, result.isQuestion = append(result.Cookies, c.notes.read().cookies...), c.isQuestion(result)
		return result
	}
	return c.finish(result)
}

// isQuestion reports whether a result is the usual first answer to a page that asks the person.
func (c *activeCall) isQuestion(result Result) bool {
	return result.Error != nil && result.Error.Code == CodeNeedsApproval && c.page.confirm != ""
}

func (c *activeCall) check(ctx context.Context, checked invocation, refusal *Error) *Error {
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
		refusal = c.dryRun(ctx, checked)
	}
	if refusal == nil {
		return c.awaitsPerson()
	}
	faults := slices.DeleteFunc(slices.Clone(refusal.Faults), c.tool.isPersons)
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
