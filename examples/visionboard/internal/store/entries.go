package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// An Entry is anything that a search can find.
type Entry struct {
	Kind        string
	ID          int64
	Title, Body string
	// Passage is the part of its text that an embedding is made from.
	Passage string
}

// Entries lists the workspace's goals, milestones, tasks, documents and comments.
func (b Board) Entries(ctx context.Context) ([]Entry, error) {
	return all[Entry](ctx, b.db.sql, `SELECT kind, id, title, body, passage FROM entries WHERE workspace_id = ?`, b.ID)
}

// Embeddings returns the vectors that one model has made so far, by passage.
func (b Board) Embeddings(ctx context.Context, model string) (map[string][]float64, error) {
	rows, err := all[struct{ Passage, Vector string }](ctx, b.db.sql, `SELECT passage, vector FROM embeddings WHERE workspace_id = ? AND model = ?`, b.ID, model)
	vectors := map[string][]float64{}
	for _, row := range rows {
		var vector []float64
		if err := json.Unmarshal([]byte(row.Vector), &vector); err != nil {
			return nil, err
		}
		vectors[row.Passage] = vector
	}
	return vectors, err
}

// SaveEmbeddings keeps a vector for each passage, and drops those of text that has been edited or deleted.
func (b Board) SaveEmbeddings(ctx context.Context, model string, passages []string, vectors [][]float64) error {
	return b.db.transact(ctx, func(tx *sql.Tx) error {
		for i, passage := range passages {
			vector, _ := json.Marshal(vectors[i]) // it was read from JSON
			if err := exec(ctx, tx, `REPLACE INTO embeddings VALUES (?, ?, ?, ?)`, b.ID, model, passage, string(vector)); err != nil {
				return err
			}
		}
		return exec(ctx, tx, `DELETE FROM embeddings WHERE workspace_id = ?1 AND passage NOT IN (SELECT passage FROM entries WHERE workspace_id = ?1)`, b.ID)
	})
}
