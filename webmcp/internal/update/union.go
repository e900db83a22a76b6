package update

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
	"github.com/gowebmcp/sdk/webmcp/internal/rawjson"
)

// branchFor returns the branch of a union that an object belongs to, or s if that is no union. With no
// tag to go by, it is the branch that declares the most of the object's members.
func branchFor(s *shape.Shape, object json.RawMessage) *shape.Shape {
	if s.Tag != "" {
		return cmp.Or(s.Member(rawjson.Text(rawjson.Parse(object).Get(s.Tag))), &shape.Shape{}).Resolve()
	}
	if branches := bestBranches(s, object); branches != nil {
		return branches[0]
	}
	return s
}

// branchForChange returns the branch that the agent's object belongs to, and whether the old object is of the same one.
func branchForChange(s *shape.Shape, old, change json.RawMessage) (branch *shape.Shape, isSame bool) {
	if s.Tag != "" {
		tagOf := func(object json.RawMessage) string { return rawjson.Text(rawjson.Parse(object).Get(s.Tag)) }
		return branchFor(s, change), tagOf(old) == tagOf(change)
	}
	candidates, own := bestBranches(s, change), bestBranches(s, old)
	if candidates == nil {
		return s, true
	}
	if i := slices.IndexFunc(own, func(branch *shape.Shape) bool { return slices.Contains(candidates, branch) }); i >= 0 {
		return own[i], true
	}
	return candidates[0], false
}

func bestBranches(s *shape.Shape, object json.RawMessage) (best []*shape.Shape) {
	if s.Fields != nil {
		return nil
	}
	most := -1
	for _, branch := range branchesOf(s) {
		declared := 0
		for name := range rawjson.Members(object) {
			if fieldOf(branch, string(name)).Shape != nil {
				declared++
			}
		}
		if declared > most {
			best, most = nil, declared
		}
		if declared == most {
			best = append(best, branch)
		}
	}
	return best
}
