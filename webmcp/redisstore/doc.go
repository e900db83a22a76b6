// Package redisstore shares idempotency records between replicas, in Redis 7 or later.
//
// While Redis is down, a write that has an idempotency key is refused with
// UNAVAILABLE and is not run; reads go on. See docs/scaling.md.
package redisstore
