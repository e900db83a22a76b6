package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gowebmcp/sdk/schema/internal/check"
	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/defaults"
	"github.com/gowebmcp/sdk/schema/internal/explain"
	"github.com/gowebmcp/sdk/schema/internal/fields"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/merged"
	"github.com/gowebmcp/sdk/schema/internal/pattern"
	"github.com/gowebmcp/sdk/schema/internal/reflector"
	"github.com/gowebmcp/sdk/schema/internal/repair"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/internal/validation"
	"github.com/gowebmcp/sdk/schema/shape"
)

// schemaLimits bound a schema's own text.
var schemaLimits = scan.Limits{Depth: 1000, NumberLength: 1000}

// maxSchemaFaults is how many of a schema's own faults an error lists.
const maxSchemaFaults = 3

// stages are what one schema is compiled into. The validator and the repairer are made when the
// first input needs them, which spares start-up most of its cost.
type stages struct {
	root    *shape.Shape
	options Options
	secrets []string
	// keepsText reports that the decoded value is the JSON itself, so the order of its keys shows.
	keepsText bool
	// keepBlanks turns off the repair that takes "" for an absent field.
	keepBlanks bool

	quick     *check.Check
	validator *validation.Validator
	top       *merged.Position
	filler    *defaults.Filler // nil if there are no defaults
	repairer  func() *repair.Repairer
}

// A declaration is a type's schema with every rule applied.
type declaration struct {
	fields.Edited
	// source is the schema before the rules for fields.
	source     *reflector.Reflection
	config     *reflector.Config
	edits      []fields.Edit
	keepBlanks bool
}

func declare(t reflect.Type, rules []Rule, input bool) (declaration, error) {
	set, err := collect(rules, input)
	if err != nil {
		return declaration{}, err
	}
	d := declaration{config: &set.Config, edits: set.Edits, keepBlanks: set.KeepBlanks}
	if told := set.Described[t]; told != nil && (t.Kind() == reflect.Interface || t == rawMessageType) {
		d.source = &reflector.Reflection{Handwritten: true} // the type has nothing to add to it
		d.source.Shape, err = pattern.Publish(told)
	} else {
		d.source, err = reflector.Reflect(t, set.Config)
	}
	if err != nil {
		return d, fmt.Errorf("schema: %w", err)
	}
	d.Edited, err = fields.Apply(d.source.Shape, set.Edits, input)
	if err != nil {
		return d, fmt.Errorf("schema: %s%w", prefixOf(t), err)
	}
	if err := d.source.Check(d.Shape); err != nil {
		return d, fmt.Errorf("schema: %w", err)
	}
	d.Secrets = append(d.Secrets, d.source.Secrets...)
	if !input && len(set.Custom.Conversions) > 0 && codec.HoldsAny(t) {
		for from, conversion := range set.Custom.Conversions { // any of them may be behind the interface
			d.Secrets = append(d.Secrets, reflector.SecretsOfConversion(from, conversion.As)...)
		}
	}
	slices.Sort(d.Secrets)
	d.Secrets = slices.Compact(d.Secrets)
	return d, nil
}

// checkFixed refuses a fixed value that its field would not accept from a sender.
func (d *declaration) checkFixed() error {
	if len(d.Fixed) == 0 {
		return nil
	}
	original := d.source.Shape
	s := &stages{root: original, options: Options{}.withDefaults(), secrets: d.Secrets, validator: validation.New(original, maxSchemaFaults)}
	quick := check.Compile(original, validation.Format)
	for field := range original.All() {
		for _, fixed := range d.Fixed {
			if fixed.Pointer != field.Pointer() {
				continue
			}
			if findings := s.validator.Findings(field, fixed.JSON, quick); len(findings) > 0 {
				for i := range findings {
					findings[i] = findings[i].Under(finding.Member(fixed.Name))
				}
				return fmt.Errorf("in Fixed: %q: the value breaks the field's own rules (%w); correct it", fixed.Path, s.explain(findings, nil))
			}
		}
	}
	return nil
}

var rawMessageType = reflect.TypeFor[json.RawMessage]()

// prefixOf names a type at the start of an error, unless it is one that holds any JSON.
func prefixOf(t reflect.Type) string {
	if t == rawMessageType || t.Name() == "" && t.Kind() == reflect.Interface {
		return ""
	}
	return t.String() + ": "
}

func verifyDocument(document []byte) error {
	if fault := scan.Verify(document, schemaLimits); fault != nil {
		return fmt.Errorf("the schema cannot be read: %w", explainAll(&explain.Explainer{}, []finding.Finding{*fault}, 1))
	}
	return nil
}

// compile makes the stages, and refuses a schema that is not valid or whose defaults are not.
func compile(from declaration, options Options) (*stages, error) {
	s := &stages{root: from.Shape, options: options.withDefaults(), secrets: from.Secrets, keepBlanks: from.keepBlanks}
	s.validator = validation.New(s.root, s.options.MaxFaults)
	if from.source.Handwritten {
		if err := s.verifySchema(); err != nil {
			return nil, err
		}
	}
	places, err := merged.Build(s.root)
	if err != nil {
		return nil, err
	}
	s.top, s.quick = places[0], check.Compile(s.root, validation.Format)
	s.repairer = sync.OnceValue(func() *repair.Repairer { return s.newRepairer(places, s.options) })
	return s, s.compileDefaults(places)
}

func (s *stages) verifySchema() error {
	if err := verifyDocument(s.root.Document()); err != nil {
		return err
	}
	err := s.validator.Prepare()
	if invalid, ok := errors.AsType[*validation.InvalidSchemaError](err); ok {
		return fmt.Errorf("%w; correct this: %w", err, explainAll(&explain.Explainer{}, invalid.Findings, maxSchemaFaults))
	}
	return err
}

func (s *stages) newRepairer(places []*merged.Position, options Options) *repair.Repairer {
	return repair.New(places, repair.Options{
		Strict: options.Strict, DropUnknown: options.DropUnknown, KeepBlanks: s.keepBlanks,
		Limits: s.options.limits(), MaxNotes: s.options.MaxFaults,
		Accepts: func(place *merged.Position, value string) bool {
			return !slices.ContainsFunc(place.Declared, func(declared *shape.Shape) bool {
				return len(s.validator.Findings(declared, []byte(value), s.quick)) > 0
			})
		},
	})
}
