package mask

import (
	"math/bits"
	"strings"
)

const (
	// pieceLength is the length of the pieces into which a longer secret is cut.
	pieceLength = 12
	// shortSecret is the length below which a secret is likely to occur in words by chance.
	shortSecret = 4
	// Pieces are taken at every offset until there are thoroughPieces of them, and always within
	// the first thoroughStart bytes of a secret, so that a long one never costs a short one its own.
	// Others are taken end to end, which still covers a whole echo and costs a twelfth as much.
	thoroughPieces = 1 << 16
	thoroughStart  = 256
	// ellipsis ends a value that a message has cut short.
	ellipsis = "…"
)

// An index finds secrets in text by looking up short pieces of them. No piece is longer
// than 15 bytes, so the work at each position is bounded, whatever the number and the
// length of the secrets and however they overlap.
type index struct {
	pieces map[string]struct{}
	// lengths has, for each first byte, a bit for each length that a piece has.
	lengths [256]uint16
}

func newIndex() *index {
	x := &index{pieces: map[string]struct{}{}}
	x.addPiece(Placeholder) // It is replaced by itself, so masking twice changes nothing.
	return x
}

func (x *index) add(secret string) {
	for _, spelling := range spellings(secret) {
		x.addSpelling(lowerASCII(spelling))
	}
}

func (x *index) addSpelling(text string) {
	x.addPiece(text[max(len(text)-pieceLength, 0):])
	for n := shortSecret; n < min(len(text), pieceLength); n++ {
		x.addPiece(text[:n] + ellipsis)
	}
	for at := 0; at+pieceLength < len(text); at++ {
		x.addPiece(text[at : at+pieceLength])
		if at >= thoroughStart && len(x.pieces) >= thoroughPieces {
			at += pieceLength - 1
		}
	}
}

func (x *index) addPiece(piece string) {
	x.pieces[piece] = struct{}{}
	x.lengths[piece[0]] |= 1 << len(piece)
}

// cover replaces each run of pieces that touch or overlap with one placeholder. It reads
// only the original text, so a placeholder is never searched for the next secret.
func (x *index) cover(text string) string {
	var out strings.Builder
	lower, coveredTo := lowerASCII(text), 0
	for i := range len(lower) {
		n := x.longestAt(lower, i)
		if n == 0 {
			continue
		}
		if i > coveredTo || out.Len() == 0 {
			out.WriteString(text[coveredTo:i])
			out.WriteString(Placeholder)
		}
		coveredTo = max(coveredTo, i+n)
	}
	if out.Len() == 0 {
		return text
	}
	out.WriteString(text[coveredTo:])
	return out.String()
}

// longestAt returns the length of the longest piece that starts at text[i], or 0.
func (x *index) longestAt(text string, i int) int {
	for lengths := x.lengths[text[i]]; lengths != 0; {
		n := bits.Len16(lengths) - 1
		lengths &^= 1 << n
		if i+n > len(text) || n < shortSecret && (isMidWord(text, i) || isMidWord(text, i+n)) {
			continue
		}
		if _, found := x.pieces[text[i:i+n]]; found {
			return n
		}
	}
	return 0
}

// isMidWord reports whether there are letters on both sides of position i, or digits.
func isMidWord(lower string, i int) bool {
	if i == 0 || i == len(lower) {
		return false
	}
	least, most := min(lower[i-1], lower[i]), max(lower[i-1], lower[i])
	return 'a' <= least && most <= 'z' || '0' <= least && most <= '9'
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
