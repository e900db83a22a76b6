package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gowebmcp/sdk/webmcp/internal/effect"
	"github.com/gowebmcp/sdk/webmcp/internal/inspect"
)

// call runs a tool.
func (r *Registry) call(ctx context.Context, call Call, from entry) Result {
	c := r.begin(ctx, call, from)
	result := c.admit((*activeCall).call)
	if c.outer != nil && c.tool != nil {
		c.outer.noteStep(c.effectOf(result))
	}
	return c.finish(result)
}

func (c *activeCall) call(ctx context.Context, checked invocation, refusal *Error) Result {
	if c.tool.writes() {
		refusal = cmp.Or(refusal, c.checkPageSendsKey())
		if c.outer == nil && c.IdempotencyKey == "" && ctx.Err() != nil {
			refusal = cmp.Or(refusal, cancelledEarly())
		}
		// A cancelled call looks the same as a dropped connection, and half a write helps no one.
		ctx = context.WithoutCancel(ctx)
		c.registry.writes.Add(1) // here, since the goroutine of a timeout may start after the reply
	}
	if c.tool.timeout > 0 && (refusal == nil || c.isKeyedWrite()) {
		return c.replayOrRunInTime(ctx, checked, refusal)
	}
	return c.replayOrRun(ctx, checked, refusal)
}

// replayOrRunInTime answers at the tool's deadline. A write that ends later still stores its result.
func (c *activeCall) replayOrRunInTime(ctx context.Context, checked invocation, refusal *Error) Result {
	limited, cancel := context.WithTimeout(ctx, c.tool.timeout)
	defer cancel()
	done := make(chan Result, 1)
	go func() {
		result := outcomeUnknown() // stands if the handler ends its goroutine
		defer func() { done <- result }()
		defer c.recoverPanic(&result)
		result = c.replayOrRun(limited, checked, refusal)
	}()
	select {
	case result := <-done:
		return result
	case <-limited.Done():
		failure := c.publicError(limited, limited.Err())
		if c.tool.writes() { // The handler is still running, and may yet do the rest.
			return resultOf(effect.Unknown, failure)
		}
		return c.fail(failure)
	}
}

// replayOrRun answers a repeat with the first result, and otherwise refuses the call, has the person
// asked, or runs it.
func (c *activeCall) replayOrRun(ctx context.Context, checked invocation, refusal *Error) Result {
	if c.tool.writes() {
		defer c.registry.writes.Add(-1)
	}
	if refusal != nil || c.needsApproval(ctx) {
		if first, isRepeat := c.firstResult(checked, refusal); isRepeat {
			return first
		}
		if refusal == nil {
			refusal = c.approve(ctx, checked)
		}
		if refusal != nil {
			return Result{Error: refusal}
		}
	}
	return c.executeOnce(ctx, checked)
}

// execute runs the handler.
func (c *activeCall) execute(ctx context.Context, checked invocation) (result Result) {
	if c.tool.writes() {
		defer c.tool.runningWrites.Add(-1)
		if c.tool.runningWrites.Add(1) > int64(c.registry.maxRunningWrites) {
			return Result{Error: &Error{
				Code: CodeUnavailable, RetryAfterSeconds: 5, mayRetry: true,
				Message: "The call was not run, because too many earlier ones have yet to end. Try again shortly.",
			}}
		}
	}
	defer c.recoverPanic(&result)
	if c.tool.Cancellable {
		var stop context.CancelFunc
		ctx, stop = c.watchForCancel(ctx)
		defer stop()
		if errors.Is(ctx.Err(), context.Canceled) {
			return Result{Error: cancelledEarly()}
		}
	}
	c.hasBegun.Store(true)
	data, err := checked.run(ctx)
	if _, isUnsendable := err.(unsendableError); err != nil && !isUnsendable { //nolint:errorlint // it is never wrapped
		return c.fail(c.withoutQuestion(c.publicError(ctx, err)))
	}
	return c.succeed(data, err)
}

// succeed returns the result of a handler that has succeeded, and whose data may not have encoded.
func (c *activeCall) succeed(data []byte, encodingErr error) Result {
	t, noted := c.tool, c.notes.read()
	if faults := t.resultFiles.Check(data); len(faults) > 0 && !t.Page {
		encodingErr = fmt.Errorf("a file in the result breaks its tags: %w", faults[0])
	}
	var lost *Error
	switch limit := c.registry.maxResultBytes + t.resultFiles.Room(); {
	case encodingErr != nil:
		lost = c.internal(encodingErr)
	case t.Page:
		return Result{Data: data, Warning: inspect.PageWarning}
	case len(data) > limit:
		lost = Errorf(CodeResultTooLarge, "The result is larger than the limit of %d bytes. Ask for less.", limit)
	default:
		return Result{Data: data, Warning: noted.warning, Location: noted.location}
	}
	if !t.writes() {
		return c.fail(lost)
	}
	result := resultOf(effect.Done, lost)
	result.Location = noted.location
	return result
}
