package check

import (
	"slices"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/schema/internal/decimal"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

// A typeSet holds JSON Schema types. A number's first byte allows both of the numeric ones.
type typeSet uint8

const (
	nullType typeSet = 1 << iota
	booleanType
	integerType
	numberType
	stringType
	arrayType
	objectType
	allTypes = 1<<iota - 1
)

var typesByName = map[string]typeSet{
	"null": nullType, "boolean": booleanType, "integer": integerType, "number": numberType,
	"string": stringType, "array": arrayType, "object": objectType,
}

var typesByFirstByte = func() (types [256]typeSet) {
	for _, first := range []byte(`"[{tfn`) {
		types[first] = typesByName[scan.TypeName(first)]
	}
	for _, first := range []byte("-0123456789") {
		types[first] = integerType | numberType
	}
	return types
}()

func typesNamed(names []string) (types typeSet) {
	for _, name := range names {
		types |= typesByName[name]
	}
	return types
}

// choices are the members of an enum. Arrays and objects among them are left to the validator.
type choices struct {
	strings    map[string]bool
	numbers    []decimal.Number
	firstBytes []byte // of the other members
}

func readChoices(list []byte) choices {
	c, text := choices{strings: map[string]bool{}}, scan.Trusted(list)
	for _, at := range text.Items(0) {
		switch member := text.Value(at); {
		case member[0] == '"':
			c.strings[string(scan.Unquote(member))] = true
		case scan.IsNumber(member[0]):
			c.numbers = append(c.numbers, decimal.Parse(member))
		default:
			c.firstBytes = append(c.firstBytes, member[0])
		}
	}
	return c
}

// allowsLiteral checks true, false or null, which its first byte tells apart.
func (rule *rule) allowsLiteral(first byte) Verdict {
	for i := range rule.choices {
		if !slices.Contains(rule.choices[i].firstBytes, first) {
			return No
		}
	}
	return Yes
}

// allowsContainer checks an array or an object against the rule's enum and const.
func (rule *rule) allowsContainer(first byte) Verdict {
	if rule.choices == nil {
		return Yes
	}
	if rule.allowsLiteral(first) == No {
		return No
	}
	return Unsure
}

func (r *Run) string(rule *rule, at int) (Verdict, int) {
	if rule.length == anyCount && rule.choices == nil && rule.pattern == nil && rule.format == nil {
		return Yes, r.text.End(at)
	}
	content, end := r.text.String(at)
	r.steps += len(content) / 16
	for i := range rule.choices {
		if !rule.choices[i].strings[string(content)] {
			return No, end
		}
	}
	switch {
	case rule.length != anyCount && !rule.length.has(utf8.RuneCount(content)):
		return No, end
	case rule.pattern != nil && !rule.pattern.Match(content):
		return No, end
	case rule.format != nil && !rule.format(string(content)):
		return Unsure, end // some formats are stricter here than elsewhere, and one is left to the validator
	}
	return Yes, end
}

func (r *Run) number(rule *rule, at int) (Verdict, int) {
	end := r.text.End(at)
	text := r.text.Data[at:end]
	if rule.types&numberType == 0 && !decimal.IsPlain(text) {
		switch n := decimal.Parse(text); {
		case !n.IsInteger():
			return No, end
		case n.HasPlainForm() && rule.types&^nullType == integerType:
			return Unsure, end // valid, but a repair must write 5.0 as 5
		}
	}
	if rule.bounds == nil && rule.choices == nil && rule.multipleOf == nil {
		return Yes, end
	}
	if !rule.allowsNumber(text) {
		return No, end
	}
	if rule.holder != nil {
		if rounded := rule.holder.Round(text); rounded != nil && !rule.allowsNumber(rounded) {
			return Unsure, end
		}
	}
	return Yes, end
}

func (rule *rule) allowsNumber(text []byte) bool {
	n := decimal.Parse(text)
	for i := range rule.bounds {
		b := &rule.bounds[i]
		if side := n.Compare(&b.limit); side != b.side && (side != 0 || !b.inclusive) {
			return false
		}
	}
	for i := range rule.choices {
		if !slices.ContainsFunc(rule.choices[i].numbers, func(member decimal.Number) bool { return n.Compare(&member) == 0 }) {
			return false
		}
	}
	return rule.multipleOf == nil || n.IsMultipleOf(rule.multipleOf)
}
