package webmcp_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/openapi"
	"github.com/gowebmcp/sdk/webmcp/protobuf"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// An option either takes effect or fails the declaration. So for each option and each way of declaring a
// tool, something that a caller or the route can see must differ from the same tool without it.
func TestEveryOptionTakesEffectOrFails(t *testing.T) {
	for way, declare := range waysToDeclare() {
		for name, c := range everyOption {
			without, err := observe(t, declare, c.beside)
			if err != nil && c.beside == nil {
				t.Fatalf("%s with no option: %v", way, err)
			}
			with, failure := observe(t, declare, append(slices.Clip(c.beside), c.option))
			// To say that a GET is read-only, or that a PUT has nothing to lose, is true without doing anything.
			isTrueAlready := name == "ReadOnly" && strings.HasSuffix(way, "GET") || name == "SafeToOmit" && regexp.MustCompile("PUT|PATCH").MatchString(way)
			if failure == nil && with == without && !isTrueAlready {
				t.Errorf("%s is accepted by %s, and changes nothing", name, way)
			}
		}
	}
}

func TestTheTableHasEveryOption(t *testing.T) {
	api, _ := os.ReadFile("internal/compatibility/api/go.txt")
	for _, found := range regexp.MustCompile(`(?m)^webmcp: func (\w+).* ToolOption$`).FindAllSubmatch(api, -1) {
		if everyOption[string(found[1])].option == nil {
			t.Errorf("the option %s is not in the table", found[1])
		}
	}
}

type note struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Tag  string `json:"tag" form:"tag"`
}

var everyOption = map[string]struct {
	option webmcp.ToolOption
	// beside are those that it needs.
	beside []webmcp.ToolOption
}{
	"Named":                     {option: webmcp.Named("", "Another description.")},
	"ReadOnly":                  {option: webmcp.ReadOnly()},
	"Confirm":                   {option: webmcp.Confirm()},
	"ConfirmWith":               {option: webmcp.ConfirmWith(func(context.Context, struct{}) (*webmcp.Question, error) { return &webmcp.Question{Text: "Sure?"}, nil })},
	"InScopes":                  {option: webmcp.InScopes("list")},
	"Define":                    {option: webmcp.Define(func(d *webmcp.Definition) { d.Title = "A title" })},
	"Define of a schema":        {option: webmcp.Define(func(d *webmcp.Definition) { d.InputSchema = []byte(`{"type":"object"}`) })},
	"Authorize":                 {option: webmcp.Authorize(func(context.Context) error { return webmcp.Errorf(webmcp.CodeForbidden, "No.") })},
	"Fails":                     {option: webmcp.Fails("FULL")},
	"Timeout":                   {option: webmcp.Timeout(time.Minute)},
	"Cancellable":               {option: webmcp.Cancellable()},
	"ForInput":                  {option: webmcp.ForInput(schema.Fixed("tag", "fixed"))},
	"ForInput with Omit":        {option: webmcp.ForInput(schema.Omit("tag"))},
	"ForInput with Rename":      {option: webmcp.ForInput(schema.Rename("tag", "label"))},
	"ForInput with Annotate":    {option: webmcp.ForInput(schema.Annotate("tag", `jsonschema:"minLength=9"`))},
	"ForInput with Description": {option: webmcp.ForInput(schema.Description("tag", "A tag."))},
	"ForResult":                 {option: webmcp.ForResult(schema.Omit("tag"))},
	"ForResult with Only":       {option: webmcp.ForResult(schema.Only("id"))},
	"ForResult with Rename":     {option: webmcp.ForResult(schema.Rename("tag", "label"))},
	"SendForm":                  {option: webmcp.SendForm()},
	"SendMultipart":             {option: webmcp.SendMultipart()},
	"SendAs":                    {option: webmcp.SendAs("application/vnd.note+json")},
	"SendHeader":                {option: webmcp.SendHeader("X-Tag", "tag")},
	"SendCSRFToken":             {webmcp.SendCSRFToken("csrf", "csrf"), []webmcp.ToolOption{webmcp.SendForm()}},
	"MergeFrom":                 {option: webmcp.MergeFrom("GET /old/{id}")},
	"SafeToOmit":                {option: webmcp.SafeToOmit("tag")},
	"AcceptRedirect":            {option: webmcp.AcceptRedirect()},
	"RefusedWhen":               {option: webmcp.RefusedWhen(`<b>(.*)</b>`)},
	"ReturnText":                {option: webmcp.ReturnText(`<b>(.*)</b>`)},
	"ReturnHeaders":             {option: webmcp.ReturnHeaders("Content-Type")},
	"ReadReply":                 {option: webmcp.ReadReply(func(webmcp.Reply) ([]byte, error) { return []byte(`{"id":"read"}`), nil })},
}

