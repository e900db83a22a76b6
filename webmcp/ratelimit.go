package webmcp

import (
	"math"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

// rateLimitedCallers bounds the limiter's memory; the longest idle are forgotten.
const rateLimitedCallers = 100_000

// WithRateLimit allows each caller so many calls per period, in bursts of up to as
// many. Each process counts for itself. Callers without a user ([WithCaller]) are
// told apart by the request's RemoteAddr. It panics unless both values are positive.
func WithRateLimit(calls int, per time.Duration) Option {
	if calls <= 0 || per <= 0 {
		panic("webmcp: WithRateLimit needs a positive number of calls and a positive period")
	}
	return func(r *Registry) {
		r.limiter = &rateLimiter{limit: rate.Limit(float64(calls) / per.Seconds()), burst: calls}
		r.limiter.buckets, _ = simplelru.NewLRU[bucketKey, *rate.Limiter](rateLimitedCallers, nil) // fails only on a size below 1
	}
}

type rateLimiter struct {
	limit   rate.Limit
	burst   int
	mu      sync.Mutex
	buckets *simplelru.LRU[bucketKey, *rate.Limiter]
}

type bucketKey struct {
	caller  Caller
	network netip.Prefix
}

func (l *rateLimiter) take(call Call) *Error {
	key := bucketKey{caller: call.Caller}
	if call.Caller.User == "" {
		if call.Request == nil {
			return nil // the application's own call
		}
		key = bucketKey{network: network(call.Request.RemoteAddr)}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, ok := l.buckets.Get(key)
	if !ok {
		bucket = rate.NewLimiter(l.limit, l.burst)
		l.buckets.Add(key, bucket)
	}
	if bucket.Allow() {
		return nil
	}
	seconds := max(1, int(math.Ceil((1-bucket.Tokens())/float64(l.limit))))
	refusal := Errorf(CodeRateLimited, "Too many calls. Wait %d s, then try again.", seconds)
	refusal.RetryAfterSeconds = seconds
	return refusal
}

// network is an IPv4 address, or the /64 that one IPv6 client has to itself.
// Middleware that unwraps a proxy's header often leaves an address with no port.
func network(remoteAddr string) netip.Prefix {
	addr, err := netip.ParseAddr(remoteAddr)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(remoteAddr)
		addr = withPort.Addr()
	}
	addr = addr.Unmap()
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return prefix
}
