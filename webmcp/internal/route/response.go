package route

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// A Response is what a route answered.
type Response struct {
	Request *Request
	Status  int
	Header  http.Header
	Body    []byte
	// Truncated reports that Body is only the start of what the route wrote.
	Truncated bool
	// Interrupted reports that the request's context ended, and the route gave no answer after that.
	Interrupted bool
	// Location is where a redirect leads, once that has been taken for a success. The body is then dropped.
	Location string

	// matched is the pattern by which an http.ServeMux routed the request, if that could be seen.
	matched string
	// panicked is the route's panic. The rest of such a response is that of a bare 500.
	panicked error
	// isDeclared reports that Body is the JSON which ReadReply returned, whatever Header says.
	isDeclared bool
}

// outline describes a response for the log, by its status, its type and the names of its members.
func (r *Response) outline() string {
	text := fmt.Sprintf("%d with %d bytes of %s", r.Status, len(r.Body), r.MediaType())
	var names []string
	for name := range rawjson.Members(r.Body) {
		if names = append(names, fmt.Sprintf("%.40s", name)); len(names) == 20 {
			break
		}
	}
	switch {
	case len(r.Body) == 0:
		return fmt.Sprintf("%d with no body", r.Status)
	case rawjson.Kind(r.Body) == '{':
		return fmt.Sprintf("%s, an object with the members [%s]", text, strings.Join(names, " "))
	case rawjson.Kind(r.Body) == '[':
		return text + ", a list"
	}
	return text
}

// isJSON reports whether the body is JSON, or the start of some that was too large to keep.
func (r *Response) isJSON() bool {
	kind := rawjson.Kind(r.Body)
	return r.Truncated && (kind == '{' || kind == '[' || kind == '"') || json.Valid(r.Body)
}

// MediaType returns the essence of the response's Content-Type, or of the one that a server would give it.
func (r *Response) MediaType() string {
	if mediaType := r.Header.Get("Content-Type"); mediaType != "" {
		return Essence(mediaType)
	}
	return Essence(http.DetectContentType(r.Body))
}

// Text returns the body as a string, which JSON can carry only if it is UTF-8.
func (r *Response) Text() (string, error) {
	if !utf8.Valid(r.Body) {
		return "", errors.New("it is not text in UTF-8; make the result a File")
	}
	return string(r.Body), nil
}

// File returns the body as a file, by the name that the response gives it.
func (r *Response) File() files.File {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Disposition")) // there may be none
	name := path.Base(cmp.Or(parameters["filename"], "response"))
	return files.File{Name: name, MediaType: cmp.Or(r.Header.Get("Content-Type"), r.MediaType()), Data: r.Body}
}

// DescribesFile reports whether the body is the JSON of a file, and not a file's content.
func (r *Response) DescribesFile() bool {
	members := rawjson.Parse(r.Body)
	return members.Get("data") != nil && members.Get("mediaType") != nil
}

// routerRefusals are what net/http, chi, gin and echo answer when they have no route for a request.
var routerRefusals = []string{"404 page not found", `{"message":"Not Found"}`}

// ShowsNoRoute reports whether the response is a router's own, for a route that handler does not have.
// That is not always certain, since a route may answer in the same words for a missing record.
func (r *Response) ShowsNoRoute(handler http.Handler) (surely, perhaps bool) {
	if r.Status != http.StatusNotFound || !slices.Contains(routerRefusals, string(bytes.TrimSpace(r.Body))) {
		return false, false
	}
	_, isMux := handler.(*http.ServeMux)
	return isMux && r.matched == "", r.matched == "" || strings.HasSuffix(r.matched, "/")
}

// SaysJSON reports whether the response's Content-Type is a kind of JSON.
func (r *Response) SaysJSON() bool {
	return r.isDeclared || strings.Contains(r.Header.Get("Content-Type"), "json")
}

// IsPage reports whether the response is HTML.
func (r *Response) IsPage() bool {
	return r.isTextOfType("text/html")
}

// IsPlainText reports whether the response is words that may say anything, such as that the site is down for maintenance.
func (r *Response) IsPlainText() bool { return r.isTextOfType("text/plain") }

// isTextOfType looks at the body too, since many routes send JSON under whatever type net/http gives it.
func (r *Response) isTextOfType(mediaType string) bool {
	kind := rawjson.Kind(r.Body)
	return kind != 0 && kind != '{' && r.MediaType() == mediaType && !r.isJSON()
}

var wordOfSuccess = regexp.MustCompile(`(?i)^\s*(ok|done|success(ful)?|created|updated|saved|deleted)[.!]?\s*$`)

var passwordControl = regexp.MustCompile(`(?i)<input\s[^>]*\btype\s*=\s*["']?password\b`)

// AsksForPassword reports whether the response is a page with a control for a password.
func (r *Response) AsksForPassword() bool { return r.IsPage() && passwordControl.Match(r.Body) }

// RetryAfter returns how many seconds the response asks its client to wait.
func (r *Response) RetryAfter() int {
	text := r.Header.Get("Retry-After")
	if when, err := http.ParseTime(text); err == nil {
		return max(int(time.Until(when).Seconds())+1, 1)
	}
	seconds, _ := strconv.Atoi(text)
	return max(seconds, 0)
}

// WithHeaders puts a result beside those of the named headers that the response has.
func (r *Response) WithHeaders(names []string, result json.RawMessage) json.RawMessage {
	headers := map[string]string{}
	for _, name := range names {
		if values := r.Header.Values(name); len(values) > 0 {
			headers[name] = strings.Join(values, ", ")
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a Link is full of < and >
	_ = encoder.Encode(headers)  // strings always encode
	return fmt.Appendf(nil, `{"body":%s,"headers":%s}`, result, strings.TrimSpace(text.String()))
}

// SchemaWithHeaders returns the schema of what [Response.WithHeaders] makes of a result.
func SchemaWithHeaders(names []string, result *shape.Shape) *shape.Shape {
	whole, headers := shape.Of("object"), shape.Of("object")
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		headers.AddField(name, shape.Of("string"), false)
	}
	whole.AddField("body", result, true)
	whole.AddField("headers", headers, true)
	return whole.Freeze()
}
