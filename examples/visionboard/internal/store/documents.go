package store

import (
	"context"
	"database/sql"
	"fmt"
	"unicode/utf8"
)

// A Document is a page of text.
type Document struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	// It grows each time that the text is saved.
	Version  int64    `json:"version"`
	Body     string   `json:"-"`
	Previous Previous `json:"previous,omitempty"`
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
		return Document{ID: id, Title: title, Version: 1, Body: body}, "wrote the document “" + title + "”", err
	})
}

// maxDocument is how many characters a document may have.
const maxDocument = 20000

// A DocumentEdit changes the fields that are not nil, and then adds a paragraph if it has one.
type DocumentEdit struct {
	Title, Body *string
	Append      string
	// Version, unless it is 0, is that of the text which the new body was made from.
	Version int64
}

// EditDocument returns the document as it then is.
func (b Board) EditDocument(ctx context.Context, id int64, seen Seen, edit DocumentEdit) (Document, error) {
	return write(ctx, b, func(tx *sql.Tx) (after Document, _ string, _ error) {
		before, err := b.document(ctx, tx, id)
		if edit.Version != 0 && edit.Version == before.Version {
			seen["text"] = before.Body
		}
		var previous Previous
		if after = before; err == nil {
			previous, err = b.mergeInto(ctx, tx, named("document", id), seen, func(m *merger) {
				merge(m, "title", &after.Title, edit.Title)
				merge(m, "text", &after.Body, edit.Body)
			})
		}
		if err == nil && edit.Body != nil && edit.Version != 0 && edit.Version != before.Version {
			err = Conflict{"text": before.Body}
		}
		if err == nil && edit.Append != "" {
			if previous["text"] = before.Body; after.Body != "" {
				after.Body += "\n\n"
			}
			if after.Body += edit.Append; utf8.RuneCountInString(after.Body) > maxDocument {
				err = fmt.Errorf("%w: it allows %d characters in a document, so start another", ErrPlanLimit, maxDocument)
			}
		}
		if err == nil {
			err = exec(ctx, tx, `UPDATE documents SET title = ?1, body = ?2, version = version + (?2 != body) WHERE id = ?3`, after.Title, after.Body, id)
		}
		if err == nil {
			after, err = b.document(ctx, tx, id)
			after.Previous = previous
		}
		var log changelog
		log.note(before.Title, after.Title, "renamed the document “%s” to “%s”", before.Title, after.Title)
		log.note(before.Body, after.Body, "edited the document “%s”", after.Title)
		return after, log.String(), err
	})
}
