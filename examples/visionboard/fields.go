package main

import (
	"strings"

	"github.com/gowebmcp/sdk/schema"
)

// Text says something: it is not only spaces. That is a method and not a pattern, since some
// models' APIs reject the pattern, and its message would mean nothing to a person.
type Text string

func (t Text) Validate() error {
	if strings.TrimSpace(string(t)) == "" {
		return schema.Fault{Message: "must not be blank"}
	}
	return nil
}

// A Date is in this century. A browser reads 03/01/27 as the year 27.
type Date string

func (d Date) Validate() error {
	if !strings.HasPrefix(string(d), "20") {
		return schema.Fault{Message: "must be in a year from 2000 to 2099; write the year in full"}
	}
	return nil
}

// edited returns what an optional field gives to an edit in the store: nil to keep the value.
func edited[T ~string](value *T) *string {
	if value == nil {
		return nil
	}
	return new(string(*value))
}

// cleared reads null as the zero value, which is how the store says "none". It returns nil if the field is absent.
func cleared[T any](field schema.Nullable[T]) *T {
	if field.Present && field.Value == nil {
		return new(T)
	}
	return field.Value
}
