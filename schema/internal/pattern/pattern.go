// Package pattern bridges two dialects of regular expression. JSON Schema's is ECMA-262
// under the u flag, in which clients compile what we publish. Go's is what runs here, in
// linear time, and what Go programmers write.
//
// A pattern may be written in either. What both dialects can read has the ECMA-262 meaning,
// so \s matches a no-break space.
package pattern

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// Portable returns the pattern in ECMA-262. One that is valid there already is unchanged.
func Portable(source string) (string, error) {
	t := translate(source)
	if t.needsParsing {
		for _, candidate := range []string{source, t.goSyntax.String()} {
			if tree, err := syntax.Parse(candidate, syntax.Perl); err == nil {
				return printECMA(tree), nil
			}
		}
	}
	if _, err := syntax.Parse(t.goSyntax.String(), syntax.Perl); err != nil {
		return "", fmt.Errorf("the pattern %s is not valid (%s); rewrite it in Go's regexp syntax, which has no lookaround or backreferences",
			source, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return t.ecma.String(), nil
}

// A Pattern matches what its source does in ECMA-262.
type Pattern struct {
	*regexp.Regexp
	source string
}

// Compile prepares a pattern for matching.
func Compile(source string) (*Pattern, error) {
	portable, err := Portable(source)
	if err != nil {
		return nil, err
	}
	compiled, err := regexp.Compile(translate(portable).goSyntax.String())
	return &Pattern{compiled, source}, err
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }
