// Package advisor makes the results that a model can improve: search, the digest, the
// summary and roadmaps. Without a model each is made by rules, and each says which it was.
package advisor

import (
	"fmt"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
)

// An Advisor works with whichever models its client names, or with none.
type Advisor struct{ Model model.Client }

// A Method says how a result was made.
type Method string

// Enum lists the methods.
func (Method) Enum() []Method {
	return []Method{"full_text", "full_text_and_embeddings", "computed", "rules", "model"}
}

// few keeps a list short enough for an agent to read, and says what it leaves out.
func few(lines []string, most int) []string {
	if len(lines) > most {
		return append(lines[:most-1], fmt.Sprintf("and %d more", len(lines)-most+1))
	}
	return lines
}

func clip(text string, runes int) string {
	if all := []rune(text); len(all) > runes {
		return string(all[:runes-1]) + "…"
	}
	return text
}
