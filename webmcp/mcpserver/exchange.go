package mcpserver

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/gowebmcp/sdk/webmcp/internal/cookies"
)

type exchangeKey struct{}

// An exchange carries a request to the goroutine that runs its call, and cookies and progress back.
//
// The MCP SDK answers in plain JSON, which has no room for notifications. So at a call's first
// report the exchange begins a stream of events itself, and the SDK's answer becomes its last event.
type exchange struct {
	response http.ResponseWriter
	request  *http.Request
	// header is the SDK's, which it changes without the lock.
	header http.Header

	mu      sync.Mutex
	cookies []*http.Cookie
	// begun reports that the headers have been sent, and streaming that they are a stream's.
	begun, streaming bool
	// answer is what the SDK has written to a stream.
	answer   bytes.Buffer
	finished bool
}

func (e *exchange) addCookies(cookies []*http.Cookie) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cookies = append(e.cookies, cookies...)
}

func (e *exchange) Header() http.Header { return e.header }

func (e *exchange) WriteHeader(status int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.begin(status, e.header)
}

// begin sends the headers, unless that has been done. The lock must be held.
func (e *exchange) begin(status int, header http.Header) {
	if e.begun {
		return
	}
	e.begun = true
	maps.Copy(e.response.Header(), header)
	cookies.Write(e.response.Header(), e.cookies)
	e.response.WriteHeader(status)
}

func (e *exchange) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.streaming {
		return e.answer.Write(data)
	}
	e.begin(http.StatusOK, e.header)
	return e.response.Write(data)
}

func (e *exchange) Flush() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.begun {
		_ = http.NewResponseController(e.response).Flush() // not every writer can
	}
}

func (e *exchange) notifyProgress(params *mcp.ProgressNotificationParams, cookies []*http.Cookie) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.finished || e.begun && !e.streaming {
		return
	}
	e.streaming, e.cookies = true, append(e.cookies, cookies...)
	e.begin(http.StatusOK, http.Header{
		"Content-Type": {"text/event-stream"}, "Cache-Control": {"no-store, no-transform"}, "X-Accel-Buffering": {"no"},
	})
	message, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": "notifications/progress", "params": params}) // the token came from JSON
	e.sendEvent(message)
}

func (e *exchange) sendEvent(message []byte) {
	event := bytes.NewBufferString("event: message\ndata: ")
	_ = json.Compact(event, message)                          // it came from an encoder
	_, _ = e.response.Write(append(event.Bytes(), "\n\n"...)) // fails only if the client has gone
	_ = http.NewResponseController(e.response).Flush()        // not every writer can
}

// finish ends the response. A write can outlast its request, and its later reports are dropped.
func (e *exchange) finish() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.finished = true
	e.begin(http.StatusOK, e.header)
	if e.answer.Len() > 0 {
		e.sendEvent(e.answer.Bytes())
	}
}
