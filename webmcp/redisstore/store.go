package redisstore

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/gowebmcp/sdk/webmcp"
)

// Options configure a store. The zero value is ready to use.
type Options struct {
	// Prefix starts every key. The default is "webmcp:". Give each application its own.
	Prefix string
	// TTL is how long a repeat is recognised. The default is 24 hours.
	TTL time.Duration
}

// New returns a store for [webmcp.WithStore], which is also a [webmcp.Replacer].
// It does not close the client.
func New(client redis.Cmdable, options Options) webmcp.Store {
	return store{client, cmp.Or(options.Prefix, "webmcp:"), cmp.Or(max(options.TTL, 0), 24*time.Hour)}
}

type store struct {
	client redis.Cmdable
	prefix string
	ttl    time.Duration
}

func (s store) Claim(ctx context.Context, key string, record []byte) ([]byte, error) {
	return value(s.client.SetArgs(ctx, s.prefix+key, record, redis.SetArgs{Mode: "NX", Get: true, TTL: s.ttl}).Bytes())
}

func (s store) Load(ctx context.Context, key string) ([]byte, error) {
	return value(s.client.Get(ctx, s.prefix+key).Bytes())
}

func (s store) Save(ctx context.Context, key string, record []byte) error {
	return s.client.Set(ctx, s.prefix+key, record, s.ttl).Err()
}

// replace is a script, which Redis runs atomically.
const replace = `
local held = redis.call("GET", KEYS[1])
if held and held ~= ARGV[1] then return held end
redis.call("SET", KEYS[1], ARGV[2], "PX", ARGV[3])
return false`

var _ webmcp.Replacer = store{}

func (s store) Replace(ctx context.Context, key string, old, record []byte) ([]byte, error) {
	held, err := s.client.Eval(ctx, replace, []string{s.prefix + key}, old, record, max(s.ttl.Milliseconds(), 1)).Text()
	return value([]byte(held), err)
}

// value turns the error with which go-redis reports a missing key into no data.
func value(data []byte, err error) ([]byte, error) {
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return data, err
}
