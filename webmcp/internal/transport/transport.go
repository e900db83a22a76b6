// Package transport carries what the MCP server knows about a call, and a webmcp.Call has no field for.
package transport

import "context"

// Facts are about one call, and not about those that its handler makes.
type Facts struct {
	// EndingCancels reports that the caller ends the call's context in order to cancel it.
	EndingCancels bool
	// MustAsk reports that no page will ask the person, so a tool that needs their approval must be refused without it.
	MustAsk bool
	// CanAsk reports that the caller can put a question to the person.
	CanAsk bool
	// IsMCP is true for every call that the MCP server makes.
	IsMCP bool
}

type key struct{}

// With returns a context for the call.
func With(ctx context.Context, facts Facts) context.Context {
	return context.WithValue(ctx, key{}, facts)
}

// From returns the facts that ctx has, or the zero Facts.
func From(ctx context.Context) Facts {
	facts, _ := ctx.Value(key{}).(Facts)
	return facts
}
