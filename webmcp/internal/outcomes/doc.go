// Package outcomes tests what callers are told of their writes, against generated APIs. Each API has
// a store of its own, which is the oracle.
package outcomes
