package schema

import (
	"encoding/json"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

const (
	// maxExponent is just past what a float64 holds. The validator computes with
	// exact fractions, so a larger exponent would cost time out of all proportion.
	maxExponent = 400
	// maxSafeInteger is the largest integer that JavaScript never rounds to.
	maxSafeInteger = 1<<53 - 1
)

var numberSyntax = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$`)

// isNumber reports whether text is a JSON number that is cheap to compute with.
func isNumber(text string) bool {
	return numberSyntax.MatchString(text) && exponentInRange(text)
}

func exponentInRange(number string) bool {
	i := strings.IndexAny(number, "eE")
	if i < 0 {
		return true
	}
	exponent, err := strconv.Atoi(number[i+1:])
	return err == nil && -maxExponent <= exponent && exponent <= maxExponent
}

func isPlainInteger(n json.Number) bool {
	return !strings.ContainsAny(string(n), ".eE") && n != "-0"
}

func isSafeInteger(n json.Number) bool {
	i, err := strconv.ParseInt(string(n), 10, 64)
	return err == nil && isPlainInteger(n) && -maxSafeInteger <= i && i <= maxSafeInteger
}

func isIntegerKind(kind reflect.Kind) bool {
	return reflect.Int <= kind && kind <= reflect.Uint64
}

func integerRange(t reflect.Type) (low, high json.Number) {
	unused := 64 - t.Bits()
	if t.Kind() >= reflect.Uint {
		return "0", json.Number(strconv.FormatUint(math.MaxUint64>>unused, 10))
	}
	return json.Number(strconv.FormatInt(math.MinInt64>>unused, 10)), json.Number(strconv.FormatInt(math.MaxInt64>>unused, 10))
}
