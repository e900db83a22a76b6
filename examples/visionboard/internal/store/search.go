package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"
	"unicode"
)

// A Hit is something that a search found.
type Hit struct {
	Key     int64  `json:"-"` // in the index
	Kind    string `json:"kind" jsonschema:"enum=goal,enum=milestone,enum=task,enum=document,enum=comment"`
	ID      int64  `json:"id" description:"For a comment, the ID of its task."`
	Title   string `json:"title,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Search returns up to 100 entries that have every word of the query, best first.
// Only the words reach SQLite, each in quotes, so nothing in a query is an operator.
func (b Board) Search(ctx context.Context, query string) ([]Hit, error) {
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	return all[Hit](ctx, b.db.sql, `SELECT rowid, kind, item_id, title, substr(snippet(search, 1, '', '', '…', 14), 1, 120) FROM search
		WHERE search MATCH ? AND workspace_id = ? ORDER BY bm25(search, 4, 1), rowid LIMIT 100`, `"`+strings.Join(words, `" "`)+`"`, b.ID)
}

// A Passage is an entry of the index, with its embedding if it has one yet.
type Passage struct {
	Hit
	Text   string
	Vector []float64
}

// Passages lists the whole index, with one model's embeddings.
func (b Board) Passages(ctx context.Context, model string) ([]Passage, error) {
	rows, err := all[struct {
		Key, ID                            int64
		Kind, Title, Excerpt, Text, Vector string
	}](ctx, b.db.sql, `SELECT s.rowid, item_id, kind, title, substr(body, 1, 90), substr(trim(title || ' ' || body), 1, 2000), coalesce(vector, 'null')
		FROM search s LEFT JOIN embeddings ON model = ? AND search_id = s.rowid WHERE workspace_id = ?`, model, b.ID)
	passages := make([]Passage, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		row := rows[i]
		passages[i] = Passage{Hit: Hit{row.Key, row.Kind, row.ID, row.Title, row.Excerpt}, Text: row.Text}
		err = json.Unmarshal([]byte(row.Vector), &passages[i].Vector)
	}
	return passages, err
}

// SaveEmbeddings keeps the passages' vectors for later searches.
func (b Board) SaveEmbeddings(ctx context.Context, model string, passages []*Passage) error {
	return b.db.transact(ctx, func(tx *sql.Tx) error {
		for _, p := range passages {
			vector, _ := json.Marshal(p.Vector) // it was read from JSON
			if _, err := tx.ExecContext(ctx, `REPLACE INTO embeddings VALUES (?, ?, ?)`, model, p.Key, string(vector)); err != nil {
				return err
			}
		}
		return nil
	})
}
