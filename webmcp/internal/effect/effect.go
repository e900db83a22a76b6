// Package effect has the one value that says whether a call, or one of its steps, wrote.
package effect

import "slices"

// An Effect is what the evidence shows of a write. The effect of several steps is the greatest of theirs.
type Effect uint8

// The effects.
const (
	// NotRun is also that of a write which was refused, and of any read.
	NotRun Effect = iota
	Unknown
	// Partial is that of a call which failed after one of its steps was done.
	Partial
	Done
)

var names = []string{"not run", "unknown", "partial", "done"}

func (e Effect) String() string { return names[e] }

// Parse reads what String returns. Any other text is NotRun.
func Parse(name string) Effect { return Effect(max(slices.Index(names, name), 0)) }
