package diff

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A comparison looks for values that fit one schema, "from", and that another, "to", refuses.
type comparison struct {
	// fromOld reports which of the two is the older, for the wording.
	fromOld  bool
	isResult bool
	// seen has the pairs that have been compared or are being, so that recursive schemas end.
	seen     map[string]bool
	findings []Change
}

func (c *comparison) note(verdict Verdict, path, message string) {
	c.findings = append(c.findings, Change{Verdict: verdict, Path: path, Message: message})
}

// lost notes values that only "from" has.
func (c *comparison) lost(path, what string) {
	c.note(Breaking, path, c.words("can no longer be ", "can now be ")+what)
}

func (c *comparison) words(ifFromIsOld, ifFromIsNew string) string {
	if c.fromOld {
		return ifFromIsOld
	}
	return ifFromIsNew
}

func (c *comparison) changed(verdict Verdict, path, keyword string, from, to json.RawMessage) {
	c.note(verdict, path, c.words(transition(keyword, from, to), transition(keyword, to, from)))
}

func (c *comparison) compare(path string, from, to allOf) {
	from, to = from.each(referent), to.each(referent)
	pair := fmt.Sprint(from.pointers(), to.pointers())
	if c.seen[pair] || len(to) == 0 || slices.EqualFunc(from, to, same) {
		return
	}
	c.seen[pair] = true
	sources, fewSources := from.cases()
	targets, fewTargets := to.cases()
	if !fewSources || !fewTargets {
		c.note(Undecided, path, "has too many alternatives to compare")
		return
	}
	if overlaps(targets) {
		c.note(Undecided, path, "has changed, and a value may fit more than one branch of its oneOf")
	}
	for _, source := range sources {
		if values, ok := source.listed(); ok {
			c.compareValues(path, values, source, targets)
			continue
		}
		for _, kind := range kinds {
			if source.allows(kind) {
				c.compareKind(path, kind, source, targets)
			}
		}
	}
}

// referent looks through a shape that only refers to another, so that a change there is met once.
func referent(s *shape.Shape) *shape.Shape {
	for _, name := range s.Keywords() {
		if name != "$ref" && name != "description" {
			return s
		}
	}
	return cmp.Or(s.Ref, s)
}

func (all allOf) pointers() (pointers []string) {
	for _, s := range all {
		pointers = append(pointers, fmt.Sprintf("%p", s))
	}
	return pointers
}

// same reports whether two shapes, and all that they refer to, are written alike.
func same(a, b *shape.Shape) bool {
	return slices.EqualFunc(slices.Collect(a.All()), slices.Collect(b.All()), func(a, b *shape.Shape) bool {
		isDynamic := a.Keyword("$dynamicRef") != nil || a.Keyword("$recursiveRef") != nil // All does not follow these
		return !isDynamic && a.Never == b.Never && !slices.ContainsFunc(slices.Concat(a.Keywords(), b.Keywords()), func(name string) bool { return !equalJSON(a.Keyword(name), b.Keyword(name)) })
	})
}

// overlaps reports whether some oneOf may refuse a value for fitting two of its branches.
func overlaps(cases []allOf) bool {
	checked := map[*shape.Shape]bool{}
	for _, s := range slices.Concat(cases...) {
		if checked[s] || s.Tag != "" {
			continue
		}
		checked[s] = true
		var earlier []allOf
		for _, branch := range s.OneOf {
			own, ok := allOf{branch}.cases()
			for _, each := range own {
				ok = ok && !slices.ContainsFunc(earlier, func(other allOf) bool { return !apart(each, other) })
			}
			if !ok {
				return true
			}
			earlier = append(earlier, own...)
		}
	}
	return false
}

// compareValues tries each of the few values that a source has.
func (c *comparison) compareValues(path string, values []json.RawMessage, source allOf, targets []allOf) {
	var checkers []func(json.RawMessage) bool
	for _, each := range append([]allOf{source}, targets...) {
		checker := each.checker()
		if checker == nil {
			c.note(Undecided, path, "has rules that cannot be read")
			return
		}
		checkers = append(checkers, checker)
	}
	for _, value := range values {
		if !checkers[0](value) {
			continue
		}
		var takers []allOf
		for i, target := range targets {
			if checkers[i+1](value) {
				takers = append(takers, target)
			}
		}
		c.findTarget(path, compact(value), takers, func(c *comparison, target allOf) {
			c.compareStructure(path, map[byte]string{'{': "object", '[': "array"}[value[0]], source, target)
		})
	}
}

// compareKind compares the source's values of one kind.
func (c *comparison) compareKind(path, kind string, source allOf, targets []allOf) {
	what := map[string]string{"integer": "an integer", "number": "a fraction", "string": "a string", "array": "a list", "object": "an object"}[kind]
	switch kind {
	case "null":
		c.compareValues(path, []json.RawMessage{[]byte("null")}, source, targets)
		return
	case "boolean":
		c.compareValues(path, []json.RawMessage{[]byte("true"), []byte("false")}, source, targets)
		return
	}
	takers := slices.DeleteFunc(slices.Clone(targets), func(target allOf) bool { return !target.allows(kind) })
	if kind == "object" && len(takers) > 1 {
		takers = slices.DeleteFunc(takers, func(target allOf) bool { return taggedApart(source, target) })
	}
	for _, union := range source {
		for _, member := range union.Members {
			if slices.Contains(source, member.Shape) {
				what = fmt.Sprintf("an object whose %s is %q", union.Tag, member.Name)
			}
		}
	}
	c.findTarget(path, what, takers, func(c *comparison, target allOf) {
		c.compareRules(path, kind, source, target)
		c.compareStructure(path, kind, source, target)
	})
}

// findTarget looks for one target that takes all of some values.
func (c *comparison) findTarget(path, what string, targets []allOf, compare func(*comparison, allOf)) {
	switch len(targets) {
	case 0:
		c.lost(path, what)
		return
	case 1:
		compare(c, targets[0])
		return
	}
	for _, target := range targets {
		trial := comparison{fromOld: c.fromOld, isResult: c.isResult, seen: maps.Clone(c.seen)}
		compare(&trial, target)
		if !slices.ContainsFunc(trial.findings, func(found Change) bool { return found.Verdict != Compatible }) {
			c.seen, c.findings = trial.seen, append(c.findings, trial.findings...)
			return
		}
	}
	c.note(Undecided, path, "has changed, and no one alternative matches where it is "+what)
}

// compareStructure compares what a value holds, and the rules that are made of other schemas.
func (c *comparison) compareStructure(path, kind string, source, target allOf) {
	c.compareOpaque(path, source, target)
	switch kind {
	case "object":
		c.compareSizes(path, "minProperties", "maxProperties", source, target)
		c.compareObjects(path, source, target)
	case "array":
		c.compareSizes(path, "minItems", "maxItems", source, target)
		c.compareFlag(path, "uniqueItems", source, target)
		fixed := 0
		for _, s := range slices.Concat(source, target) {
			fixed = max(fixed, len(s.Tuple))
		}
		for i := range fixed {
			c.compare(fmt.Sprintf("%s[%d]", path, i), source.item(i), target.item(i))
		}
		c.compare(path+"[]", source.item(fixed), target.item(fixed))
	}
}
