package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	headerSource   = "Webmcp-Source"
	headerVersion  = "Webmcp-Version"
	headerConfirm  = "Webmcp-Confirm"
	headerApproval = "Webmcp-Approval"
	headerMade     = "Webmcp-Made"
	headerKey      = "Idempotency-Key"
	headerReplayed = "Idempotent-Replayed"
	headerForm     = "Webmcp-Form"
	headerLocation = "Webmcp-Location"
)

// ServeHTTP serves these routes, under whatever prefix it is mounted at:
//
//	POST call/{name}     runs a tool; the body is its input, as application/json
//	POST outcome/{name}  returns the stored result of the same request to call/{name}, and runs nothing
//	POST check/{name}    says whether the same request to call/{name} would be refused, and runs nothing
//	POST cancel/{name}   is like outcome/{name}, but first asks a [Cancellable] write to stop
//	POST mask/{name}     masks the result that a page tool's own function has returned
//	POST authorized.json the tools that the caller may use, with [WithAuthorizedOnly]; GET works too
//	GET  clock.json      the time, for the timestamps that a page sends with its writes
//	GET  tools.json      the manifest
//	GET  tools.js        the bundle given to [Registry.SetBundle]
//
// Posts that a browser makes from another origin are refused, as by
// [http.CrossOriginProtection], unless [WithTrustedOrigins] lists it.
func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.ready()
	b := r.loadBundle() // the first request of any kind reports a stale bundle
	if r.serveCORS(w, req) {
		return
	}
	rest, name := cutLast(req.URL.Path)
	_, route := cutLast(rest)
	isCall, isFile := route == "call" || route == "outcome" || (route == "cancel" || route == "check") && r.lookup(name) != nil, name == "tools.js" || name == "tools.json"
	reads := req.Method == http.MethodGet || req.Method == http.MethodHead
	switch {
	case isCall && req.Method == http.MethodPost:
		r.serveCall(w, req, name, route)
	case route == "mask" && req.Method == http.MethodPost && r.lookup(name) != nil:
		r.serveMask(w, req, name)
	case name == "tools.js" && reads:
		b.serve(w, req)
	case name == "tools.json" && reads:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-cache")
		_ = json.NewEncoder(w).Encode(r.Manifest()) // fails only if the client has gone
	case name == "authorized.json" && (reads || req.Method == http.MethodPost) && r.authorizedOnly:
		r.serveAuthorized(w, req)
	case name == "clock.json" && reads:
		r.serveClock(w)
	case isCall:
		wrongMethod(w, "POST")
	case isFile:
		wrongMethod(w, "GET, HEAD")
	default:
		writeResult(w, Result{Error: Errorf(CodeNotFound, "There is no such route. Use POST call/{name}, GET tools.json or GET tools.js.")})
	}
}

func cutLast(path string) (rest, last string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

func wrongMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	writeResult(w, Result{Error: &Error{Code: CodeBadRequest, Status: http.StatusMethodNotAllowed, Message: "This route takes " + allowed + "."}})
}

func (r *Registry) serveCall(w http.ResponseWriter, req *http.Request, name, route string) {
	if r.refuseCrossOrigin(w, req) {
		return
	}
	t, call := r.lookup(name), callOf(req, name)
	r.noteStaleBundle(w, req, t)
	limit := r.inputOptions(t).MaxBytes
	from := entry{page: pageViewOf(req), hasOwnResponse: true}
	from.read = func(call *Call) (refusal *Error) {
		call.Input, refusal = readJSON(w, req, limit)
		return refusal
	}
	answer, asksForOutcome := (*Registry).call, route == "outcome" || route == "cancel"
	switch route {
	case "check":
		answer = (*Registry).check
	case "outcome":
		answer = (*Registry).outcome
	case "cancel":
		if answer = (*Registry).cancel; !t.Cancellable || call.IdempotencyKey == "" {
			writeResult(w, Result{Error: Errorf(CodeBadRequest, "Only a Cancellable write can be cancelled, by repeating its request with the same Idempotency-Key.")})
			return
		}
	}
	switch action := header(req, headerForm); {
	case route != "check" && action != "" && t != nil: // the bundle sends a form that has no handler of its own here too
		req.Body = http.MaxBytesReader(w, req.Body, int64(limit))
		from.callURI, from.read = action, func(call *Call) *Error { return r.readForm(t, call) }
	case route == "cancel", route == "check":
		from.callURI = strings.Replace(cmp.Or(req.RequestURI, req.URL.RequestURI()), route+"/"+name, "call/"+name, 1)
	}
	if !acceptsLines(req) {
		writeResult(w, answer(r, req.Context(), call, from))
		return
	}
	from.polls = asksForOutcome
	serveInLines(req.Context(), w, call, func(ctx context.Context) Result { return answer(r, ctx, call, from) })
}

