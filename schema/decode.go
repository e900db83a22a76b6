package schema

import (
	"bytes"
	"fmt"
	"reflect"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/explain"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/methods"
	"github.com/gowebmcp/sdk/schema/internal/scan"
	"github.com/gowebmcp/sdk/schema/shape"
)

// A reader is an [Input] without its type parameter, so that its code is compiled only once.
type reader struct {
	*stages
	declared declaration
	decoder  func() jsonv2.Options
	encoder  func() jsonv2.Options
	// validators is nil if nothing in the type has a Validate method.
	validators *methods.Walk
	// Where the handler's names are not the sender's, there is a reader for each, and these link them.
	mapped, unmapped *reader
}

func newReader(t reflect.Type, opts Options, rules []Rule) (*reader, error) {
	declared, err := declare(t, rules, true)
	if err != nil {
		return nil, err
	}
	r, err := compileReader(t, opts, declared)
	if err == nil {
		err = declared.checkFixed()
	}
	if err == nil && declared.Edited.HandlerShape != declared.Shape {
		declared.Shape, declared.ToAgent, declared.ToHandler = declared.Edited.HandlerShape, nil, nil
		if r.unmapped, err = compileReader(t, opts, declared); err == nil {
			r.unmapped.mapped = r
		}
	}
	if err != nil {
		return nil, fmt.Errorf("schema: %s%w", prefixOf(t), err)
	}
	return r, nil
}

func compileReader(t reflect.Type, opts Options, declared declaration) (*reader, error) {
	compiled, err := compile(declared, opts)
	if err != nil {
		return nil, err
	}
	compiled.keepsText = t == rawMessageType
	return &reader{
		stages: compiled, declared: declared,
		decoder:    sync.OnceValue(func() jsonv2.Options { return declared.config.Custom.Reader(t, compiled.options.MaxNumberLength) }),
		encoder:    sync.OnceValue(func() jsonv2.Options { return declared.config.Custom.Writer(t) }),
		validators: methods.Plan(t, &declared.config.Custom, declared.Relaxed),
	}, nil
}

// A checkedInput is an input that passed every check, by its sender's names and by the handler's.
type checkedInput struct {
	sent, own []byte
	repairs   []string
}

// read takes an input through every stage, into the value that target points to.
func (r *reader) read(data []byte, target any) (in checkedInput, refusal *Error) {
	if len(data) > r.options.MaxBytes {
		return in, refuse(fmt.Sprintf("the input is larger than the limit of %d bytes", r.options.MaxBytes))
	}
	value := reflect.ValueOf(target).Elem()
	// What passes the fast path may yet be malformed, which the decoder cannot see in a mapped copy.
	if in.sent = r.fastValidate(data); in.sent != nil && (r.declared.ToHandler == nil || jsontext.Value(in.sent).IsValid()) {
		in.own, _ = r.toHandler(in.sent) // the long way gives any refusal
	}
	if in.own == nil || jsonv2.Unmarshal(in.own, target, r.decoder()) != nil {
		if in.sent, in.repairs, refusal = r.examine(data); refusal == nil {
			in.own, refusal = r.toHandler(in.sent)
		}
		if refusal != nil {
			return in, refusal
		}
		value.SetZero() // the short way may have filled a part of it
		if err := jsonv2.Unmarshal(in.own, target, r.decoder()); err != nil {
			return in, r.toSender(r.explainUnreadable(codec.Locate(err, in.own, value.Type(), r.decoder()), in.own))
		}
	}
	if r.validators != nil {
		if refusals := r.validators.Run(value, r.options.MaxFaults); len(refusals) > 0 {
			return in, r.toSender(r.explainMethods(refusals, in.own))
		}
	}
	return in, nil
}

// toHandler gives a valid input the handler's names and its fixed values.
func (r *reader) toHandler(sent []byte) ([]byte, *Error) {
	own, refused := r.declared.ToHandler.Apply(sent)
	if refused != nil {
		return nil, r.explain([]finding.Finding{{Path: refused, Rule: finding.Unknown, Shape: &shape.Shape{}}}, sent)
	}
	return own, nil
}

func (r *reader) write(pointer any) ([]byte, error) {
	if r.mapped != nil {
		sent, err := r.mapped.write(pointer)
		if err != nil {
			return nil, err
		}
		own, refusal := r.mapped.toHandler(sent)
		if refusal != nil {
			return nil, refusal
		}
		return own, nil
	}
	for t, conversion := range r.declared.config.Custom.Conversions {
		if !conversion.Works(false) && codec.Contains(reflect.TypeOf(pointer), func(inner reflect.Type) bool { return inner == codec.Deref(t) }) {
			return nil, fmt.Errorf("schema: the conversion of %s has a nil function for writing; give it one", t)
		}
	}
	return r.declared.write(pointer, r.encoder())
}

// toSender gives faults that were found in the handler's names the sender's.
func (r *reader) toSender(refusal *Error) *Error {
	for i := range refusal.Faults {
		refusal.Faults[i].Path = r.declared.ToAgent.Path(refusal.Faults[i].Path)
	}
	return refusal
}

// fastValidate is the fast path. It returns the input with its defaults if the compiled check is
// sure that it is valid, and otherwise nil. The decoder still has to find it well-formed.
func (s *stages) fastValidate(data []byte) []byte {
	text, ok := scan.Index(data, s.options.limits())
	if !ok {
		return nil
	}
	filled, ok := s.fill(text, s.top)
	hasDefaults := len(filled) > len(data)
	if hasDefaults {
		text = scan.IndexTrusted(filled)
	}
	if !ok || !s.quick.IsValid(text) {
		return nil
	}
	if hasDefaults && s.keepsText {
		return sortKeys(filled)
	}
	return filled
}

// examine is the long way: it reads the input strictly, repairs it, fills in its defaults,
// and has the validator decide. It returns the input as it was validated, and the repairs made.
func (s *stages) examine(data []byte) (checked []byte, repairs []string, refusal *Error) {
	if len(bytes.TrimSpace(data)) == 0 {
		if s.options.Strict || s.top.Kind != "object" {
			return nil, nil, refuse("the input is empty; send a JSON value, such as {}")
		}
		data = nil
	} else if fault := scan.Verify(data, s.options.limits()); fault != nil {
		return nil, nil, s.explain([]finding.Finding{*fault}, nil)
	}
	repaired, notes := s.repairer().Repair(s.top, data)
	data, withinLimit := s.fill(scan.IndexTrusted(repaired), s.top)
	if !withinLimit {
		return nil, nil, refuse(fmt.Sprintf("defaults would add more to the input than the limit of %d bytes; send fewer items", s.maxDefaultBytes()))
	}
	if findings := s.validator.Findings(s.root, data, s.quick); len(findings) > 0 {
		return nil, nil, s.explain(findings, data)
	}
	if len(notes) > 0 || s.keepsText && len(data) > len(repaired) {
		data = sortKeys(data)
	}
	return data, s.describeRepairs(notes, data), nil
}

func (s *stages) describeRepairs(notes []finding.Finding, input []byte) (repairs []string) {
	if len(notes) == 0 {
		return nil
	}
	explainer := explain.New(s.root, s.secrets, input)
	for _, note := range notes {
		repairs = append(repairs, newFault(explainer, note).Error())
	}
	return repairs
}

// sortKeys gives input that had to be rewritten one form, whatever form it was sent in.
// It may change data in place.
func sortKeys(data jsontext.Value) []byte {
	_ = data.Format(jsontext.ReorderRawObjects(true)) // text that is not JSON is left as it is
	return data
}
