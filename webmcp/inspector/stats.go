package inspector

import (
	"fmt"
	"maps"
	"regexp"

	"github.com/gowebmcp/sdk/webmcp"
)

// toolStats counts one tool's calls. A value is never changed once it is stored, so it can be encoded without a lock.
type toolStats struct {
	Calls    int `json:"calls"`
	Repaired int `json:"repaired"`
	Warnings int `json:"warnings"`
	// Failures counts by error code, and Fields by the path of a fault.
	Failures counts `json:"failures"`
	Fields   counts `json:"fields"`
	// The sizes are those of successes.
	Successes        int `json:"successes"`
	TotalResultBytes int `json:"totalResultBytes"`
	MaxResultBytes   int `json:"maxResultBytes"`
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// with returns the statistics after one more call. Its receiver may be nil.
func (s *toolStats) with(trace webmcp.Trace) *toolStats {
	var next toolStats
	if s != nil {
		next = *s
	}
	next.Calls++
	if len(trace.Repairs) > 0 {
		next.Repaired++
	}
	if trace.Result.Warning != "" {
		next.Warnings++
	}
	switch failure := trace.Result.Error; {
	case failure == nil:
		next.Successes++
		next.TotalResultBytes += trace.ResultBytes
		next.MaxResultBytes = max(next.MaxResultBytes, trace.ResultBytes)
	case failure.Code != webmcp.CodeNeedsApproval: // A question for the person is no failure.
		paths := map[string]bool{}
		for _, fault := range failure.Faults {
			paths[listIndex.ReplaceAllString(fault.Path, "[]")] = true
		}
		delete(paths, "")
		next.Failures, next.Fields = next.Failures.with(map[string]bool{string(failure.Code): true}), next.Fields.with(paths)
	}
	return &next
}

type counts map[string]int

// maxKeys bounds a table of counts, since a caller chooses the names of unknown fields.
const maxKeys = 50

// with returns a copy in which each of the keys is counted once more.
func (c counts) with(keys map[string]bool) counts {
	next := counts{}
	maps.Copy(next, c)
	for key := range keys {
		if key = fmt.Sprintf("%.100s", key); next[key] == 0 && len(next) >= maxKeys {
			key = "(others)"
		}
		next[key]++
	}
	return next
}
