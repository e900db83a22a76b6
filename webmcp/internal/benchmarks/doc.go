// Package benchmarks compares the SDK with its peers, and with code written by hand. It is a
// module of its own, to keep the peers out of the SDK's go.mod. The script run prints the
// figures of docs/performance.md.
package benchmarks
