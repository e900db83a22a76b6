package check

import (
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/internal/unique"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A Verdict is what the check makes of a value.
type Verdict int8

// No means that the value certainly breaks the schema. That lets the check accept oneOf
// and not, but is never a reason to refuse: the validator is asked for that.
const (
	Unsure Verdict = iota
	Yes
	No
)

func verdictOf(holds bool) Verdict {
	if holds {
		return Yes
	}
	return No
}

// A Run checks values within one text.
type Run struct {
	check *Check
	text  scan.Text
	// tryGoTypes also asks whether each value's Go type can read it. A caller that decodes
	// the text next finds that out for nothing.
	tryGoTypes bool
	// shallow takes every array and object inside the value to be valid.
	shallow bool

	remember bool
	known    map[visit]outcome
	steps    int
	finder   *unique.Finder
}

type visit struct {
	rule *rule
	at   int
}

type outcome struct {
	verdict Verdict
	end     int
}

// worthRemembering is the number of steps from which a verdict is kept. Anything cheaper is
// worked out again, which keeps the memory small and the time linear.
const worthRemembering = 32

// IsValid reports whether text is certainly valid, provided that it is well-formed JSON with
// no duplicate keys, and that its Go type can read it. Decoding it settles both.
func (c *Check) IsValid(text scan.Text) bool {
	r := Run{check: c, text: text, remember: c.revisits}
	verdict, _ := r.value(c.root, text.Root())
	return verdict == Yes
}

// Breaks reports whether the members of an object certainly break one of the shapes, whatever
// the arrays and objects among them may hold.
func (c *Check) Breaks(shapes []*shape.Shape, object []byte) bool {
	r := Run{check: c, text: scan.Text{Data: object}, shallow: true}
	for _, s := range shapes {
		if r.Verdict(s, 0) == No {
			return true
		}
	}
	return false
}

// Start begins a run over verified JSON. Its verdicts take Go types into account, and asking
// about a container and then about its contents does not read them twice.
func (c *Check) Start(text *scan.Text) *Run {
	return &Run{check: c, text: *text, tryGoTypes: true, remember: true}
}

// Verdict checks the value at an offset against one of the compiled shapes.
func (r *Run) Verdict(s *shape.Shape, at int) Verdict {
	compiled := r.check.rules[s]
	if compiled == nil {
		return Unsure
	}
	verdict, _ := r.value(compiled, at)
	return verdict
}

// value returns a verdict, and if that is Yes, the end of the value.
func (r *Run) value(rule *rule, at int) (Verdict, int) {
	first := r.text.Byte(at)
	r.steps++
	switch {
	case rule == nil:
		return Yes, r.text.End(at)
	case rule.unknown:
		return Unsure, 0
	case rule.types&typesByFirstByte[first] == 0:
		return No, 0
	case r.shallow && at > 0 && scan.IsContainer(first):
		return Yes, r.text.End(at)
	case !r.remember || !scan.IsContainer(first):
		return r.apply(rule, at)
	}
	if known, ok := r.known[visit{rule, at}]; ok {
		return known.verdict, known.end
	}
	before := r.steps
	verdict, end := r.apply(rule, at)
	if r.steps-before >= worthRemembering {
		if r.known == nil {
			r.known = map[visit]outcome{}
		}
		r.known[visit{rule, at}], r.steps = outcome{verdict, end}, before
	}
	return verdict, end
}

func (r *Run) apply(rule *rule, at int) (verdict Verdict, end int) {
	switch first := r.text.Byte(at); {
	case first == '"':
		verdict, end = r.string(rule, at)
	case first == '{':
		verdict, end = r.object(rule, at)
	case first == '[':
		verdict, end = r.array(rule, at)
	case scan.IsNumber(first):
		verdict, end = r.number(rule, at)
	default:
		verdict, end = rule.allowsLiteral(first), r.text.End(at)
	}
	if verdict == Yes && rule.combined != nil {
		verdict = r.combination(rule.combined, at)
	}
	if verdict == Yes && rule.holder != nil && !r.holds(rule, at, end) {
		verdict = Unsure
	}
	return verdict, end
}

// holds reports whether the value's Go type takes it as it is.
func (r *Run) holds(rule *rule, at, end int) bool {
	r.steps += (end - at) / 16
	return !r.tryGoTypes || rule.holder.Try(r.text.Data[at:end]) == nil
}

func (r *Run) combination(c *combination, at int) Verdict {
	for _, each := range c.all {
		if verdict, _ := r.value(each, at); verdict != Yes {
			return verdict
		}
	}
	if verdict := r.union(c.any, at, false); verdict != Yes {
		return verdict
	}
	if verdict := r.union(c.one, at, true); verdict != Yes {
		return verdict
	}
	if c.not != nil {
		switch verdict, _ := r.value(c.not, at); verdict {
		case Yes:
			return No
		case Unsure:
			return Unsure
		}
	}
	if c.when == nil {
		return Yes
	}
	verdict, _ := r.value(c.when, at)
	switch verdict {
	case Yes:
		verdict, _ = r.value(c.then, at)
	case No:
		verdict, _ = r.value(c.orElse, at)
	}
	return verdict
}

// union checks anyOf, or if only one branch may match, oneOf.
func (r *Run) union(branches []*rule, at int, onlyOne bool) Verdict {
	matches, doubts := 0, 0
	for _, branch := range branches {
		switch verdict, _ := r.value(branch, at); {
		case verdict == Yes && !onlyOne:
			return Yes
		case verdict == Yes:
			matches++
		case verdict == Unsure:
			doubts++
		}
	}
	if doubts > 0 && matches < 2 {
		return Unsure
	}
	return verdictOf(matches == 1 || branches == nil)
}
