// Package advisor makes the results that a model can improve: search, the digest, the
// summary and roadmaps. Without a model each is made by rules, and each says which it was.
package advisor

import (
	"context"
	"errors"
	"fmt"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/webmcp"
)

// An Advisor works with whichever models its client names, or with none.
type Advisor struct{ Model model.Client }

// A Method says how a result was made.
type Method string

// These are the ways with no model, and then those with one.
const (
	ByWords           Method = "full_text"
	Computed          Method = "computed"
	ByRules           Method = "rules"
	ByWordsAndMeaning Method = "full_text_and_embeddings"
	ByModel           Method = "model"
)

// A Making says how a result was made.
type Making struct {
	Method Method `json:"method"`
	// Why a model's part is missing, if it is.
	Note string `json:"note,omitempty"`
}

// noteFailure lets a result stand without the model's part. It returns any error that is not the model's.
func (m *Making) noteFailure(err error, consequence string) error {
	if errors.Is(err, model.ErrFailed) {
		m.Note = consequence + ", as " + err.Error() + "."
		return nil
	}
	return err
}

// ask is model.Ask, which tells the caller what the wait is for.
func ask[T any](ctx context.Context, a Advisor, doing, task string, data any) (T, error) {
	webmcp.Progress(ctx, 0, 0, "The model is "+doing+"…")
	return model.Ask[T](ctx, a.Model, task, data)
}

// few keeps a list short enough for an agent to read, and says what it leaves out.
func few(lines []string, most int) []string {
	if len(lines) > most {
		return append(lines[:most-1:most-1], fmt.Sprintf("and %d more, on the Tasks page", len(lines)-most+1))
	}
	return lines
}

func clip(text string, runes int) string {
	if all := []rune(text); len(all) > runes {
		return string(all[:runes-1]) + "…"
	}
	return text
}
