// Package suggest finds the name that a mistyped one was meant to be.
package suggest

import "strings"

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold drops what differs between due_date, dueDate and Due-Date.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// Closest returns the candidate that name was probably meant to be, or "".
func Closest(name string, candidates []string) string {
	if len(name) > 128 {
		return ""
	}
	name = Fold(name)
	best, bestDistance := "", min(len(name)/3, 2)+1
	for _, candidate := range candidates {
		if d := Distance(name, Fold(candidate)); d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Distance counts the insertions, deletions, changes and swaps that turn a into b.
func Distance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-2][j-2], rows[i-1][j], rows[i][j-1])
			default:
				rows[i][j] = 1 + min(rows[i-1][j-1], rows[i-1][j], rows[i][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
