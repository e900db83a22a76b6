// Package decimal compares JSON numbers exactly, by their digits. Unlike a big.Rat, that
// allocates nothing and costs the same for 1e400 as for 1.
package decimal

import (
	"bytes"
	"cmp"
	"strconv"
)

// A Number is ±0.digits × 10^point, where the digits neither begin nor end with a zero.
// Zero has no digits. It shares memory with the text that it was parsed from.
type Number struct {
	negative bool
	// The digits are in two parts because the text may have a decimal point between them.
	head, tail []byte
	point      int
}

// Parse reads a JSON number. Other text gives a meaningless Number.
func Parse(text []byte) Number {
	var n Number
	if len(text) > 0 && text[0] == '-' {
		n.negative, text = true, text[1:]
	}
	n.head, text = cutDigits(text)
	if len(text) > 0 && text[0] == '.' {
		n.tail, text = cutDigits(text[1:])
	}
	if len(text) > 0 {
		n.point, _ = strconv.Atoi(string(text[1:])) // after the e
	}
	n.head = bytes.TrimLeft(n.head, "0")
	n.point += len(n.head)
	if len(n.head) == 0 {
		significant := bytes.TrimLeft(n.tail, "0")
		n.point -= len(n.tail) - len(significant)
		n.tail = significant
	}
	n.tail = bytes.TrimRight(n.tail, "0")
	if len(n.tail) == 0 {
		n.head = bytes.TrimRight(n.head, "0")
	}
	if n.Digits() == 0 {
		return Number{}
	}
	return n
}

func cutDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

// Digits counts the significant digits.
func (n *Number) Digits() int { return len(n.head) + len(n.tail) }

// Magnitude is the number of digits before the decimal point; for 0.01 it is -1.
func (n *Number) Magnitude() int { return n.point }

// digit returns the character of the i'th significant digit, and '0' past the last.
func (n *Number) digit(i int) byte {
	switch {
	case i < len(n.head):
		return n.head[i]
	case i < n.Digits():
		return n.tail[i-len(n.head)]
	}
	return '0'
}

func (n *Number) sign() int {
	switch {
	case n.negative:
		return -1
	case n.Digits() == 0:
		return 0
	}
	return 1
}

// Compare returns -1, 0 or 1 as n is below, equal to or above other.
func (n *Number) Compare(other *Number) int {
	sign := n.sign()
	if sign != other.sign() {
		return cmp.Compare(sign, other.sign())
	}
	if n.point != other.point {
		return sign * cmp.Compare(n.point, other.point)
	}
	for i := range max(n.Digits(), other.Digits()) {
		if a, b := n.digit(i), other.digit(i); a != b {
			return sign * cmp.Compare(a, b)
		}
	}
	return 0
}

// IsInteger reports whether n is whole, as 5.0 and 1e2 are.
func (n *Number) IsInteger() bool { return n.Digits() <= n.point }

// MaxDivisorDigits is the most significant digits that [Number.IsMultipleOf] can divide by.
const MaxDivisorDigits = 18

// IsMultipleOf reports whether n divided by divisor is whole.
func (n *Number) IsMultipleOf(divisor *Number) bool {
	if n.Digits() == 0 {
		return true
	}
	// With both as whole numbers times a power of ten, n has this many more zeros at its end.
	zeros := (n.point - n.Digits()) - (divisor.point - divisor.Digits())
	var modulus, remainder uint64
	for i := range divisor.Digits() {
		modulus = 10*modulus + uint64(divisor.digit(i)-'0')
	}
	if zeros < 0 || modulus == 0 {
		return false
	}
	// A 64-bit modulus has fewer than 64 factors of 2 or 5, so further zeros change nothing.
	for i := range n.Digits() + min(zeros, 64) {
		remainder = (10*remainder + uint64(n.digit(i)-'0')) % modulus
	}
	return remainder == 0
}

// AppendCanonical appends text that is the same for two numbers exactly when they are equal.
func (n *Number) AppendCanonical(b []byte) []byte {
	if n.negative {
		b = append(b, '-')
	}
	b = append(append(b, n.head...), n.tail...)
	return strconv.AppendInt(append(b, 'e'), int64(n.point), 10)
}