// A declaration adds the tool "t", in front of a route if it has one.
type declaration func(r *webmcp.Registry, route http.Handler, options []webmcp.ToolOption) error

const noteSchema = `{"type":"object","required":["id","text","tag"],"properties":{"id":{"type":"string"},"text":{"type":"string"},"tag":{"type":"string"}}}`

func waysToDeclare() map[string]declaration {
	name := []webmcp.ToolOption{webmcp.Named("t", "A tool.")}
	ways := map[string]declaration{
		"Handle": func(r *webmcp.Registry, _ http.Handler, options []webmcp.ToolOption) error {
			webmcp.Handle(r, func(_ context.Context, in note) (note, error) { return in, nil }, slices.Concat(name, options)...)
			return nil
		},
		"HandlePage": func(r *webmcp.Registry, _ http.Handler, options []webmcp.ToolOption) error {
			webmcp.HandlePage[note, note](r, slices.Concat(name, options)...)
			return nil
		},
		"HandleJSON": func(r *webmcp.Registry, _ http.Handler, options []webmcp.ToolOption) error {
			def := webmcp.Definition{InputSchema: []byte(noteSchema), OutputSchema: []byte(noteSchema)}
			return webmcp.HandleJSON(r, def, func(_ context.Context, in json.RawMessage) (any, error) { return in, nil }, slices.Concat(name, options)...)
		},
	}
	for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE"} {
		ways["HandleRoute of "+method] = func(r *webmcp.Registry, route http.Handler, options []webmcp.ToolOption) error {
			webmcp.HandleRoute[note, note](r, method+" /notes/{id}", route, slices.Concat(name, options)...)
			return nil
		}
		ways["NewRoute of "+method] = func(r *webmcp.Registry, route http.Handler, options []webmcp.ToolOption) error {
			webmcp.Handle(r, webmcp.NewRoute[note, note](method+" /notes/{id}", route, options...).Call, name...)
			return nil
		}
		ways["OpenAPI of "+method] = func(r *webmcp.Registry, route http.Handler, options []webmcp.ToolOption) error {
			api, _ := openapi.Load(noteDocument(method))
			return api.Handle(r, method+" /notes/{id}", route, slices.Concat(name, options)...)
		}
	}
	ways["protobuf"] = func(r *webmcp.Registry, route http.Handler, options []webmcp.ToolOption) error {
		return protobuf.Handle(r, noteMethod(), route, slices.Concat(name, options)...)
	}
	return ways
}

func noteDocument(method string) []byte {
	fields := `"requestBody":{"content":{"application/json":{"schema":{"required":["text","tag"],"properties":{"text":{"type":"string"},"tag":{"type":"string"}}}}}}`
	if method == "GET" || method == "DELETE" {
		fields = `"parameters":[{"name":"text","in":"query"},{"name":"tag","in":"query"}]`
	}
	return fmt.Appendf(nil, `{"openapi":"3.0.3","paths":{"/notes/{id}":{%q:{%s,"responses":{"200":{"content":{"application/json":{"schema":%s}}}}}}}}`,
		strings.ToLower(method), fields, noteSchema)
}

