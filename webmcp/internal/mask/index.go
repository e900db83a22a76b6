package mask

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// pieceLength is the length of the pieces into which a longer value is cut.
	pieceLength = 8
	// maxPieces bounds an index's memory. Past it, every text is taken to hold a value.
	maxPieces = 1 << 18
	// shortValue is the number of characters below which a value is likely to occur in data by chance.
	shortValue = 6
	// A value of over largeValue bytes, like a file, is known by quotes of quoteLength bytes. They are
	// taken at every offset of its first denseQuotes bytes, and as many again from the rest.
	largeValue  = 8 << 10
	quoteLength = 12
	denseQuotes = 100_000
	// ellipsis ends a value that a message has cut short, after at least leastStart bytes.
	ellipsis   = "…"
	leastStart = 4
)

// An index finds values in text by looking up short pieces of them. No piece is longer than 15
// bytes, so the work at each position is bounded, whatever the number and the length of the values.
type index struct {
	placeholder string
	// wordLength is the length below which a piece is found only as a whole word.
	wordLength int

	// pieces says of each piece whether it is from a value that is not short.
	pieces map[string]bool
	// lengths has, for each first byte, a bit for each length that a piece has.
	lengths [256]uint16
	// whole has the short values themselves.
	whole map[string]bool
	// large has the large values, the longest first. A text that quotes one in any way but whole and
	// as it is, is replaced whole, since the rest of the quote may be escaped.
	large  []string
	quotes map[[quoteLength]byte]struct{}
}

func newIndex(placeholder string, wordLength int) *index {
	return &index{placeholder: placeholder, wordLength: wordLength, pieces: map[string]bool{}, whole: map[string]bool{}}
}

func (x *index) add(value string) {
	if len(value) > largeValue {
		x.large = append(x.large, value)
		slices.SortFunc(x.large, func(a, b string) int { return len(b) - len(a) })
		x.addQuotes(value)
		value = value[:largeValue] // all that is searched for in its other spellings
	}
	if len(x.pieces) > maxPieces {
		return
	}
	isLong := utf8.RuneCountInString(value) >= shortValue
	for _, spelling := range spellings(value) {
		text := lowerASCII(spelling)
		if !isLong {
			x.whole[text] = true
		}
		x.addStart(text, isLong)
		x.addPiece(text[max(len(text)-pieceLength, 0):], isLong)
		for at := 0; at+pieceLength < len(text); at++ {
			x.addPiece(text[at:at+pieceLength], isLong)
		}
	}
}

// addFile leaves out the start of the file's base64, which many files share.
func (x *index) addFile(content, base64 string) {
	if len(content) < quoteLength {
		x.add(content)
		return
	}
	x.addStart(lowerASCII(content[:quoteLength]), true)
	x.addQuotes(content)
	x.addQuotes(base64[max(len(base64)-32, 0):])
}

func (x *index) addStart(text string, isLong bool) {
	for n := leastStart; n < min(len(text), quoteLength); n++ {
		x.addPiece(text[:n]+ellipsis, isLong)
	}
}

func (x *index) addPiece(piece string, isLong bool) {
	x.pieces[piece] = isLong || x.pieces[piece]
	x.lengths[piece[0]] |= 1 << len(piece)
}

func (x *index) addQuotes(value string) {
	if x.quotes == nil {
		x.quotes = make(map[[quoteLength]byte]struct{}, min(len(value), 2*denseQuotes))
	}
	step := 1
	for at := 0; at+quoteLength <= len(value); at += step {
		x.quotes[quoteAt(value, at)] = struct{}{}
		if at >= denseQuotes || len(x.quotes) > maxPieces {
			step = max(len(value)/denseQuotes, quoteLength)
		}
	}
}

func quoteAt(text string, at int) (quote [quoteLength]byte) {
	for i := range quote {
		quote[i] = lowerByte(text[at+i])
	}
	return quote
}

func (x *index) hasQuote(text string) bool {
	for at := 0; x.quotes != nil && at+quoteLength <= len(text); at++ {
		if _, found := x.quotes[quoteAt(text, at)]; found {
			return true
		}
	}
	return false
}

// inText replaces the values in a message or an address, where a short one counts as a word.
func (x *index) inText(text string) string { return x.replace(text, true) }

// inData replaces the values in a string or a number of a result. A short one counts only as the
// whole of it, since masking the 2027 of a date would tell the reader what the value is.
func (x *index) inData(text string) string {
	if len(text) <= largeValue && x.whole[lowerASCII(strings.TrimSpace(text))] {
		return x.placeholder
	}
	return x.replace(text, false)
}

// replace puts one placeholder for each run of pieces that touch or overlap. What lies within a
// placeholder is no match, so masking twice changes nothing.
func (x *index) replace(text string, withShort bool) string {
	for _, value := range x.large {
		text = strings.ReplaceAll(text, value, x.placeholder)
	}
	if text != "" && len(x.pieces) > maxPieces || x.hasQuote(text) {
		return x.placeholder
	}
	var out strings.Builder
	lower, coveredTo, maskedTo := lowerASCII(text), 0, 0
	for i := range len(lower) {
		if lower[i] == '[' {
			maskedTo = max(maskedTo, i+placeholderAt(lower[i:]))
		}
		n := x.longestAt(lower, i, withShort)
		if n == 0 || i+n <= maskedTo {
			continue
		}
		if i > coveredTo || out.Len() == 0 {
			out.WriteString(text[coveredTo:i])
			out.WriteString(x.placeholder)
		}
		coveredTo = max(coveredTo, i+n)
	}
	if out.Len() == 0 {
		return text
	}
	out.WriteString(text[coveredTo:])
	return out.String()
}

// placeholderAt returns the length of the placeholder that text begins with, or 0.
func placeholderAt(text string) int {
	for _, placeholder := range []string{Placeholder, PersonPlaceholder} {
		if strings.HasPrefix(text, placeholder) {
			return len(placeholder)
		}
	}
	return 0
}

// longestAt returns the length of the longest piece that starts at text[i], or 0.
func (x *index) longestAt(text string, i int, withShort bool) int {
	for lengths := x.lengths[text[i]]; lengths != 0; {
		n := bits.Len16(lengths) - 1
		lengths &^= 1 << n
		if i+n > len(text) || n < x.wordLength && (isMidWord(text, i) || isMidWord(text, i+n)) {
			continue
		}
		if isLong, found := x.pieces[text[i:i+n]]; isLong || found && withShort {
			return n
		}
	}
	return 0
}

// isMidWord reports whether there are letters on both sides of position i, or digits. The end of
// an escape such as %20 or \n is no part of a word.
func isMidWord(lower string, i int) bool {
	if i == 0 || i == len(lower) || i >= 2 && lower[i-2] == '\\' || i >= 3 && lower[i-3] == '%' {
		return false
	}
	least, most := min(lower[i-1], lower[i]), max(lower[i-1], lower[i])
	return 'a' <= least && most <= 'z' || '0' <= least && most <= '9'
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	var lower strings.Builder
	lower.Grow(len(text))
	for i := range len(text) {
		lower.WriteByte(lowerByte(text[i]))
	}
	return lower.String()
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
