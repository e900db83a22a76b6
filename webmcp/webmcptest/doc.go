// Package webmcptest tests tools, in process and in a real browser.
//
// In process, [Call], [CallError] and [CallJSON] take a registry's whole call path,
// and check each result against the tool's output schema:
//
//	todo := webmcptest.Call[Todo](t, r, AddTodo{Title: "Buy milk"}, webmcptest.As(ada))
//
// In a browser, [Open] starts Chromium with native WebMCP, and the [Page] acts as an
// agent does:
//
//	page := webmcptest.Open(t, server.URL)
//	page.WaitTools("add_todo")
//	result := page.Call("add_todo", `{"title":"Buy milk"}`)
//
// [CheckBundle] fails when the generated files are stale.
//
// Whatever stops a function from doing its job ends the test, so call them from the
// test's own goroutine.
package webmcptest
