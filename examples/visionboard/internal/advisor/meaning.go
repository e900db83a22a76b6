package advisor

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

const (
	// embeddingBatch is well under what servers take at once, and little is lost if one fails.
	embeddingBatch = 32
	nearestKept    = 10
	// searchPatience is how long a search waits for its query's embedding, and goes on starting batches.
	searchPatience = 5 * time.Second
)

// byMeaning ranks the entries that are nearest to the query. If the model fails part way, it
// returns the error with a ranking of those that have an embedding.
func (a Advisor) byMeaning(ctx context.Context, b store.Board, entries []store.Entry, query string) (ranking, error) {
	impatient := a.Model
	impatient.Timeout = min(impatient.Timeout, searchPatience)
	embedded, err := impatient.Embed(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	wanted := embedded[0]
	vectors, err := b.Embeddings(ctx, a.Model.Embedding)
	if err != nil {
		return nil, err
	}
	var missing []string
	for _, entry := range entries {
		if len(vectors[entry.Passage]) != len(wanted) {
			missing = append(missing, entry.Passage)
		}
	}
	err = a.embedNew(ctx, b, missing, vectors)

	nearest, likeness := ranking{}, map[int]float64{}
	for i, entry := range entries {
		if vector := vectors[entry.Passage]; len(vector) == len(wanted) && dot(wanted, vector) > 0 {
			nearest, likeness[i] = append(nearest, i), dot(wanted, vector)/math.Sqrt(dot(vector, vector))
		}
	}
	return bestFirst(nearest, likeness)[:min(len(nearest), nearestKept)], err
}

// embedNew adds passages to vectors, and stores each batch as it comes, so that the next search
// goes on from there. It is left to a search so that a write never waits for the model.
func (a Advisor) embedNew(ctx context.Context, b store.Board, passages []string, vectors map[string][]float64) error {
	began, done := time.Now(), 0
	for batch := range slices.Chunk(passages, embeddingBatch) {
		if time.Since(began) > searchPatience {
			return fmt.Errorf("%w: it has %d entries still to read", model.ErrFailed, len(passages)-done)
		}
		webmcp.Progress(ctx, done, len(passages), "The model is reading what is new…")
		embedded, err := a.Model.Embed(ctx, batch)
		if err == nil {
			err = b.SaveEmbeddings(ctx, a.Model.Embedding, batch, embedded)
		}
		if err != nil {
			return err
		}
		for i, passage := range batch {
			vectors[passage] = embedded[i]
		}
		done += len(batch)
	}
	return nil
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}