// header skips the work that Header.Get does for names that are not canonical.
func header(req *http.Request, canonicalName string) string {
	if values := req.Header[canonicalName]; len(values) > 0 {
		return values[0]
	}
	return ""
}

func callOf(req *http.Request, name string) Call {
	call := Call{Tool: name, Request: req, IdempotencyKey: header(req, headerKey), Approval: header(req, headerApproval)}
	if source := Source(header(req, headerSource)); source == SourceHuman || source == SourceAgent || source == SourceSimulator {
		call.Source = source
	}
	return call
}

// pageViewOf reads what a bundle says of its call, and of the tool.
func pageViewOf(req *http.Request) pageView {
	view := pageView{version: header(req, headerVersion), confirm: header(req, headerConfirm)}
	if made := header(req, headerMade); made != "" {
		milliseconds, _ := strconv.ParseInt(made, 10, 64) // what cannot be read is long ago
		view.made = time.UnixMilli(milliseconds)
	}
	return view
}

// serveClock lets a page date its calls by the server's clock. A browser sends a request again when its
// connection breaks, and a new process can then tell that an earlier one may have run it.
func (r *Registry) serveClock(w http.ResponseWriter) {
	h := w.Header()
	h["Content-Type"], h["Cache-Control"] = jsonType, noStore
	since := max(r.ledger.CompleteSince().UnixMilli(), 0)
	_, _ = fmt.Fprintf(w, `{"now":%d,"since":%d}`, max(time.Now().UnixMilli(), since), since) // fails only if the client has gone
}

func readJSON(w http.ResponseWriter, req *http.Request, limit int) (json.RawMessage, *Error) {
	if req.ContentLength > int64(limit) {
		return nil, inputTooLarge(limit)
	}
	if req.Body == nil {
		return nil, nil
	}
	input, err := readAll(http.MaxBytesReader(w, req.Body, int64(limit)), req.ContentLength)
	if err != nil {
		return nil, unreadable(err)
	}
	if len(input) > 0 && !isJSONType(header(req, "Content-Type")) {
		return nil, &Error{Code: CodeBadRequest, Status: http.StatusUnsupportedMediaType, Message: "Send the input with Content-Type: application/json."}
	}
	return input, nil
}

const firstBuffer = 4096

// readAll is io.ReadAll with a buffer that fits the announced length. The buffer grows only
// as bytes arrive, so announcing a large body costs the server nothing.
func readAll(body io.Reader, announced int64) ([]byte, error) {
	data := make([]byte, 0, min(max(announced, 0), firstBuffer)+1) // the extra byte lets Read report the end
	for {
		n, err := body.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, err
		case len(data) == cap(data):
			data = append(make([]byte, 0, nextBuffer(len(data), announced)), data...)
		}
	}
}

// nextBuffer returns the size of the buffer that follows a full one. Each is a quarter of the next,
// and the last just fits, so that together they are only a third more than the body.
func nextBuffer(full int, announced int64) int {
	size := announced + 1
	if size <= int64(full) {
		return max(2*full, firstBuffer)
	}
	for size/4 > int64(full) {
		size /= 4
	}
	return int(size)
}

func isJSONType(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == "application/json"
}

func unreadable(err error) *Error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return inputTooLarge(int(over.Limit))
	}
	return Errorf(CodeBadRequest, "The request's body is incomplete or malformed. Send it again.")
}

// Replies share these values, which have no spare capacity for an append to write into.
var (
	jsonType = []string{"application/json"}
	noStore  = []string{"no-store"}
	noSniff  = []string{"nosniff"}
)

// ServeHTTP writes the result as the registry would. Session middleware can use it to
// refuse a call in words that an agent can act on.
func (r Result) ServeHTTP(w http.ResponseWriter, _ *http.Request) { writeResult(w, r) }

func writeResult(w http.ResponseWriter, result Result) {
	h := w.Header()
	h["Content-Type"], h["Cache-Control"], h["X-Content-Type-Options"] = jsonType, noStore, noSniff
	result.writeForBrowser(h)
	if result.Replayed {
		h.Set(headerReplayed, "true")
	}
	if result.Error != nil && result.Error.RetryAfterSeconds > 0 {
		h.Set("Retry-After", strconv.Itoa(result.Error.RetryAfterSeconds))
	}
	w.WriteHeader(result.Status())
	_, _ = w.Write(result.httpBody()) // fails only if the client has gone
}
