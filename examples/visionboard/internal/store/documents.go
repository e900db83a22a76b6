package store

import (
	"context"
	"database/sql"
	"fmt"
)

// A Document is a page of text.
type Document struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	// It grows each time that the text is saved.
	Version int64  `json:"version"`
	Body    string `json:"-"`
}

const documentsQuery = `SELECT id, title, version, body FROM documents WHERE workspace_id = ?`

// Documents lists the workspace's.
func (b Board) Documents(ctx context.Context) ([]Document, error) {
	return all[Document](ctx, b.db.sql, documentsQuery+` ORDER BY id`, b.ID)
}

// Document returns one document.
func (b Board) Document(ctx context.Context, id int64) (Document, error) {
	return b.document(ctx, b.db.sql, id)
}

func (b Board) document(ctx context.Context, q querier, id int64) (Document, error) {
	return one[Document](ctx, q, named("document", id), documentsQuery+` AND id = ?`, b.ID, id)
}

// CreateDocument adds a document.
func (b Board) CreateDocument(ctx context.Context, title, body string) (Document, error) {
	return write(ctx, b, func(tx *sql.Tx) (Document, string, error) {
		id, err := insert(ctx, tx, `INSERT INTO documents (workspace_id, title, body) VALUES (?, ?, ?)`, b.ID, title, body)
		return Document{id, title, 1, body}, "wrote the document “" + title + "”", err
	})
}

// A DocumentEdit changes the fields that are not nil.
type DocumentEdit struct {
	Title, Body *string
	// Version is that of the text which the new body was made from.
	Version int64
}

// EditDocument returns the document as it then is, or [ErrConflict] if the edit would replace
// text that its writer has not seen.
func (b Board) EditDocument(ctx context.Context, id int64, edit DocumentEdit) (Document, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Document, _ string, _ error) {
		before, err := b.document(ctx, tx, id)
		if err == nil && edit.Body != nil && edit.Version != before.Version {
			err = fmt.Errorf("%w: someone has saved this document since it was opened, so read their text before replacing it", ErrConflict)
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE documents SET title = coalesce(?1, title), body = coalesce(?2, body),
				version = version + (coalesce(?2, body) != body) WHERE id = ?3`, edit.Title, edit.Body, id)
		}
		if err == nil {
			after, err = b.document(ctx, tx, id)
		}
		var log changelog
		log.note(before.Title, after.Title, "renamed the document “%s” to “%s”", before.Title, after.Title)
		log.note(before.Body, after.Body, "edited the document “%s”", after.Title)
		return after, log.String(), err
	})
}
