package validation

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/unique"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A hook runs after the validator's own rules for a value, and returns further faults.
type hook func(ctx *jsonschema.ValidatorContext, value any) []finding.Finding

func (h hook) Validate(ctx *jsonschema.ValidatorContext, value any) {
	if findings := h(ctx, value); len(findings) > 0 {
		ctx.AddError(&hookError{findings: findings})
	}
}

// A hookError carries a hook's findings out through the validator's tree of errors.
type hookError struct {
	kind.Group
	findings []finding.Finding
}

// installHooks takes from a schema each keyword that looks inside an array or an object.
func (v *instance) installHooks(s *jsonschema.Schema) {
	stock, source := *s, cmp.Or(v.shapes[s], &shape.Shape{})
	add := func(h hook) { s.Extensions = append(s.Extensions, h) }
	if s.Format != nil {
		s.Format = v.tighten(s.Format)
	}
	if s.Const != nil && isContainer(*s.Const) || s.Enum != nil && slices.ContainsFunc(s.Enum.Values, isContainer) {
		add(v.wholeValueHook(&stock))
		s.Const, s.Enum = nil, nil
	}
	if s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil || s.PropertyNames != nil {
		add(v.membersHook(&stock, source))
		s.Properties, s.PatternProperties, s.AdditionalProperties, s.PropertyNames = nil, nil, nil, nil
	}
	if source.Tag != "" && source.AnyOf != nil && source.GoType != nil {
		add(v.unionHook(stock.AnyOf, source))
		s.AnyOf = nil
	}
	if s.UniqueItems {
		add(v.uniqueItemsHook(unique.GoItems(source)))
		s.UniqueItems = false
	}
	if s.Items != nil || s.PrefixItems != nil || s.Items2020 != nil {
		add(v.itemsHook(&stock))
		s.Items, s.AdditionalItems, s.PrefixItems, s.Items2020 = nil, nil, nil, nil
	}
	s.Contains, s.UnevaluatedItems, s.UnevaluatedProperties = v.standIn(s.Contains), v.standIn(s.UnevaluatedItems), v.standIn(s.UnevaluatedProperties)
	if holder := codec.HolderOf(source); holder != nil {
		add(v.goTypeHook(s, source, holder))
	}
}

func isContainer(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}

// blankSchema has no rules. It is compiled, since the validator reads its unexported fields.
var blankSchema = sync.OnceValue(func() *jsonschema.Schema {
	compiler, _, _ := newCompiler([]byte(`{"title":""}`)) // that is valid
	return compiler.MustCompile(documentURL)
})

// standIn is for the keywords whose loops stay with the validator. It is handed the offset
// of an item or a member, and validates the value there.
func (v *instance) standIn(s *jsonschema.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	standIn := *blankSchema()
	standIn.Extensions = []jsonschema.SchemaExt{hook(func(ctx *jsonschema.ValidatorContext, offset any) []finding.Finding {
		location := ctx.ValueLocation()
		step := finding.Member(location[len(location)-1])
		if v.text.Byte(v.at) == '[' {
			index, _ := strconv.Atoi(step.Name) // the validator has written it
			step = finding.Item(index)
		}
		return appendUnder(nil, step, v.validate(ctx, s, offset.(int)))
	})}
	return &standIn
}

func appendUnder(findings []finding.Finding, step finding.Step, inner []finding.Finding) []finding.Finding {
	for _, f := range inner {
		findings = append(findings, f.Under(step))
	}
	return findings
}

// wholeValueHook is for an enum or a const that holds an array or an object.
func (v *instance) wholeValueHook(stock *jsonschema.Schema) hook {
	choices := *blankSchema()
	choices.Const, choices.Enum = stock.Const, stock.Enum
	return func(*jsonschema.ValidatorContext, any) []finding.Finding {
		return v.collect(choices.Validate(v.wholeTree(v.at)))
	}
}

// A member is one of an object's, by the offsets of its key and its value.
type member struct {
	step       finding.Step
	key, value int
}

// sortedMembers lists the members in the order that their faults are reported in, so that
// the faults that are found first are the ones that come first.
func (v *instance) sortedMembers(count int) []member {
	members := make([]member, 0, count)
	for at, more := v.text.First(v.at); more; {
		name, value := v.text.Member(at)
		members = append(members, member{finding.Member(string(name)), at, value})
		at, more = v.text.Next(v.text.End(value))
	}
	slices.SortFunc(members, func(a, b member) int { return a.step.Compare(b.step) })
	return members
}

func (v *instance) membersHook(stock *jsonschema.Schema, source *shape.Shape) hook {
	var keys *codec.Holder
	if source.Keys != nil {
		keys = codec.HolderOf(source.Keys)
	}
	return func(ctx *jsonschema.ValidatorContext, value any) (findings []finding.Finding) {
		object, isObject := value.(map[string]any)
		if !isObject {
			return nil
		}
		for _, m := range v.sortedMembers(len(object)) {
			if v.enough(findings) {
				break
			}
			findings = appendUnder(findings, m.step, v.validateKey(ctx, stock.PropertyNames, m.key))
			findings = appendUnder(findings, m.step, v.validateMember(ctx, stock, source, m))
		}
		if len(findings) == 0 && keys != nil && keys.ReadsItself {
			if name, found := v.finder().Key(v.at, keys); found {
				return []finding.Finding{{Path: finding.Path{finding.Member(string(name))}, Rule: finding.SameKey}}
			}
		}
		return findings
	}
}

