package webmcp_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/webmcp"
)

type Attach struct {
	webmcp.Tool `name:"attach" description:"Attach files."`

	Image *webmcp.File  `json:"image,omitempty" description:"A picture." maxBytes:"2000000" accept:"image/*"`
	Notes []webmcp.File `json:"notes,omitempty" maxBytes:"10" description:"More files."`
	Any   webmcp.File   `json:"any,omitzero"`
}

func newAttacher(options ...webmcp.Option) *webmcp.Registry {
	r := webmcp.New(options...)
	webmcp.Handle(r, func(_ context.Context, in Attach) (Attach, error) { return in, nil })
	return r
}

func TestFileInput(t *testing.T) {
	r := newAttacher()
	for _, each := range []struct{ name, input, want string }{
		{"text", `{"name":"a.txt","mediaType":"text/plain","text":"héllo"}`, `{"name":"a.txt","mediaType":"text/plain","text":"héllo"}`},
		{"base64", `{"name":"a.png","data":"/+8="}`, `{"name":"a.png","mediaType":"image/png","data":"/+8="}`},
		{"the other alphabet", `{"name":"a.png","data":"_-8"}`, `"data":"/+8="`},
		{"a data URL", `{"name":"a","data":"data:image/gif;base64,/+8="}`, `"mediaType":"image/gif","data":"/+8="`},
		{"an empty unused member", `{"name":"a","data":"","text":"hi"}`, `"mediaType":"text/plain","text":"hi"`},
		{"directories", `{"name":"../..\\b/a.txt","text":""}`, `"name":"a.txt"`},
		{"no content", `{"name":"a"}`, `the file has no content`},
		{"two contents", `{"name":"a","data":"AA","text":"x"}`, `not both`},
		{"bad base64", `{"name":"a","data":"hello, world"}`, `data is not base64`},
		{"a bad name", `{"name":"..","text":"x"}`, `the name must be`},
		{"a bad type", `{"name":"a","mediaType":"text/plain\r\nX: y","text":"x"}`, `mediaType must be`},
	} {
		t.Run(each.name, func(t *testing.T) {
			contains(t, post(r, "/call/attach", `{"any":`+each.input+`}`).Body.String(), each.want)
		})
	}
}

func TestFileLimits(t *testing.T) {
	r := newAttacher()
	image := func(size int) string {
		return `{"image":{"name":"a.png","data":"` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `"}}`
	}
	if got := post(r, "/call/attach", image(2_000_000)); got.Error != nil || got.Warning != "" || len(got.Data) < 2_000_000 {
		t.Errorf("a file at its limit gave %.200s", got.Body)
	}
	post(r, "/call/attach", image(2_000_001)).want(t, 400, webmcp.CodeInvalidInput, "image: the file has 2000001 bytes, and the limit is 2000000")
	post(r, "/call/attach", image(3_000_000)).want(t, 413, webmcp.CodeInputTooLarge)
	post(r, "/call/attach", `{"image":{"name":"a.pdf","text":"x"}}`).want(t, 400, webmcp.CodeInvalidInput, "is application/pdf, and must be image/*")
	post(r, "/call/attach", `{"notes":[{"name":"a","text":"short"},{"name":"b","text":"éééééé"}]}`).want(t, 400, webmcp.CodeInvalidInput, "notes[1]: the file has 12 bytes")
	contains(t, string(r.Manifest().Tools[0].InputSchema), "A picture. Of type image/*. At most 2000000 bytes.")
	equal(t, fmt.Sprint(r.Manifest().Lint(), r.Manifest().Advice()), "[] []")

	type Bad struct {
		webmcp.Tool `name:"bad" description:"Bad."`
		File        webmcp.File `json:"file" maxBytes:"5MB"`
	}
	contains(t, panicOf(func() { webmcp.Handle(r, func(context.Context, Bad) (int, error) { return 0, nil }) }), `field File: maxBytes is "5MB"`)
}

func TestTracesHoldNoFileContent(t *testing.T) {
	const content = "top line of the file"
	var traced bytes.Buffer
	r := newAttacher(webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { _ = json.NewEncoder(&traced).Encode(trace) }))
	webmcp.Handle(r, func(context.Context, Look) (map[string]any, error) {
		return map[string]any{"all": []any{webmcp.File{Name: "a.txt", Data: []byte(content)}}}, nil
	})
	for _, each := range []struct{ name, tool, input, want string }{
		{"accepted", "attach", `{"any":{"name":"a.txt","text":"` + content + `"}}`, `"any":{"name":"a.txt","mediaType":"text/plain","bytes":20}`},
		{"over its limit", "attach", `{"notes":[{"name":"a.txt","text":"` + content + `"}]}`, "the limit is 10"},
		{"misplaced", "attach", `{"any":{"name":"a.txt","content":"` + content + `"}}`, "INVALID_INPUT"},
		{"not an object", "attach", `{"any":"` + content + `"}`, "INVALID_INPUT"},
		{"not base64", "attach", `{"any":{"name":"a","data":"` + content + `"}}`, "INVALID_INPUT"},
		{"behind an interface", "look", `{}`, `"bytes":20`},
	} {
		t.Run(each.name, func(t *testing.T) {
			traced.Reset()
			post(r, "/call/"+each.tool, each.input)
			contains(t, traced.String(), each.want)
			if strings.Contains(traced.String(), content[:8]) {
				t.Errorf("the trace has the content: %s", &traced)
			}
		})
	}
}

func TestAnErrorThatPrintsAFileLeavesOutItsContent(t *testing.T) {
	file := webmcp.File{Name: "a.txt", MediaType: "text/plain", Data: []byte("content")}
	equal(t, fmt.Sprintf("%v", Attach{Notes: []webmcp.File{file}}.Notes), `["a.txt" (text/plain, 7 bytes)]`)
	contains(t, fmt.Sprintf("%+v", Attach{Image: &file}), `Image:"a.txt" (text/plain, 7 bytes)`)
}

func TestALargeFileInAResultIsNotStored(t *testing.T) {
	type Export struct {
		webmcp.Tool `name:"export" description:"Export everything."`
	}
	type Archive struct {
		File webmcp.File `json:"file" maxBytes:"9000000"`
	}
	r, runs := webmcp.New(), 0
	webmcp.Handle(r, func(context.Context, Export) (Archive, error) {
		runs++
		return Archive{webmcp.File{Name: "all.zip", Data: make([]byte, 6_400_000)}}, nil
	})
	call := webmcp.Call{Tool: "export", IdempotencyKey: "k"}
	first, repeat := r.Call(t.Context(), call), r.Call(t.Context(), call)
	if len(first.Data) < 8<<20 || repeat.Error != nil || runs != 1 {
		t.Errorf("got %d bytes, then %v, in %d runs", len(first.Data), repeat.Error, runs)
	}
	contains(t, repeat.Warning, "too large to keep")
}
