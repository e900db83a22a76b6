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
// many. Each process counts for itself. Callers with neither a user nor a session ([WithCaller])
// are told apart by the request's RemoteAddr. It panics unless both values are positive.
func WithRateLimit(calls int, per time.Duration) Option {
	if calls <= 0 || per <= 0 {
		panic("webmcp: WithRateLimit needs a positive number of calls and a positive period")
	}
	return newOption(func(r *Registry) {
		r.limiter = &rateLimiter{limit: rate.Limit(float64(calls) / per.Seconds()), burst: calls}
		r.limiter.buckets, _ = simplelru.NewLRU[bucketKey, *bucket](rateLimitedCallers, nil) // fails only on a size below 1
	})
}

// limitRate is the stage that refuses a caller who is over the limit, before the input is read.
//
// A write whose key has been used may be a repeat, and refusing that would report as failed
// what was done. It goes on, but only to be replayed: it cannot run.
func (c *activeCall) limitRate() *Error {
	if c.registry.limiter == nil || c.isPartOfOuter {
		return nil
	}
	b := c.registry.limiter.bucketOf(c.Call)
	if b == nil {
		return nil
	}
	// Waiting for a slow write takes many requests, which must not use up its caller's allowance.
	waiting := c.polls && c.mayBeRepeat()
	if !waiting && b.Allow() {
		c.bucket = b
		return nil
	}
	refusal := b.refusal()
	if !waiting && !c.mayBeRepeat() {
		return refusal
	}
	select {
	case b.uploading <- struct{}{}:
		defer func() { <-b.uploading }()
	case <-c.ctx.Done():
		return refusal
	}
	c.readInput()
	c.overLimit = refusal
	return nil
}

type rateLimiter struct {
	limit   rate.Limit
	burst   int
	mu      sync.Mutex
	buckets *simplelru.LRU[bucketKey, *bucket]
}

type bucketKey struct {
	caller  Caller
	network netip.Prefix
}

// A bucket is one caller's allowance.
type bucket struct {
	*rate.Limiter
	// questions is a second allowance of the same size, for requests that end in a question to the person.
	questions *rate.Limiter
	// uploading has room for one, so that a caller who is over the limit can make the
	// server hold only one unfinished body.
	uploading chan struct{}
}

// bucketOf returns nil for the application's own call, which has no user and no request.
func (l *rateLimiter) bucketOf(call Call) *bucket {
	key := bucketKey{caller: call.Caller}
	switch {
	case call.Caller.User != "":
		key.caller.Session = ""
	case call.Caller.Session != "":
	case call.Request == nil:
		return nil
	default:
		key = bucketKey{network: network(call.Request.RemoteAddr)}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	b, ok := l.buckets.Get(key)
	if !ok {
		b = &bucket{rate.NewLimiter(l.limit, l.burst), rate.NewLimiter(l.limit, l.burst), make(chan struct{}, 1)}
		l.buckets.Add(key, b)
	}
	return b
}

// refundForQuestion keeps a call from being refused, once the person has approved it, for the request that asked them.
func (b *bucket) refundForQuestion() {
	if b != nil && b.questions.Allow() {
		b.AllowN(time.Now(), -1)
	}
}

func (b *bucket) refusal() *Error {
	seconds := max(1, int(math.Ceil((1-b.Tokens())/float64(b.Limit()))))
	refusal := Errorf(CodeRateLimited, "Too many calls. Wait %d s, then try again.", seconds)
	refusal.RetryAfterSeconds = seconds
	return refusal
}

// network returns an IPv4 address, or the /64 that one IPv6 client has to itself.
func network(remoteAddr string) netip.Prefix {
	withPort, err := netip.ParseAddrPort(remoteAddr)
	addr := withPort.Addr()
	if err != nil { // Middleware that unwraps a proxy's header often leaves no port.
		addr, _ = netip.ParseAddr(remoteAddr)
	}
	addr = addr.Unmap()
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return prefix
}
