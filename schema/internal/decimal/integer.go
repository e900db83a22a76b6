package decimal

// maxIntegerDigits is the length of the largest uint64. Writing out a larger number would
// help no Go integer, and could make 1e400 into 401 bytes.
const maxIntegerDigits = 20

// IsPlain reports whether a JSON number is written as Go's integers must be: with no
// fraction or exponent, and not as -0.
func IsPlain(text []byte) bool {
	for _, c := range text {
		if c == '.' || c == 'e' || c == 'E' {
			return false
		}
	}
	return string(text) != "-0"
}

// HasPlainForm reports whether n is whole, and short enough to write without an exponent.
func (n *Number) HasPlainForm() bool { return n.IsInteger() && n.point <= maxIntegerDigits }

// AppendPlain appends a number for which [Number.HasPlainForm] holds, as an integer.
func (n *Number) AppendPlain(b []byte) []byte {
	if n.negative {
		b = append(b, '-')
	}
	for i := range max(n.point, 1) {
		b = append(b, n.digit(i))
	}
	return b
}
