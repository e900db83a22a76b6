package validation

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/gowebmcp/sdk/schema/internal/finding"
)

// A collector turns the validator's tree of errors into a list of findings.
type collector struct {
	// locate returns the place and the JSON of the value that an error is about.
	locate func(*jsonschema.ValidationError) (finding.Path, []byte)
}

// collect returns the findings in err, which is about the value that the validator is looking at.
func (v *instance) collect(err error) []finding.Finding {
	if err == nil {
		return nil
	}
	value := v.text.Value(v.at)
	findings := collector{func(*jsonschema.ValidationError) (finding.Path, []byte) { return nil, value }}.collect(err)

	// That the Go type cannot hold a value is no news if the value also breaks a rule.
	aboutGoType := func(f finding.Finding) bool {
		return len(f.Path) == 0 && (f.Rule == finding.Unreadable || f.Rule == finding.Rounded)
	}
	if slices.ContainsFunc(findings, func(f finding.Finding) bool { return !aboutGoType(f) }) {
		findings = slices.DeleteFunc(findings, aboutGoType)
	}
	// Schemas that are joined by allOf may each find the same fault, which would double the list at each level.
	finding.Sort(findings)
	findings = slices.CompactFunc(findings, finding.Finding.SameAs)
	return findings[:min(len(findings), 2*v.maxFaults+1)]
}

func locateInTree(tree any, location []string) (path finding.Path, value []byte) {
	for _, name := range location {
		switch container := tree.(type) {
		case []any:
			index, _ := strconv.Atoi(name) // the validator has written it
			path, tree = append(path, finding.Item(index)), container[index]
		case map[string]any:
			path, tree = append(path, finding.Member(name)), container[name]
		}
	}
	value, _ = json.Marshal(tree) // it was parsed from JSON
	return path, value
}

func (c collector) collect(err error) []finding.Finding {
	invalid, _ := errors.AsType[*jsonschema.ValidationError](err)
	return c.append(nil, invalid)
}

func (c collector) append(findings []finding.Finding, e *jsonschema.ValidationError) []finding.Finding {
	causes := e.Causes
	switch k := e.ErrorKind.(type) {
	case *hookError:
		return append(findings, k.findings...)
	case *kind.Required:
		return c.appendMissing(findings, e, k.Missing, "")
	case *kind.DependentRequired:
		return c.appendMissing(findings, e, k.Missing, k.Prop)
	case *kind.Dependency:
		return c.appendMissing(findings, e, k.Missing, k.Prop)
	case *kind.AnyOf, *kind.OneOf:
		// A nullable value that is not null is simply held to its other branch.
		causes = slices.DeleteFunc(slices.Clone(causes), wantsNull)
		if len(causes) != 1 {
			causes = nil
		}
	case *kind.Contains, *kind.MinContains:
		causes = nil
	}
	if len(causes) == 0 {
		return append(findings, c.convert(e))
	}
	for _, cause := range causes {
		findings = c.append(findings, cause)
	}
	return findings
}

func wantsNull(e *jsonschema.ValidationError) bool {
	k, ok := e.ErrorKind.(*kind.Type)
	return ok && slices.Equal(k.Want, []string{"null"})
}

func (c collector) appendMissing(findings []finding.Finding, e *jsonschema.ValidationError, names []string, requiredBy string) []finding.Finding {
	path, _ := c.locate(e)
	for _, name := range names {
		findings = append(findings, finding.Finding{Path: append(slices.Clip(path), finding.Member(name)), Rule: finding.Missing, Text: requiredBy})
	}
	return findings
}

// convert makes one finding of one error.
func (c collector) convert(e *jsonschema.ValidationError) finding.Finding {
	var f finding.Finding
	f.Path, f.Value = c.locate(e)
	if e.ErrorKind == nil { // the validator leaves out the particulars where only the verdict matters
		return f
	}
	f.Rule = cmp.Or(strings.Join(e.ErrorKind.KeywordPath(), "."), "not")
	switch k := e.ErrorKind.(type) {
	case *kind.FalseSchema:
		f.Rule = finding.Never
	case *kind.Type:
		f.Names = k.Want
	case *kind.Required:
		f.Names = k.Missing
	case *kind.Enum:
		f.Members = k.Want
	case *kind.Const:
		f.Members = []any{k.Want}
	case *kind.Format:
		f.Text = k.Want
	case *kind.Pattern:
		f.Text = k.Want
	case *kind.Minimum:
		f.Bound = k.Want
	case *kind.Maximum:
		f.Bound = k.Want
	case *kind.ExclusiveMinimum:
		f.Bound = k.Want
	case *kind.ExclusiveMaximum:
		f.Bound = k.Want
	case *kind.MultipleOf:
		f.Bound = k.Want
	case *kind.MinLength:
		f.Got, f.Want = k.Got, k.Want
	case *kind.MaxLength:
		f.Got, f.Want = k.Got, k.Want
	case *kind.MinItems:
		f.Got, f.Want = k.Got, k.Want
	case *kind.MaxItems:
		f.Got, f.Want = k.Got, k.Want
	case *kind.MinProperties:
		f.Got, f.Want = k.Got, k.Want
	case *kind.MaxProperties:
		f.Got, f.Want = k.Got, k.Want
	case *kind.UniqueItems:
		f.Got, f.Want = k.Duplicates[0], k.Duplicates[1]
	case *kind.AnyOf, *kind.OneOf:
		for _, branch := range e.Causes {
			cause := c.firstFault(branch)
			cause.Path = cause.Path[len(f.Path):]
			f.Causes = append(f.Causes, cause)
		}
	}
	return f
}

// firstFault says in one finding why a value does not match a branch of a union. Where that
// is an inner union, it follows the branch that the value went furthest in, since telling
// of all of them would double the message at each level.
func (c collector) firstFault(e *jsonschema.ValidationError) finding.Finding {
	for len(e.Causes) > 0 {
		e = e.Causes[0]
	}
	hooked, ok := e.ErrorKind.(*hookError)
	if !ok {
		return c.convert(e)
	}
	first := hooked.findings[0]
	if first.Rule == finding.Rounded || !slices.ContainsFunc(first.Causes, finding.Finding.IsParticular) {
		return first
	}
	furthest := slices.MaxFunc(first.Causes, func(a, b finding.Finding) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	furthest.Path = slices.Concat(first.Path, furthest.Path)
	return furthest
}