func (v *instance) validateKey(ctx *jsonschema.ValidatorContext, s *jsonschema.Schema, key int) []finding.Finding {
	if s == nil {
		return nil
	}
	findings := v.validate(ctx, s, key)
	if len(findings) == 0 {
		return nil
	}
	findings[0].OfKey = true
	return findings[:1]
}

func (v *instance) validateMember(ctx *jsonschema.ValidatorContext, stock *jsonschema.Schema, source *shape.Shape, m member) (findings []finding.Finding) {
	property, described := stock.Properties[m.step.Name]
	if described {
		findings = v.validate(ctx, property, m.value)
		if len(findings) > 0 && string(v.text.Value(m.value)) == `""` && !source.Requires(m.step.Name) {
			findings[0].MayBeAbsent = true
		}
	}
	for pattern, s := range stock.PatternProperties {
		if pattern.MatchString(m.step.Name) {
			findings, described = append(slices.Clip(findings), v.validate(ctx, s, m.value)...), true
		}
	}
	if !described {
		switch others := stock.AdditionalProperties.(type) {
		case nil:
			return nil
		case *jsonschema.Schema:
			findings = v.validate(ctx, others, m.value)
		case bool:
			if !others {
				findings = []finding.Finding{{Rule: finding.Unknown, Shape: source}}
			}
		}
	}
	ctx.EvaluatedProp(m.step.Name)
	return findings
}

func (v *instance) itemsHook(stock *jsonschema.Schema) hook {
	tuple, rest := stock.PrefixItems, any(stock.Items2020)
	switch items := stock.Items.(type) { // as drafts before 2020-12 have it
	case *jsonschema.Schema:
		rest = items
	case []*jsonschema.Schema:
		tuple, rest = items, stock.AdditionalItems
	}
	return func(ctx *jsonschema.ValidatorContext, value any) (findings []finding.Finding) {
		items, _ := value.([]any)
		for i := 0; i < len(items) && !v.enough(findings); i++ {
			s, _ := rest.(*jsonschema.Schema)
			if i < len(tuple) {
				s = tuple[i]
			}
			switch {
			case s != nil:
				findings = appendUnder(findings, finding.Item(i), v.validate(ctx, s, items[i].(int)))
			case rest == false:
				findings = append(findings, finding.Finding{Path: finding.Path{finding.Item(i)}, Rule: finding.Never})
			}
		}
		return findings
	}
}

// unionHook holds a value to the one branch that its tag names, so that its faults are that
// branch's, each at its own path.
func (v *instance) unionHook(branches []*jsonschema.Schema, source *shape.Shape) hook {
	tag := source.Tag
	var names []any
	for _, member := range source.Members {
		names = append(names, member.Name)
	}
	return func(ctx *jsonschema.ValidatorContext, value any) []finding.Finding {
		members, isObject := value.(map[string]any)
		at, hasTag := members[tag].(int)
		switch path := (finding.Path{finding.Member(tag)}); {
		case !isObject:
			return []finding.Finding{{Rule: "type", Names: []string{"object"}, Value: v.text.Value(v.at)}}
		case !hasTag:
			return []finding.Finding{{Path: path, Rule: finding.Missing, Members: names}}
		default:
			if i := slices.Index(names, v.tree(at, func(int) any { return nil })); i >= 0 {
				return v.validate(ctx, branches[slices.Index(source.AnyOf, source.Members[i].Shape)], v.at)
			}
			return []finding.Finding{{Path: path, Rule: "enum", Members: names, Value: v.text.Value(at)}}
		}
	}
}

func (v *instance) finder() *unique.Finder {
	if v.duplicates == nil {
		v.duplicates = unique.NewFinder(v.text)
	}
	return v.duplicates
}

func (v *instance) uniqueItemsHook(goItems *shape.Shape) hook {
	return func(_ *jsonschema.ValidatorContext, value any) []finding.Finding {
		if _, isArray := value.([]any); !isArray {
			return nil
		}
		first, second, found := v.finder().Items(v.at, goItems)
		if !found {
			return nil
		}
		return []finding.Finding{{Rule: "uniqueItems", Got: first, Want: second}}
	}
}

// goTypeHook finds what the schema accepts, but the Go type would refuse or change.
func (v *instance) goTypeHook(s *jsonschema.Schema, source *shape.Shape, holder *codec.Holder) hook {
	return func(_ *jsonschema.ValidatorContext, value any) []finding.Finding {
		fault := finding.Finding{Value: v.text.Value(v.at), Shape: source}
		fault.Err = holder.Try(fault.Value)
		if fault.Err != nil {
			fault.Rule = finding.Unreadable
			return []finding.Finding{fault}
		}
		number, isNumber := value.(json.Number)
		rounded := holder.Round([]byte(number))
		if !isNumber || rounded == nil {
			return nil
		}
		fault.Rule, fault.Text, fault.Causes = finding.Rounded, string(rounded), v.collect(s.Validate(json.Number(rounded)))
		if len(fault.Causes) == 0 {
			return nil
		}
		return []finding.Finding{fault}
	}
}
