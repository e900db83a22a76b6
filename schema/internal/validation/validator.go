// Package validation decides what is refused, and why. It is the only user of the validator,
// santhosh-tekuri/jsonschema, which knows every keyword of every draft.
//
// Left to itself the validator needs a tree of the whole input, reports every fault in it,
// and takes exponential time on nested unions. So it is shown one level of the input at a
// time, and hooks take it down to the next. They skip each value that package check finds
// valid, remember what they have validated, and stop when there are faults enough.
package validation

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/gowebmcp/sdk/schema/internal/check"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/internal/unique"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Validator validates input against one schema. It is safe for concurrent use.
type Validator struct {
	root      *shape.Shape
	maxFaults int
	// idle holds compiled validators. Each serves one input at a time, since its hooks have
	// no other way to learn which input they are in.
	idle chan *instance
}

// New returns a Validator that compiles the schema when it is first needed.
func New(root *shape.Shape, maxFaults int) *Validator {
	return &Validator{root: root, maxFaults: maxFaults, idle: make(chan *instance, 2*runtime.GOMAXPROCS(0))}
}

// Prepare compiles the schema now, to learn whether it is valid.
func (j *Validator) Prepare() error {
	v, err := j.take()
	if err == nil {
		j.release(v)
	}
	return err
}

func (j *Validator) take() (*instance, error) {
	select {
	case v := <-j.idle:
		return v, nil
	default:
		return compile(j.root, j.maxFaults)
	}
}

func (j *Validator) release(v *instance) {
	v.trial = trial{}
	select {
	case j.idle <- v:
	default:
	}
}

// Findings says what is wrong with verified JSON, as a value of s, which is one of the
// schema's shapes. It finds more than maxFaults if there are more, but not all.
func (j *Validator) Findings(s *shape.Shape, data []byte, quick *check.Check) []finding.Finding {
	text := scan.Trusted(data)
	run := quick.Start(text)
	if run.Verdict(s, text.Root()) == check.Yes {
		return nil
	}
	v, err := j.take()
	if err != nil {
		return []finding.Finding{{Rule: finding.Worded, Text: err.Error()}}
	}
	defer j.release(v)
	compiled := v.schemas[s]
	if compiled == nil {
		return nil // no input can reach this shape
	}
	v.trial = trial{text: text, quick: run, validated: map[visit][]finding.Finding{}, stepsLeft: maxSteps(text)}
	findings := v.validate(nil, compiled, text.Root())
	if v.pastLimit != "" {
		return []finding.Finding{{Rule: finding.Worded, Text: v.pastLimit}}
	}
	return findings
}

// An instance is the schema as the library has compiled it, with hooks.
type instance struct {
	schemas   map[*shape.Shape]*jsonschema.Schema
	shapes    map[*jsonschema.Schema]*shape.Shape
	maxFaults int
	// dynamic reports a $dynamicRef whose target depends on the way by which it is reached.
	// A verdict then cannot be remembered, and the number of steps is limited instead.
	dynamic bool
	trial
}

// A trial is a validator's work on one input.
type trial struct {
	text  *scan.Text
	quick *check.Run
	// at is the value that the validator is looking at.
	at         int
	validated  map[visit][]finding.Finding
	duplicates *unique.Finder
	failures   int
	stepsLeft  int
	regexBytes int
	// pastLimit, once set, is the whole refusal.
	pastLimit string
}

type visit struct {
	schema *jsonschema.Schema
	at     int
}

func maxSteps(text *scan.Text) int { return 10_000 + len(text.Data) }

// validate returns the faults of the value at an offset, with paths that start there. The
// context is that of the value's container, and nil for the whole input.
func (v *instance) validate(ctx *jsonschema.ValidatorContext, s *jsonschema.Schema, at int) []finding.Finding {
	if v.pastLimit != "" || v.quick.Verdict(v.shapes[s], at) == check.Yes {
		return nil
	}
	if findings, ok := v.validated[visit{s, at}]; ok {
		return findings
	}
	container := v.at
	v.at = at
	findings := v.collect(v.evaluate(ctx, s))
	v.at = container
	if len(findings) > 0 {
		v.failures++
	}
	if !v.dynamic && scan.IsContainer(v.text.Byte(at)) {
		v.validated[visit{s, at}] = findings
	}
	return findings
}

func (v *instance) evaluate(ctx *jsonschema.ValidatorContext, s *jsonschema.Schema) error {
	value := v.tree(v.at, func(at int) any { return at })
	if !v.dynamic || ctx == nil {
		return s.Validate(value)
	}
	v.stepsLeft--
	if v.stepsLeft < 0 {
		v.pastLimit = fmt.Sprintf("checking the input takes more than the limit of %d steps; nest it less deeply", maxSteps(v.text))
	}
	return ctx.Validate(s, value, []string{""})
}

// enough reports whether a container that has these faults need be searched no further.
// Faults inside a union are dropped unseen, so once very many values have failed, one will do.
func (v *instance) enough(findings []finding.Finding) bool {
	return len(findings) > v.maxFaults || len(findings) > 0 && v.failures > 100*v.maxFaults
}

// tree returns a value in the validator's terms, with what inner makes of each of its items
// or members. Mostly that is the offset, an int, which no JSON value here is.
func (v *instance) tree(at int, inner func(at int) any) any {
	switch first := v.text.Byte(at); first {
	case '"':
		content, _ := v.text.String(at)
		return string(content)
	case 't', 'f':
		return first == 't'
	case 'n':
		return nil
	case '[':
		count := 0
		for range v.text.Items(at) {
			count++
		}
		items := make([]any, count)
		for i, item := range v.text.Items(at) {
			items[i] = inner(item)
		}
		return items
	case '{':
		members := map[string]any{}
		for name, value := range v.text.Members(at) {
			members[string(name)] = inner(value)
		}
		return members
	}
	return json.Number(v.text.Value(at))
}

func (v *instance) wholeTree(at int) any { return v.tree(at, v.wholeTree) }
