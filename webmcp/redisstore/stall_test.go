package redisstore_test

import (
	"bytes"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

func newStore(t *testing.T, socket string) webmcp.Store {
	return redisstore.New(newClient(t, socket), redisstore.Options{})
}

// write calls the tool under the one key that these tests use, and returns the result's JSON.
func write(t *testing.T, r *webmcp.Registry, input string) string {
	text, _ := r.Call(t.Context(), webmcp.Call{Tool: "write", Input: []byte(input), IdempotencyKey: "k"}).MarshalJSON()
	return string(text)
}

func TestRetryRunsAfterAClaimThatArrivedLate(t *testing.T) {
	t.Parallel()
	server, runs := startRedis(t), newRunLog(t)
	first, second := tools(newStore(t, server.socket), runs), tools(newStore(t, server.socket), runs)
	resume := server.pause(t)
	expect(t, write(t, first, `{"id":1}`), "was not run")
	resume()
	expect(t, fmt.Sprint(first.Wait(t.Context())), "<nil>")
	// These are the claim, and the note that it was abandoned.
	expect(t, newClient(t, server.socket).DBSize(t.Context()).String(), "dbsize: 2")

	expect(t, write(t, second, `{"id":1}`), `"data":1`)
	expect(t, write(t, first, `{"id":1}`), `"data":1`)
	expect(t, fmt.Sprint(runs.counts()), "map[1:1]")
}

func TestWriteIsAnsweredWhileRedisIsPaused(t *testing.T) {
	t.Parallel()
	server, runs := startRedis(t), newRunLog(t)
	first, second := tools(newStore(t, server.socket), runs), tools(newStore(t, server.socket), runs)
	answer := make(chan string)
	go func() { answer <- write(t, first, `{"id":1,"slow":true}`) }()
	runs.await(1)
	resume := server.pause(t)
	expect(t, <-answer, `"data":1`)
	resume()
	expect(t, fmt.Sprint(first.Wait(t.Context())), "<nil>")
	expect(t, write(t, second, `{"id":1,"slow":true}`), `"data":1`)
	expect(t, fmt.Sprint(runs.counts()), "map[1:1]")
}

func TestResultOutlastsALateHeartbeat(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name string
		wrap func(webmcp.Store) webmcp.Store
	}{
		{"a Replacer", func(s webmcp.Store) webmcp.Store { return s }},
		{"a store with only three methods", func(s webmcp.Store) webmcp.Store { return struct{ webmcp.Store }{s} }},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			server, runs := startRedis(t), newRunLog(t)
			held, release := make(chan struct{}), make(chan struct{})
			noteHeld := sync.OnceFunc(func() { close(held) })
			link := startSlowLink(t, server, func(packet []byte) {
				if bytes.Contains(packet, []byte(`"beat":1`)) {
					noteHeld()
					<-release
				}
			})
			expect(t, write(t, tools(test.wrap(newStore(t, link)), runs), `{"id":1,"slow":true}`), `"data":1`)
			<-held
			close(release)
			time.Sleep(100 * time.Millisecond) // for the heartbeat to arrive

			expect(t, write(t, tools(test.wrap(newStore(t, server.socket)), runs), `{"id":1,"slow":true}`), `"data":1`)
			expect(t, fmt.Sprint(runs.counts()), "map[1:1]")
		})
	}
}
