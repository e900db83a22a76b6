package schema

import (
	"errors"
	"slices"

	"github.com/gowebmcp/sdk/schema/internal/codec"
	"github.com/gowebmcp/sdk/schema/internal/explain"
	"github.com/gowebmcp/sdk/schema/internal/finding"
	"github.com/gowebmcp/sdk/schema/internal/methods"
	"github.com/gowebmcp/sdk/schema/internal/scan"
)

func refuse(message string) *Error {
	return &Error{Faults: []Fault{{Message: message}}}
}

func newError(faults []Fault, limit int) *Error {
	return &Error{Faults: faults[:min(len(faults), limit)], Truncated: len(faults) > limit}
}

func newFault(explainer *explain.Explainer, f finding.Finding) Fault {
	path, message := explainer.Fault(f)
	if f.MayBeAbsent {
		message += "; if it is to have no value, leave the field out"
	}
	keyword, limit := explain.Keyword(f)
	return Fault{Path: path, Message: message, Keyword: keyword, Limit: limit}
}

// explain words what was found in an input, which is nil if it is not JSON.
func (s *stages) explain(findings []finding.Finding, input []byte) *Error {
	return explainAll(explain.New(s.root, s.secrets, input), findings, s.options.MaxFaults)
}

func explainAll(explainer *explain.Explainer, findings []finding.Finding, limit int) *Error {
	finding.Sort(findings)
	var faults []Fault
	for _, f := range findings[:min(len(findings), limit+1)] {
		faults = append(faults, newFault(explainer, f))
	}
	refusal := newError(slices.Compact(faults), limit)
	refusal.Truncated = len(findings) > limit
	return refusal
}

// explainUnreadable is for a valid input that a conversion, or a type's own method, would not read.
func (s *stages) explainUnreadable(refusal *codec.Refusal, input []byte) *Error {
	if refusal == nil {
		return refuse("the input has the right shape, but a value in it cannot be read")
	}
	path, value := scan.Trusted(input).Follow(refusal.At)
	return s.explain([]finding.Finding{{Path: path, Value: value, Rule: finding.Refused, Err: refusal.Reason}}, input)
}

// explainMethods turns the errors of Validate methods into faults, without the input's secrets.
func (s *stages) explainMethods(refusals []methods.Refusal, input []byte) *Error {
	explainer := explain.New(s.root, s.secrets, input)
	var faults []Fault
	for _, refusal := range refusals {
		path, _ := explainer.Path(refusal.Path)
		for _, fault := range faultsIn(refusal.Err) {
			if len(faults) <= s.options.MaxFaults {
				fault.Path, fault.Message = joinPaths(path, explainer.MaskPath(fault.Path)), explainer.Mask(fault.Message)
				faults = append(faults, fault)
			}
		}
	}
	return newError(faults, s.options.MaxFaults)
}

// faultsIn returns the faults that an error holds, or its text as one.
func faultsIn(err error) []Fault {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var faults []Fault
		for _, each := range joined.Unwrap() {
			if each != nil {
				faults = append(faults, faultsIn(each)...)
			}
		}
		return faults
	}
	if fault, ok := errors.AsType[Fault](err); ok {
		return []Fault{fault}
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		return []Fault{*fault}
	}
	return []Fault{{Message: err.Error()}}
}

func joinPaths(outer, inner string) string {
	if outer != "" && inner != "" && inner[0] != '[' {
		return outer + "." + inner
	}
	return outer + inner
}
