package diff

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// compareRules compares the valueKeywords, for a source that does not list its values.
func (c *comparison) compareRules(path, kind string, source, target allOf) {
	if _, ok := target.listed(); ok {
		c.note(Breaking, path, c.words("is now limited to a list of values", "is no longer limited to a list of values"))
	}
	switch kind {
	case "integer", "number":
		c.compareLimits(path, kind == "integer", +1, "minimum", "exclusiveMinimum", source, target)
		c.compareLimits(path, kind == "integer", -1, "maximum", "exclusiveMaximum", source, target)
		c.compareKeyword(path, "multipleOf", Breaking, source, target, func(from, to json.RawMessage) bool {
			if from == nil && kind == "integer" {
				from = json.RawMessage("1")
			}
			step, divisor := number(from), number(to)
			return step != nil && divisor != nil && divisor.Sign() > 0 && step.Quo(step, divisor).IsInt()
		})
	case "string":
		earlier := len(c.findings)
		c.compareSizes(path, "minLength", "maxLength", source, target)
		if source.keyword("pattern") != nil && source.keyword("minLength") == nil && source.keyword("maxLength") == nil {
			for i := range c.findings[earlier:] {
				c.findings[earlier+i].Verdict = Undecided // the pattern may have limited the length already
			}
		}
		for _, name := range []string{"pattern", "format", "contentEncoding", "contentMediaType"} {
			c.compareKeyword(path, name, Undecided, source, target, func(from, to json.RawMessage) bool {
				return equalJSON(from, to) || name == "format" && string(to) == `"password"`
			})
		}
	}
}

// compareKeyword notes each use of a keyword in the target that no use in the source implies.
// The verdict is for one that both have, since a rule that only the target has is a break.
func (c *comparison) compareKeyword(path, name string, verdict Verdict, source, target allOf, implies func(from, to json.RawMessage) bool) {
	for _, t := range target {
		to := t.Keyword(name)
		if to == nil || implies(nil, to) || slices.ContainsFunc(source, func(s *shape.Shape) bool { return implies(s.Keyword(name), to) }) {
			continue
		}
		if from := source.keyword(name); from != nil {
			c.changed(verdict, path, name, from, to)
		} else {
			c.changed(Breaking, path, name, nil, to)
		}
	}
}

func (all allOf) keyword(name string) json.RawMessage {
	for _, s := range all {
		if value := s.Keyword(name); value != nil {
			return value
		}
	}
	return nil
}

func (c *comparison) compareFlag(path, name string, source, target allOf) {
	c.compareKeyword(path, name, Breaking, source, target, func(from, to json.RawMessage) bool { return string(from) == "true" || string(to) == "false" })
}

func (c *comparison) compareSizes(path, least, most string, source, target allOf) {
	c.compareKeyword(path, least, Breaking, source, target, func(from, to json.RawMessage) bool {
		return string(to) == "0" || atLeast(number(from), number(to))
	})
	c.compareKeyword(path, most, Breaking, source, target, func(from, to json.RawMessage) bool { return atLeast(number(to), number(from)) })
}

// compareLimits compares one end of two ranges. The sign is +1 for the lower end, and -1 turns the upper end into a lower one.
func (c *comparison) compareLimits(path string, isInteger bool, sign int64, inclusive, exclusive string, source, target allOf) {
	limit := func(value json.RawMessage, isExclusive bool) (at *big.Rat, isOpen bool) {
		if at = number(value); at == nil {
			return nil, false
		}
		at.Mul(at, big.NewRat(sign, 1))
		if isInteger && (isExclusive || !at.IsInt()) { // the next integer is the least
			floor := new(big.Int).Div(at.Num(), at.Denom())
			return at.SetInt(floor.Add(floor, big.NewInt(1))), false
		}
		return at, isExclusive
	}
	for _, name := range []string{inclusive, exclusive} {
		c.compareKeyword(path, name, Breaking, source, target, func(from, to json.RawMessage) bool {
			needed, mustBeOpen := limit(to, name == exclusive)
			return equalJSON(from, to) || slices.ContainsFunc(source, func(s *shape.Shape) bool {
				return slices.ContainsFunc([]string{inclusive, exclusive}, func(own string) bool {
					at, isOpen := limit(s.Keyword(own), own == exclusive)
					return atLeast(at, needed) && (isOpen || !mustBeOpen || at.Cmp(needed) > 0)
				})
			})
		})
	}
}

// number returns nil for anything else.
func number(value json.RawMessage) *big.Rat {
	n, _ := new(big.Rat).SetString(string(value))
	return n
}

func atLeast(a, b *big.Rat) bool { return a != nil && b != nil && a.Cmp(b) >= 0 }

// opaque are the rules that are not reasoned about, each with the keywords that its meaning depends on.
// One is known to hold only where the source has just the same.
var opaque = [][]string{
	{"not"}, {"if", "then", "else"}, {"contains", "minContains", "maxContains"},
	{"dependentRequired"}, {"dependentSchemas"}, {"dependencies"}, {"patternProperties", "properties", "additionalProperties"},
}

// contextual are the rules whose meaning depends on other schemas, so that writing them alike proves nothing.
var contextual = []string{"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"}

func (c *comparison) compareOpaque(path string, source, target allOf) {
	for _, t := range target {
		for _, group := range opaque {
			if t.Keyword(group[0]) != nil && !slices.ContainsFunc(source, func(s *shape.Shape) bool { return alike(s, t, group) }) {
				c.note(Undecided, path, "has changed, and uses "+group[0])
			}
		}
		for _, name := range contextual {
			if t.Keyword(name) != nil {
				c.note(Undecided, path, "has changed, and uses "+name)
			}
		}
		if to := t.Keyword("$ref"); to != nil && t.Ref == nil && !equalJSON(source.keyword("$ref"), to) {
			c.note(Undecided, path, "refers to "+compact(to)+", which is not in the schema")
		}
	}
}

// alike reports whether two shapes mean the same by some keywords.
func alike(a, b *shape.Shape, keywords []string) bool {
	return !slices.ContainsFunc(keywords, func(name string) bool {
		if ours, theirs := a.Subschema(name), b.Subschema(name); ours != nil && theirs != nil {
			return !same(ours, theirs)
		}
		return !equalJSON(a.Keyword(name), b.Keyword(name)) || bytes.Contains(a.Keyword(name), []byte(`"$ref"`))
	})
}
