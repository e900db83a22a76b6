package store

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func create(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "old.db")
	old, _ := sql.Open("sqlite", path)
	defer func() { _ = old.Close() }()
	if _, err := old.Exec(script); err != nil {
		t.Fatal(err)
	}
	return path
}

// testdata/version1.sql is data in the first format. A migration is never edited once it is released.
func TestOldestFormatOpensWhole(t *testing.T) {
	first, _ := fs.ReadFile(migrations, "migrations/001_workspaces.sql")
	data, _ := os.ReadFile("testdata/version1.sql")
	db, err := Open(t.Context(), create(t, string(first)+string(data)))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	b, err := db.Board(t.Context(), User{ID: 1}, "old")
	if err != nil {
		t.Fatal(err)
	}
	hits, err := b.Search(t.Context(), "kept")
	if len(hits) != 5 || err != nil {
		t.Errorf("found %v, %v", hits, err)
	}
	if goals, err := b.Goals(t.Context()); len(goals) != 1 || goals[0].Progress != 100 {
		t.Errorf("got %v, %v", goals, err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	if _, err := Open(t.Context(), create(t, "PRAGMA user_version = 99")); !strings.Contains(fmt.Sprint(err), "run a newer VisionBoard") {
		t.Errorf("got %v", err)
	}
}
