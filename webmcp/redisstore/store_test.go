package redisstore_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/redisstore"
)

func post(url, key, input string) string {
	req, _ := http.NewRequest("POST", url+"/call/write", strings.NewReader(input))
	req.Header = http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestTwoReplicas(t *testing.T) {
	t.Parallel()
	server, runs := startRedis(t), newRunLog(t)
	one, killOne := startReplica(t, server.socket, runs)
	two, _ := startReplica(t, server.socket, runs)
	expect(t, post(one, "a", `{"id":1}`), `"data":1`)
	expect(t, post(two, "a", `{"id":1}`), `"data":1`)
	expect(t, post(two, "a", `{"id":9}`), "IDEMPOTENCY_KEY_REUSED")

	go post(one, "b", `{"id":2,"hang":true}`)
	runs.await(2)
	killOne()
	expect(t, post(two, "b", `{"id":2,"hang":true}`), "OUTCOME_UNKNOWN")
	expect(t, fmt.Sprint(runs.counts()), "map[1:1 2:1]")

	server.kill()
	expect(t, post(two, "c", `{"id":3}`), "UNAVAILABLE")
}

func TestPrefixAndExpiry(t *testing.T) {
	client := newClient(t, startRedis(t).socket)
	store, ctx := redisstore.New(client, redisstore.Options{Prefix: "app:", TTL: time.Hour}), t.Context()
	if _, err := store.Claim(ctx, "claimed", []byte("x")); err != nil {
		t.Fatal(err)
	}
	if err := store.Save(ctx, "saved", []byte("x")); err != nil {
		t.Fatal(err)
	}
	if _, err := store.(webmcp.Replacer).Replace(ctx, "replaced", nil, []byte("x")); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"app:claimed", "app:saved", "app:replaced"} {
		if ttl := client.TTL(ctx, key).Val(); ttl <= 0 || ttl > time.Hour {
			t.Errorf("%s expires in %v", key, ttl)
		}
	}
	if record, err := store.Load(ctx, "absent"); record != nil || err != nil {
		t.Errorf("got %q, %v", record, err)
	}
}
