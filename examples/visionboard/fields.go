package main

import (
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
)

// A Date is in this century. A browser reads 03/01/27 as the year 27.
type Date string

func (d Date) Validate() error {
	if d != "" && !strings.HasPrefix(string(d), "20") {
		return schema.Fault{Message: "must be in a year from 2000 to 2099; write the year in full"}
	}
	return nil
}

// Editing is part of the input of every tool that changes a record.
type Editing struct {
	// What you read in the fields that you change, as in "title=Old name". It is needed to replace what a colleague has just changed.
	Was []string `json:"was,omitempty"`
}

// seen reads Was, in which the first entry for a field counts.
func (e Editing) seen() store.Seen {
	seen := store.Seen{}
	for _, entry := range slices.Backward(e.Was) {
		if name, value, ok := strings.Cut(entry, "="); ok {
			seen[name] = value
		}
	}
	return seen
}

// Validate refuses an entry that would guard nothing.
func (e Editing) Validate() error {
	fields := strings.Fields("title objective targetDate dueDate goalId milestoneId assigneeId status blockedBy text")
	for _, entry := range e.Was {
		if name, _, ok := strings.Cut(entry, "="); !ok || !slices.Contains(fields, name) {
			return schema.Fault{Path: "was", Message: `must have a field's name, "=" and its old value in each entry`}
		}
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
