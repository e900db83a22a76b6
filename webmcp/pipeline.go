package webmcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// A request from any entry point takes these stages, which this file has in order:
//
//	admit     identify the caller → limit the rate → read the input → find the tool
//	          → the application's middleware
//	dispatch  authorise → check the input → check that the page is up to date
//	its job   call (run.go), check (approval.go) or outcome (outcome.go)
//	finish    add the cookies → trace → mask

// A job is what a request is for. It is given the input, or the refusal that the input or the rate
// limit has met, since a repeat gets the first result even if it would no longer be accepted.
type job func(c *activeCall, ctx context.Context, checked invocation, refusal *Error) Result

// admit holds the stages up to and including the middleware.
func (c *activeCall) admit(job job) (result Result) {
	defer c.recoverPanic(&result)
	c.job = job
	c.identifyCaller()
	if refusal := c.limitRate(); refusal != nil {
		return Result{Error: refusal}
	}
	c.readInput()
	if c.tool == nil {
		return c.unknownTool()
	}
	c.Hints = c.tool.Hints
	return c.sanitizeMiddleware(c.registry.chain(&c.ctx, c.Call))
}

// dispatch holds the stages that the middleware wraps.
func dispatch(ctx context.Context, call Call) (result Result) {
	c := activeCallFrom(ctx)
	if c == nil {
		panic("webmcp: middleware must pass on a context derived from the one it was given")
	}
	defer c.noteRefusal(&result)
	defer c.recoverPanic(&result)
	c.Input, c.Caller = call.Input, call.Caller
	c.learnInput()

	if refusal := c.authorize(ctx); refusal != nil {
		return Result{Error: refusal}
	}
	if refusal := c.checkRequest(); refusal != nil {
		return Result{Error: cmp.Or(c.overLimit, refusal)}
	}
	checked, refusal := c.checkInput()
	return c.job(c, ctx, checked, cmp.Or(c.overLimit, c.checkPage(refusal)))
}

// finish completes the result that the middleware has returned, and hands it to the hooks.
func (c *activeCall) finish(result Result) Result {
	noted := c.notes.read()
	result.Cookies = slices.Clip(append(result.Cookies, noted.cookies...))
	result.clearSiteData = noted.clearSiteData
	c.warnOfLostCookies(&result)
	result.isQuestion = c.isQuestion(result)
	result.forPerson = c.Source == SourceHuman
	if c.tool != nil {
		result.forPerson = result.forPerson || len(c.tool.PersonFields) > 0
		c.masker.Learn(result.Data, c.tool.resultShape())
	}
	if len(c.registry.traces) > 0 {
		c.trace(result)
	}
	if c.page.version != "" && c.tool != nil && c.tool.hasMaskedFields() {
		result.body = c.bodyForPage(result, noted.checked)
	}
	return result
}

// identifyCaller fills in who is calling, from the outer call or from the request.
func (c *activeCall) identifyCaller() {
	if c.outer != nil && c.outer.holds(c.IdempotencyKey) {
		c.IdempotencyKey = ""
	}
	if outer := c.outer; c.isPartOfOuter {
		c.Source, c.Caller, c.Request = cmp.Or(c.Source, outer.Source), cmp.Or(c.Caller, outer.Caller), cmp.Or(c.Request, outer.Request)
	}
	if identify := c.registry.identify; c.Caller == (Caller{}) && c.Request != nil && identify != nil {
		c.Caller = identify(c.Request)
	}
	c.arrivedAs = c.Caller
}

// readInput has the entry point read the input, unless that has been done.
func (c *activeCall) readInput() {
	if c.read != nil {
		c.unreadable, c.read = c.read(&c.Call), nil
	}
	c.learnInput()
}

func (c *activeCall) unknownTool() Result {
	switch {
	case c.overLimit != nil:
		return Result{Error: c.overLimit}
	case c.mayBeRepeat():
		// A deploy has removed the tool, and with it the checks that guarded its result.
		return outcomeUnknown()
	case c.page.version != "":
		return Result{Error: c.toolOfAnotherBundle()}
	}
	return Result{Error: Errorf(CodeUnknownTool, "There is no tool named %q.", c.toolName)}
}

// authorize runs the tool's checks, and returns the first refusal.
func (c *activeCall) authorize(ctx context.Context) *Error {
	for _, check := range c.tool.authorize {
		if err := check(ctx); isFailure(err) {
			return c.publicError(ctx, err)
		}
	}
	return nil
}

const maxKeyBytes = 255

// checkRequest refuses what is wrong with a call whatever its tool.
func (c *activeCall) checkRequest() *Error {
	switch limit := c.registry.inputOptions(c.tool).MaxBytes; {
	case len(c.Input) > limit || c.unreadable != nil && c.unreadable.Code == CodeInputTooLarge:
		if c.tool != nil && c.tool.inputFiles.Sizes() != nil { // the limit on the whole follows from these, and would mean nothing to the sender
			return Errorf(CodeInputTooLarge, "The input is too large: %s, and the rest %d. Send a smaller file, or fewer.",
				strings.Join(c.tool.inputFiles.Sizes(), ", "), c.registry.input.MaxBytes)
		}
		return cmp.Or(c.unreadable, inputTooLarge(limit))
	case c.unreadable != nil:
		return c.unreadable
	case len(c.IdempotencyKey) > maxKeyBytes:
		return Errorf(CodeBadRequest, "The idempotency key is longer than the limit of %d bytes.", maxKeyBytes)
	}
	return nil
}

// checkInput repairs, validates and decodes the input.
func (c *activeCall) checkInput() (invocation, *Error) {
	checked, err := c.tool.decode(c.Input)
	if invalid, ok := errors.AsType[*schema.Error](err); ok {
		return invocation{}, c.invalidInput(invalid)
	}
	c.masker.Learn(checked.own, c.tool.input)
	if faults := c.tool.inputFiles.Check(checked.input); len(faults) > 0 {
		return invocation{}, c.invalidInput(&schema.Error{Faults: faults})
	}
	if c.traced {
		c.notes.update(func(n *notes) { n.checked, n.repairs = checked.input, checked.repairs })
	}
	return checked, nil
}
