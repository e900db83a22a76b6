package pattern

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// printECMA writes a parsed Go pattern in ECMA-262, with its flags worked into its parts.
func printECMA(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return printLiteral(re)
	case syntax.OpCharClass:
		return printClass(re.Rune)
	case syntax.OpConcat:
		var out strings.Builder
		for _, sub := range re.Sub {
			out.WriteString(printGrouped(sub, sub.Op == syntax.OpAlternate))
		}
		return out.String()
	case syntax.OpAlternate:
		choices := make([]string, len(re.Sub))
		for i, sub := range re.Sub {
			choices[i] = printECMA(sub)
		}
		return strings.Join(choices, "|")
	case syntax.OpCapture:
		return "(" + printECMA(re.Sub[0]) + ")"
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		sub := re.Sub[0]
		isAtom := sub.Op == syntax.OpCharClass || sub.Op == syntax.OpCapture || sub.Op == syntax.OpLiteral && len(sub.Rune) == 1
		return printGrouped(sub, !isAtom) + printRepeat(re)
	default:
		return fixedPieces[re.Op]
	}
}

// A line's start and end are the only lookarounds that [translate] can give back to Go.
const (
	lineStart = `(?<![^\n])`
	lineEnd   = `(?![^\n])`
)

var fixedPieces = map[syntax.Op]string{
	syntax.OpNoMatch: `[^\s\S]`, syntax.OpEmptyMatch: `(?:)`,
	syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpAnyChar: `[\s\S]`,
	syntax.OpBeginText: `^`, syntax.OpEndText: `$`,
	syntax.OpBeginLine: lineStart, syntax.OpEndLine: lineEnd,
	syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
}

func printGrouped(re *syntax.Regexp, grouped bool) string {
	if grouped {
		return "(?:" + printECMA(re) + ")"
	}
	return printECMA(re)
}

func printRepeat(re *syntax.Regexp) string {
	switch {
	case re.Op != syntax.OpRepeat:
		return map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op]
	case re.Max < 0:
		return fmt.Sprintf("{%d,}", re.Min)
	case re.Max == re.Min:
		return fmt.Sprintf("{%d}", re.Min)
	}
	return fmt.Sprintf("{%d,%d}", re.Min, re.Max)
}

func printLiteral(re *syntax.Regexp) string {
	var out strings.Builder
	for _, c := range re.Rune {
		if re.Flags&syntax.FoldCase == 0 || unicode.SimpleFold(c) == c {
			out.WriteString(printCharacter(c))
			continue
		}
		out.WriteString("[" + printCharacter(c))
		for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
			out.WriteString(printCharacter(other))
		}
		out.WriteString("]")
	}
	return out.String()
}

// printClass writes the pairs of first and last characters that the parser makes of a class.
func printClass(ranges []rune) string {
	if len(ranges) == 0 {
		return fixedPieces[syntax.OpNoMatch]
	}
	var out strings.Builder
	for pair := range slices.Chunk(ranges, 2) {
		for i, c := range slices.Compact(slices.Clone(pair)) {
			out.WriteString(strings.Repeat("-", i))
			if c == '-' {
				out.WriteString(`\`)
			}
			out.WriteString(printCharacter(c))
		}
	}
	return "[" + out.String() + "]"
}

func printCharacter(c rune) string {
	switch {
	case strings.ContainsRune(special, c):
		return `\` + string(c)
	case ' ' <= c && c <= '~':
		return string(c)
	}
	return fmt.Sprintf(`\u{%X}`, c)
}
