package store

import (
	"errors"
	"strings"
	"unicode"
)

// Text says something: it has a character that shows. That is a method and not a pattern, since
// some models' APIs reject the pattern, and its message would mean nothing to a person.
type Text string

// Validate refuses text that is blank.
func (t Text) Validate() error {
	const blankBraille = '\u2800'
	if !strings.ContainsFunc(string(t), func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) && !unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) && r != blankBraille
	}) {
		return errors.New("must not be blank")
	}
	return nil
}

// A Title is one line of [Text].
type Title string

// Validate refuses a title that is blank or has a line break.
func (t Title) Validate() error {
	if strings.ContainsAny(string(t), "\n\r\v\f\u0085\u2028\u2029") {
		return errors.New("must be one line")
	}
	return Text(t).Validate()
}
