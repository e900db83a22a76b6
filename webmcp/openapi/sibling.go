package openapi

import (
	"strings"

	"github.com/gowebmcp/sdk/webmcp/internal/route"
)

// A pathTree holds the paths of a document's operations by their segments, so that finding those
// that are like one does not take a look at all.
type pathTree struct {
	next map[string]*pathTree
	// path is that of the operation which ends here, or empty.
	path string
}

func (t *pathTree) add(at location) {
	for _, segment := range segmentsOf(at) {
		if t.next == nil {
			t.next = map[string]*pathTree{}
		}
		if t.next[segment] == nil {
			t.next[segment] = &pathTree{}
		}
		t = t.next[segment]
	}
	t.path = at.path
}

func segmentsOf(at location) []string { return strings.Split(at.method+at.path, "/") }

// siblings returns the paths that some values of the parameters in the segments would lead to.
func (t *pathTree) siblings(segments []string) []string {
	switch {
	case t == nil || len(segments) == 0 && t.path == "":
		return nil
	case len(segments) == 0:
		return []string{t.path}
	case route.Placeholders(segments[0]) == nil:
		return t.next[segments[0]].siblings(segments[1:])
	}
	var paths []string
	for _, next := range t.next {
		paths = append(paths, next.siblings(segments[1:])...)
	}
	return paths
}
