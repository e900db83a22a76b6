// Package diff says what has changed between two manifests, and whether that breaks a caller.
//
// It calls a change compatible only where it can prove that. For an input, the new schema must take
// every value that the old one took. For a result it is the other way round, except that fields may be added.
package diff

// A Verdict says what a change means for those who call the tool.
type Verdict string

// The verdicts.
const (
	Compatible Verdict = "compatible"
	Breaking   Verdict = "breaking"
	// Undecided is for a change that may break a caller, such as one to a pattern.
	Undecided Verdict = "undecided"
)

// A Change is one difference in one tool.
type Change struct {
	Verdict Verdict `json:"verdict"`
	Tool    string  `json:"tool"`
	// Path is as in input.lines[].qty or result.id, and is empty for the tool itself.
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// String says what changed, without the verdict.
func (c Change) String() string {
	if c.Path == "" {
		return c.Tool + ": " + c.Message
	}
	return c.Tool + " " + c.Path + ": " + c.Message
}
