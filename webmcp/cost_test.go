package webmcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// randomText returns letters and spaces that do not repeat themselves.
func randomText(length int) string {
	random, text := rand.New(rand.NewPCG(1, 2)), make([]byte, length)
	for i := range text {
		text[i] = "abcdefghijklmnopqrstuvwxyz "[random.IntN(27)]
	}
	return string(text)
}

// echoingSecret returns a registry whose tool pay returns its secret, and hands each trace to hook.
func echoingSecret(hook func(webmcp.Trace)) *webmcp.Registry {
	r := webmcp.New(webmcp.WithTrace(func(_ context.Context, trace webmcp.Trace) { hook(trace) }))
	webmcp.Handle(r, func(_ context.Context, in Pay) (string, error) { return "paid with " + in.Cards[0].Number, nil })
	return r
}

func TestHugeSecretIsMasked(t *testing.T) {
	var trace webmcp.Trace
	r := echoingSecret(func(got webmcp.Trace) { trace = got })
	post(r, "/call/pay", `{"cards":[{"number":"`+randomText(200_000)+`"}]}`).want(t, 200, "")
	equal(t, string(trace.Input)+string(trace.Result.Data), `{"cards":[{"number":"[secret]"}]}"paid with [secret]"`)
}

// failingWith returns a registry whose tool add fails with an error made from its note.
func failingWith(fail func(note string) error, options ...webmcp.Option) *webmcp.Registry {
	r := webmcp.New(options...)
	webmcp.Handle(r, func(_ context.Context, in Add) (int, error) { return 0, fail(in.Note) })
	return r
}

func codedEcho(note string) error { return webmcp.Errorf("NO", "Not %s", note) }

func TestErrorsAreCapped(t *testing.T) {
	for _, test := range []struct {
		name string
		fail func(note string) error
	}{
		{"a message", codedEcho},
		{"a fault", func(note string) error { return schema.Fault{Path: note, Message: note} }},
		{"many faults", func(string) error { return &webmcp.Error{Code: "NO", Faults: make([]schema.Fault, 100_000)} }},
		{"an unexpected error", errors.New},
	} {
		t.Run(test.name, func(t *testing.T) {
			var log logBuffer
			r := failingWith(test.fail, webmcp.WithLogger(log.logger()))
			got := post(r, "/call/add", `{"n":1,"note":"`+strings.Repeat("<é", 100_000)+`"}`, key, "k")
			if got.Error == nil || got.Body.Len() > 50<<10 || len(log.String()) > 50<<10 || strings.Contains(got.Body.String(), `\ufffd`) {
				t.Errorf("replied %d bytes and logged %d; want an error, cut between characters, within 50 KiB", got.Body.Len(), len(log.String()))
			}
		})
	}
}

// A stalledBody gives some bytes, and then nothing until it is released.
type stalledBody struct {
	io.Reader
	begun   *counter
	release chan struct{}
}

func (b stalledBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.begun.total.Add(int64(n))
	if err != nil {
		<-b.release
		return 0, io.ErrUnexpectedEOF
	}
	return n, nil
}

func TestCallerOverTheLimitCannotMakeTheServerHoldUploads(t *testing.T) {
	for _, test := range []struct {
		name, path, key string
		wantRead        int64
	}{
		{"no key", "/call/add", "", 0},
		{"a new key", "/call/add", "new", 0},
		{"a form", "/form", "", 0},
		{"a used key, which may be a repeat", "/call/add", "used", 100_000},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, _ := newCounter(webmcp.WithRateLimit(1, time.Hour))
				mux := http.NewServeMux()
				mux.Handle("/", r)
				mux.Handle("/form", r.FormHandler("add", func(w http.ResponseWriter, req *http.Request, result webmcp.Result) { result.ServeHTTP(w, req) }))
				post(mux, "/call/add", `{"n":1}`, key, "used").want(t, 200, "")

				read, release, replies := &counter{}, make(chan struct{}), make(chan reply)
				for range 10 {
					req := request("POST", test.path, "", key, test.key, "Content-Type", formType)
					req.Body, req.ContentLength = io.NopCloser(stalledBody{strings.NewReader(strings.Repeat(" ", 100_000)), read, release}), 1<<20
					go func() { replies <- serve(mux, req) }()
				}
				synctest.Wait()
				if got := read.total.Load(); got != test.wantRead {
					t.Errorf("ten stalled uploads hold %d bytes; want %d", got, test.wantRead)
				}
				close(release)
				for range 10 {
					(<-replies).want(t, 429, "RATE_LIMITED")
				}
			})
		})
	}
}

// BenchmarkCost sends inputs of 100 KB and 1 MB that could cost far more than their size suggests.
func BenchmarkCost(b *testing.B) {
	limited, _ := newCounter(webmcp.WithRateLimit(1, time.Hour))
	post(limited, "/call/add", `{"n":1}`)
	note := func(size int) string { return `{"n":1,"note":"` + strings.Repeat("<", size) + `"}` }
	for _, each := range []struct {
		name, path string
		registry   *webmcp.Registry
		input      func(size int) string
		want       int
	}{
		// A traced secret, which the result echoes.
		{"echoed-secret", "/call/pay", echoingSecret(func(webmcp.Trace) {}), func(size int) string { return `{"cards":[{"number":"` + randomText(size) + `"}]}` }, 200},
		// An error that echoes the input, and is stored.
		{"echoing-error", "/call/add", failingWith(codedEcho), note, 422},
		// An upload from a caller who is over the rate limit.
		{"rate-limited-upload", "/call/add", limited, note, 429},
	} {
		for _, times := range []int{1, 10} {
			input := each.input(times * 100_000)
			b.Run(fmt.Sprintf("input=%s/size=%dx", each.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got := post(each.registry, each.path, input, key, fmt.Sprint(rand.Int64())); got.Code != each.want {
						b.Fatalf("got %d; want %d", got.Code, each.want)
					}
				}
			})
		}
	}
}
