package openapi

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gowebmcp/sdk/schema"
)

// A presence rule says that an object must have all the properties of one of some sets. It is
// told in a description. At the top of a body it is also checked, before the request is made.
type presence struct {
	sets [][]string
	// exclusive allows only one of the sets to be whole.
	exclusive bool
	// onlyWith, if it is not nil, limits the rule to an object that has any of these properties.
	onlyWith []string
}

// presenceOf returns the rule that the branches of a choice make, if they make one.
func presenceOf(branches openapi3.SchemaRefs, isOneOf bool) []presence {
	rule := presence{exclusive: isOneOf}
	for _, branch := range branches {
		if len(branch.Value.Required) == 0 {
			return nil
		}
		rule.sets = append(rule.sets, branch.Value.Required)
		// Two whole sets may be allowed where something else tells their branches apart.
		rule.exclusive = rule.exclusive && len(branch.Value.Properties) == 0 && branch.Value.Not == nil
	}
	return []presence{rule}
}

func (p presence) String() string {
	var sets []string
	for _, set := range p.sets {
		sets = append(sets, strings.Join(set, " and "))
	}
	if p.onlyWith != nil {
		return sets[0] + ", or none of: " + strings.Join(p.onlyWith, ", ")
	}
	if p.exclusive {
		return "exactly one of: " + strings.Join(sets, "; ")
	}
	return "at least one of: " + strings.Join(slices.Compact(sets), "; ")
}

func (p presence) allows(object map[string]json.RawMessage) bool {
	if p.onlyWith != nil && !slices.ContainsFunc(p.onlyWith, func(name string) bool { return object[name] != nil }) {
		return true
	}
	whole := 0
	for _, set := range p.sets {
		if !slices.ContainsFunc(set, func(name string) bool { return object[name] == nil }) {
			whole++
		}
	}
	return whole == 1 || whole > 1 && !p.exclusive
}

func adviceOn(rules []presence) string {
	advice := ""
	for _, rule := range rules {
		advice = sentences(advice, "Give "+rule.String()+".")
	}
	return advice
}

// checkOf returns a function that holds an input to some rules, or nil if there are none.
func checkOf(rules []presence) func(json.RawMessage) (json.RawMessage, error) {
	if len(rules) == 0 {
		return nil
	}
	return func(input json.RawMessage) (json.RawMessage, error) {
		var object map[string]json.RawMessage
		if err := json.Unmarshal(input, &object); err != nil {
			return nil, err
		}
		for _, rule := range rules {
			if !rule.allows(object) {
				return nil, schema.Fault{Message: "give " + rule.String()}
			}
		}
		return input, nil
	}
}
