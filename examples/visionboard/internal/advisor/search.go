package advisor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

const (
	embeddingBatch = 128
	nearestKept    = 10
)

// Search finds entries by their words and, with an embedding model, by their meaning.
func (a Advisor) Search(ctx context.Context, b store.Board, query string) ([]store.Hit, Method, error) {
	hits, err := b.Search(ctx, query)
	if err != nil || a.Model.Embedding == "" {
		return hits, "full_text", err
	}
	nearest, err := a.nearest(ctx, b, query)
	// Reciprocal rank fusion needs no common scale for the two kinds of score.
	scores := map[int64]float64{}
	var merged []store.Hit
	for _, ranking := range [][]store.Hit{hits, nearest} {
		for rank, hit := range ranking {
			if scores[hit.Key] == 0 {
				merged = append(merged, hit)
			}
			scores[hit.Key] += 1 / float64(60+rank)
		}
	}
	slices.SortStableFunc(merged, func(x, y store.Hit) int { return cmp.Compare(scores[y.Key], scores[x.Key]) })
	return merged, "full_text_and_embeddings", err
}

// nearest first embeds whatever is new, so that a write never waits for the model.
func (a Advisor) nearest(ctx context.Context, b store.Board, query string) ([]store.Hit, error) {
	passages, err := b.Passages(ctx, a.Model.Embedding)
	if err != nil {
		return nil, err
	}
	vectors, err := a.Model.Embed(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	wanted := vectors[0]
	var missing []*store.Passage
	for i := range passages {
		if len(passages[i].Vector) != len(wanted) {
			missing = append(missing, &passages[i])
		}
	}
	for batch := range slices.Chunk(missing, embeddingBatch) {
		if err := a.embed(ctx, batch, len(wanted)); err != nil {
			return nil, err
		}
	}
	if len(missing) > 0 {
		err = b.SaveEmbeddings(ctx, a.Model.Embedding, missing)
	}

	likeness := map[int64]float64{}
	var hits []store.Hit
	for _, p := range passages {
		if likeness[p.Key] = dot(wanted, p.Vector) / math.Sqrt(dot(p.Vector, p.Vector)); likeness[p.Key] > 0 {
			hits = append(hits, p.Hit)
		}
	}
	slices.SortStableFunc(hits, func(x, y store.Hit) int { return cmp.Compare(likeness[y.Key], likeness[x.Key]) })
	return hits[:min(len(hits), nearestKept)], err
}

func (a Advisor) embed(ctx context.Context, passages []*store.Passage, dimensions int) error {
	var texts []string
	for _, p := range passages {
		texts = append(texts, p.Text)
	}
	vectors, err := a.Model.Embed(ctx, texts)
	if err == nil && len(vectors[0]) != dimensions {
		return fmt.Errorf("%w: its embeddings differ in length", model.ErrFailed)
	}
	for i, vector := range vectors {
		passages[i].Vector = vector
	}
	return err
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
