package transport

import "context"

type metaKey struct{}

// WithMeta returns a context that has the _meta of an MCP request.
func WithMeta(ctx context.Context, meta map[string]any) context.Context {
	return context.WithValue(ctx, metaKey{}, meta)
}

// Meta returns the _meta of the MCP request that ctx came from, or nil.
func Meta(ctx context.Context) map[string]any {
	meta, _ := ctx.Value(metaKey{}).(map[string]any)
	return meta
}
