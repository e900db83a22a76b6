// Package webmcp offers a site's actions to AI agents through WebMCP, the
// browser's document.modelContext.
//
// A tool is a struct that embeds [Tool], and a handler that takes it:
//
//	type AddTodo struct {
//		webmcp.Tool `name:"add_todo" description:"Add an item to the list."`
//
//		Title string `json:"title" description:"What to do." jsonschema:"minLength=1"`
//	}
//
//	r := webmcp.New()
//	webmcp.Handle(r, func(ctx context.Context, in AddTodo) (Todo, error) { … })
//	mux.Handle("/webmcp/", r)
//
// A route that the application has already becomes a tool through [HandleRoute].
//
// The command webmcp-gen turns a [Registry] into the script that registers its
// tools in the browser; [Registry.SetBundle] serves it.
//
// Every call takes one path, whether it comes from an agent, the page's own
// script, a form ([Registry.FormHandler]), an MCP client or Go ([Registry.Call]):
//
//	rate limit → middleware → authorise → repair, validate → idempotency → approval → handler
//
// It ends in a [Result]. An [*Error] is shown to the agent as it is; any other
// error, or a panic, is logged and reaches the agent as an ID alone.
//
// The server is the only authority. Scopes, hints and a call's [Source] shape what
// the page offers and what traces say, and never grant anything.
package webmcp
