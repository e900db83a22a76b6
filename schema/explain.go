package schema

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// A finding is a fault before it is put into words, which only the few that are
// reported need.
type finding struct {
	location []string
	// describe gets the value as it may be shown, which for a secret is "the value".
	describe func(shown string, value any) string
}

const hiddenValue = "the value"

// explain is the pass after validation: it turns the validator's error, which
// may be nil, and whatever the codec would refuse into faults a model can act on.
func (c *compiled) explain(tree any, err error) *Error {
	var findings []finding
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		findings = c.collect(invalid, nil)
	}
	for _, f := range c.codecFindings(tree) {
		if !slices.ContainsFunc(findings, func(known finding) bool { return slices.Equal(known.location, f.location) }) {
			findings = append(findings, f)
		}
	}
	if len(findings) == 0 {
		return refuse("the input has the right shape, but a value in it cannot be read")
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return slices.CompareFunc(a.location, b.location, compareSteps) })

	var faults []Fault
	for _, f := range findings[:min(len(findings), c.opts.MaxFaults+1)] {
		path, value, secret := c.locate(tree, f.location)
		shown := hiddenValue
		if !secret {
			shown = show(value)
		}
		faults = append(faults, Fault{Path: path, Message: f.describe(shown, value)})
	}
	return newError(slices.Compact(faults), c.opts.MaxFaults)
}

// compareSteps orders indexes by value, and names alphabetically after them.
func compareSteps(a, b string) int {
	weight := func(s string) int {
		if s != "" && strings.Trim(s, "0123456789") == "" {
			return len(s)
		}
		return 1 << 30
	}
	return cmp.Or(cmp.Compare(weight(a), weight(b)), strings.Compare(a, b))
}

// locate finds a value and its path. The path stops at a secret field, whose
// keys are secret too.
func (c *compiled) locate(tree any, location []string) (path string, value any, secret bool) {
	value = tree
	for _, name := range location {
		items, isArray := value.([]any)
		members, _ := value.(map[string]any)
		i, _ := strconv.Atoi(name)
		if value = members[name]; isArray && i < len(items) {
			value = items[i]
		}
		switch {
		case secret:
		case isArray:
			path = indexPath(path, i)
		default:
			path, secret = keyPath(path, name), slices.Contains(c.secrets, name)
		}
	}
	return path, value, secret
}

func (c *compiled) collect(e *jsonschema.ValidationError, findings []finding) []finding {
	at := func(name string, describe func(string, any) string) {
		findings = append(findings, finding{append(slices.Clip(e.InstanceLocation), name), describe})
	}
	causes := e.Causes
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		for _, name := range k.Missing {
			at(name, func(string, any) string { return "is required" })
		}
		return findings
	case *kind.DependentRequired:
		for _, name := range k.Missing {
			at(name, func(string, any) string { return "is required when " + k.Prop + " is given" })
		}
		return findings
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			at(name, func(string, any) string { return c.describeUnknown(name, e.SchemaURL) })
		}
		return findings
	case *kind.PropertyNames:
		at(k.Property, func(string, any) string { return c.describe(e.Causes[0], "the key", k.Property) })
		return findings
	case *kind.AnyOf, *kind.OneOf:
		causes = slices.DeleteFunc(slices.Clone(causes), wantsNull)
		if len(causes) != 1 {
			causes = nil
		}
	case *kind.Contains, *kind.MinContains:
		causes = nil
	}
	if len(causes) == 0 {
		return append(findings, finding{e.InstanceLocation, func(shown string, value any) string { return c.describe(e, shown, value) }})
	}
	for _, cause := range causes {
		findings = c.collect(cause, findings)
	}
	return findings
}

func wantsNull(e *jsonschema.ValidationError) bool {
	k, ok := e.ErrorKind.(*kind.Type)
	return ok && slices.Equal(k.Want, []string{"null"})
}

// withoutSecrets removes secret values from messages that a Validate method wrote. It reads
// each message once, so a mask is never searched for the next secret.
func (c *compiled) withoutSecrets(faults []Fault, tree any) []Fault {
	var secrets []string
	var visit func(v any, secret bool)
	visit = func(v any, secret bool) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				visit(item, secret)
			}
		case map[string]any:
			for name, member := range v {
				visit(member, secret || slices.Contains(c.secrets, name))
			}
		default:
			if text := scalarText(v); secret && text != "" {
				secrets = append(secrets, text)
			}
		}
	}
	visit(tree, false)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, "***")
	}
	masker := strings.NewReplacer(pairs...)
	for i := range faults {
		faults[i].Message = masker.Replace(faults[i].Message)
	}
	return faults
}
