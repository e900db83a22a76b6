package redisstore_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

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

func TestTwoReplicas(t *testing.T) {
	client, killRedis := startRedis(t)
	one, killOne := startReplica(t, client)
	two, _ := startReplica(t, client)
	expect := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	expect(post(one, "a", `{"id":1}`), `"data":1`)
	expect(post(two, "a", `{"id":1}`), `"data":1`)
	expect(post(two, "a", `{"id":9}`), "IDEMPOTENCY_KEY_REUSED")

	go post(one, "b", `{"id":2,"hang":true}`)
	awaitRun(t, client, 2)
	killOne()
	expect(post(two, "b", `{"id":2,"hang":true}`), "OUTCOME_UNKNOWN")
	if runs := client.HGetAll(t.Context(), "runs").Val(); len(runs) != 2 || runs["1"] != "1" || runs["2"] != "1" {
		t.Errorf("runs: %v", runs)
	}

	killRedis()
	expect(post(two, "c", `{"id":3}`), "UNAVAILABLE")
}

func TestPrefixAndExpiry(t *testing.T) {
	client, _ := startRedis(t)
	store, ctx := redisstore.New(client, redisstore.Options{Prefix: "app:", TTL: time.Hour}), t.Context()
	if _, err := store.Claim(ctx, "claimed", []byte("x")); err != nil {
		t.Fatal(err)
	}
	if err := store.Save(ctx, "saved", []byte("x")); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"app:claimed", "app:saved"} {
		if ttl := client.TTL(ctx, key).Val(); ttl <= 0 || ttl > time.Hour {
			t.Errorf("%s expires in %v", key, ttl)
		}
	}
	if record, err := store.Load(ctx, "absent"); record != nil || err != nil {
		t.Errorf("got %q, %v", record, err)
	}
}
