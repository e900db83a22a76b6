package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
	"github.com/gowebmcp/sdk/webmcp"
)

// pageRunes is how much of a document's text an agent reads at a time.
const pageRunes = 1200

// List the team's documents, each with its first line.
type ListDocuments struct {
	webmcp.Tool `name:"list_documents" scope:"documents" hints:"readonly,untrusted"`
	Paging
}

type DocumentEntry struct {
	store.Document
	FirstLine string `json:"firstLine"`
}

func listDocuments(ctx context.Context, in ListDocuments) (Page[DocumentEntry], error) {
	documents, err := board(ctx).Documents(ctx)
	entries := make([]DocumentEntry, len(documents))
	for i, document := range documents {
		line, _, _ := strings.Cut(strings.TrimSpace(document.Body), "\n")
		entries[i] = DocumentEntry{document, fmt.Sprintf("%.100s", line)}
	}
	return pageOf(entries, in.Paging), err
}

// Read a document's text, a page at a time.
type ReadDocument struct {
	webmcp.Tool `name:"read_document" scope:"documents" hints:"readonly,untrusted"`

	DocumentID int64 `json:"documentId" choices:"scope"` // The document to read.
	Paging
}

type DocumentPage struct {
	store.Document
	Text     string `json:"text"`
	NextPage int    `json:"nextPage,omitempty"`
}

func readDocument(ctx context.Context, in ReadDocument) (DocumentPage, error) {
	document, err := board(ctx).Document(ctx, in.DocumentID)
	page := cutPage([]rune(document.Body), in.Page, func(rest []rune) int { return min(pageRunes, len(rest)) })
	return DocumentPage{document, string(page.Items), page.NextPage}, err
}

// Write a new document.
type CreateDocument struct {
	webmcp.Tool `name:"create_document" scope:"documents,workspace"`

	Title store.Title `json:"title" jsonschema:"minLength=1,maxLength=80"`   // What it is about, in a few words.
	Text  store.Text  `json:"text" jsonschema:"minLength=1,maxLength=20000"` // Plain text.
}

func createDocument(ctx context.Context, in CreateDocument) (store.Document, error) {
	return board(ctx).CreateDocument(ctx, string(in.Title), string(in.Text))
}

// Add to the end of a document, rename it, or replace its whole text. Read every page before replacing it.
type UpdateDocument struct {
	webmcp.Tool `name:"update_document" scope:"documents,workspace" hints:"untrusted"`

	DocumentID int64        `json:"documentId" choices:"scope"`                                // The document to change.
	Title      *store.Title `json:"title" jsonschema:"minLength=1,maxLength=80"`               // What it is about, in a few words.
	Text       *store.Text  `json:"text" jsonschema:"minLength=1,maxLength=20000"`             // The whole new text.
	Version    int64        `json:"version,omitempty"`                                         // With text: the version that was read, so that no one else's edit is lost.
	Append     store.Text   `json:"append,omitempty" jsonschema:"minLength=1,maxLength=20000"` // A paragraph to add at the end. It needs no version.
	Editing
}

func (in UpdateDocument) Validate() error {
	if _, sawText := in.seen()["text"]; in.Text != nil && in.Version == 0 && !sawText {
		return schema.Fault{Path: "version", Message: "is required with text; read_document gives it"}
	}
	return in.Editing.Validate()
}

func updateDocument(ctx context.Context, in UpdateDocument) (store.Document, error) {
	return board(ctx).EditDocument(ctx, in.DocumentID, in.seen(), store.DocumentEdit{
		Title: edited(in.Title), Body: edited(in.Text), Append: string(in.Append), Version: in.Version,
	})
}
