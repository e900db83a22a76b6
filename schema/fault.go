package schema

import (
	"strconv"
	"strings"
)

// A Fault is one validation error. A Validate method returns one, or
// several through [errors.Join], to say which field is at fault.
type Fault struct {
	// Path locates the value, as in items[2].qty. It is empty for the whole input.
	Path    string `json:"path"`
	Message string `json:"message"`
	// Keyword names the rule that the value breaks, such as minLength or required, and Limit is
	// what the schema gives that rule, such as 1. With them a site can word the fault itself.
	// Either may be empty, and neither is sent to an agent.
	Keyword string `json:"keyword,omitempty"`
	Limit   string `json:"limit,omitempty"`
}

func (f Fault) Error() string {
	if f.Path == "" {
		return f.Message
	}
	return f.Path + ": " + f.Message
}

// An Error lists why an input was refused, in words fit to show to its sender.
type Error struct {
	Faults []Fault
	// Truncated reports that there were more faults than [Options.MaxFaults].
	Truncated bool
}

func (e *Error) Error() string {
	parts := make([]string, len(e.Faults), len(e.Faults)+1)
	for i, f := range e.Faults {
		parts[i] = f.Error()
	}
	if e.Truncated {
		parts = append(parts, "and more: only the first "+strconv.Itoa(len(e.Faults))+" faults are listed")
	}
	return strings.Join(parts, "; ")
}
