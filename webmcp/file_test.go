package webmcp_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

type Attach struct {
	webmcp.Tool `name:"attach" description:"Attach files."`

	Image *webmcp.File  `json:"image,omitempty" description:"A picture." maxBytes:"2000000" accept:"image/*"`
	Notes []webmcp.File `json:"notes,omitempty" maxBytes:"10" description:"More files."`
	Any   webmcp.File   `json:"any,omitzero"`
}

// pngOf returns some bytes that begin as a PNG does.
func pngOf(size int) []byte {
	data := make([]byte, size)
	copy(data, "\x89PNG\r\n\x1a\n")
	return data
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
		{"base64", `{"name":"a.pdf","data":"/+8="}`, `{"name":"a.pdf","mediaType":"application/pdf","data":"/+8="}`},
		{"in lines", `{"name":"a.pdf","data":"AAAA\r\n\/+8=\n"}`, `"data":"AAAA/+8="`},
		{"a length that base64 cannot have", `{"name":"a","data":"AAAAA"}`, `data is not base64`},
		{"a digit lost before the padding", `{"name":"a","data":"AAAAAA="}`, `data is not base64`},
		{"a damaged image", `{"name":"a.png","data":"iVBORw1KGgoA"}`, `does not begin as an image does`},
		{"a JPEG named as a PNG", `{"name":"a.png","data":"/9j/4A=="}`, `"mediaType":"image/png","data":"/9j/4A=="`},
		{"the other alphabet", `{"name":"a.pdf","data":"_-8"}`, `"data":"/+8="`},
		{"a data URL", `{"name":"a","data":"data:font/woff;base64,/+8="}`, `"mediaType":"font/woff","data":"/+8="`},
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
		return `{"image":{"name":"a.png","data":"` + base64.StdEncoding.EncodeToString(pngOf(size)) + `"}}`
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

func TestATextFileAtItsLimitFitsWhateverItHolds(t *testing.T) {
	type sheet struct {
		webmcp.Tool `name:"echo" description:"Echo a sheet."`
		File        webmcp.File `json:"file" maxBytes:"5000000"`
	}
	r := webmcp.New()
	webmcp.Handle(r, func(_ context.Context, in sheet) (sheet, error) { return in, nil })
	file := `{"file":{"name":"a.csv","mediaType":"text/csv","text":"` + strings.Repeat(`\"`, 5_000_000) + `"}}`
	if got := post(r, "/call/echo", file); string(got.Data) != file {
		t.Errorf("got %.200s", got.Body)
	}
}

type (
	attachment interface{ isAttachment() }
	photo      struct {
		File webmcp.File `json:"file" maxBytes:"1000" accept:"image/png"`
	}
	paper struct {
		File webmcp.File `json:"file" maxBytes:"5000" accept:"application/pdf"`
	}
)

func (photo) isAttachment() {}
func (paper) isAttachment() {}

func TestEachMemberOfAUnionHasItsOwnLimits(t *testing.T) {
	type send struct {
		webmcp.Tool `name:"send" description:"Send attachments."`
		All         map[string][]attachment `json:"all"`
	}
	r := webmcp.New(webmcp.WithTypes(schema.Union("kind", map[string]attachment{"photo": photo{}, "doc": paper{}})))
	webmcp.Handle(r, func(context.Context, send) (bool, error) { return true, nil })
	for _, test := range []struct {
		kind, name string
		size       int
		want       string
	}{
		{"photo", "a.png", 1000, `"data":true`},
		{"doc", "a.pdf", 5000, `"data":true`},
		{"photo", "a.png", 1001, "all.a[0].file: the file has 1001 bytes"},
		{"photo", "a.pdf", 10, "must be image/png"},
		{"doc", "a.png", 10, "must be application/pdf"},
	} {
		input := fmt.Sprintf(`{"all":{"a":[{"file":{"name":%q,"data":%q},"kind":%q}]}}`, test.name, base64.StdEncoding.EncodeToString(pngOf(test.size)), test.kind)
		contains(t, post(r, "/call/send", input).Body.String(), test.want)
	}
}

type sealed struct {
	File webmcp.File `json:"file" maxBytes:"10"`
}

func (s sealed) MarshalJSON() ([]byte, error) { return json.Marshal([]webmcp.File{s.File}) }
func (s *sealed) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]*webmcp.File{&s.File})
}

func TestAFileThatCouldNotBeFoundIsRefusedAtStartUp(t *testing.T) {
	type seal struct {
		webmcp.Tool `name:"seal" description:"Seal a file."`
		Sealed      []sealed `json:"sealed"`
	}
	r := webmcp.New(webmcp.WithLogger(new(logBuffer).logger()))
	contains(t, panicOf(func() { webmcp.Handle(r, func(context.Context, seal) (int, error) { return 0, nil }) }), "sealed has its own JSON form")
	contains(t, panicOf(func() { webmcp.Handle(r, func(context.Context, Look) (*sealed, error) { return nil, nil }) }), "sealed has its own JSON form")
	contains(t, panicOf(func() {
		webmcp.Handle(r, func(context.Context, Attach) (int, error) { return 0, nil }, webmcp.ForInput(schema.Rename("image.data", "content")))
	}), `the member "data" of a file`)
}