var noteMethod = sync.OnceValue(func() string {
	var described descriptorpb.FileDescriptorProto
	_ = prototext.Unmarshal([]byte(`name: "notes.proto" package: "notes" syntax: "proto3"
		message_type { name: "Note" field { name: "id" number: 1 type: TYPE_STRING } field { name: "text" number: 2 type: TYPE_STRING } field { name: "tag" number: 3 type: TYPE_STRING } }
		service { name: "Notes" method { name: "Save" input_type: ".notes.Note" output_type: ".notes.Note" } }`), &described)
	file, _ := protodesc.NewFile(&described, protoregistry.GlobalFiles)
	_ = protoregistry.GlobalFiles.RegisterFile(file)
	return "notes.Notes.Save"
})

// observe returns all that can be seen of a tool: its manifest, and its requests and results for each kind of reply.
func observe(t *testing.T, declare declaration, options []webmcp.ToolOption) (seen string, err error) {
	const input = `{"id":"1","text":"a","tag":"b"}`
	var out strings.Builder
	var reply http.Handler
	route := http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		fmt.Fprintln(&out, req.Method, req.URL, req.Header, string(body))
		reply.ServeHTTP(w, req)
	})
	r := webmcp.New(quiet)
	if cause := panicOf(func() { err = declare(r, route, options) }); cause != "<nil>" || err != nil {
		return "", cmp.Or(err, errors.New(cause))
	}
	_ = json.NewEncoder(&out).Encode(r.Manifest())
	for _, reply = range []http.Handler{answering(200, input), answering(303, "", "Location", "/done"), answering(200, "<b>No.</b>", "Content-Type", "text/html")} {
		req := httptest.NewRequest("POST", "/", nil)
		req.Header.Set("Cookie", "csrf=token")
		result := r.Call(t.Context(), webmcp.Call{Tool: "t", Input: []byte(input), Request: req})
		fmt.Fprintln(&out, string(result.Data), webmcp.CodeOf(result.Error), result.Warning != "")
	}
	return out.String(), nil
}

func TestAnOptionAppliedAfterNewPanics(t *testing.T) {
	for _, option := range []webmcp.Option{webmcp.WithMiddleware(), webmcp.WithStrictInput(), webmcp.WithTags("huma"), webmcp.WithTrace(webmcp.LogCalls(nil))} {
		contains(t, panicOf(func() { option(webmcp.New()) }), "pass it to webmcp.New")
	}
}

func TestTheZeroRegistryIsReadyToUse(t *testing.T) {
	post(new(webmcp.Registry), "/call/t", `{}`).want(t, 404, "UNKNOWN_TOOL")
	equal(t, new(webmcp.Registry).Call(t.Context(), webmcp.Call{Tool: "t"}).Error.Code, webmcp.CodeUnknownTool)
	var r webmcp.Registry
	webmcp.Handle(&r, func(_ context.Context, in note) (note, error) { return in, nil }, webmcp.Named("t", "A tool."))
	post(&r, "/call/t", `{"id":"1","text":"a","tag":"b"}`, "Idempotency-Key", "k").want(t, 200, "")
	post(&r, "/call/t", `{}`, "Sec-Fetch-Site", "cross-site").want(t, 403, "FORBIDDEN")
}

func TestErrorfWrapsAsFmtDoes(t *testing.T) {
	err := webmcp.Errorf(webmcp.CodeNotFound, "No such note: %w.", io.EOF)
	equal(t, err.Message, "No such note: EOF.")
	equal(t, errors.Is(err, io.EOF), true)
}

func TestAnUploadThatIsTooLargeIsToldItsFieldsLimit(t *testing.T) {
	type upload struct {
		Scan webmcp.File `json:"scan" maxBytes:"5000"`
	}
	r := webmcp.New(quiet, webmcp.WithLimits(webmcp.Limits{MaxInputBytes: 1000}))
	webmcp.Handle(r, func(context.Context, upload) (bool, error) { return true, nil }, webmcp.Named("t", "A tool."))
	post(r, "/call/t", `{"scan":{"name":"a","text":"`+strings.Repeat("a", 20_000)+`"}}`).want(t, 413, "INPUT_TOO_LARGE", "scan may have 5000 bytes")

	type notAFile struct {
		Scan []byte `json:"scan" maxBytes:"5000"`
	}
	contains(t, panicOf(func() { webmcp.HandlePage[notAFile, bool](r, webmcp.Named("u", "A tool.")) }), "limit a webmcp.File")
}
