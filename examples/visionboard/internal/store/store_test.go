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

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A migration is never edited once it is released, so the first ones make the old formats.
func TestOldFormatsOpenWhole(t *testing.T) {
	first := string(must(fs.ReadFile(migrations, "migrations/001_workspaces.sql")))
	second := string(must(fs.ReadFile(migrations, "migrations/002_search.sql")))
	rows := string(must(os.ReadFile("testdata/rows.sql")))
	for version, old := range map[int]struct{ script, embeddings string }{
		1: {first + rows, "map[]"},
		2: {first + second + rows + `INSERT INTO embeddings VALUES ('m', 3, '[1,2]');`, "map[A kept task:[1 2]]"},
	} {
		t.Run(fmt.Sprint("version ", version), func(t *testing.T) {
			ctx := t.Context()
			db := must(Open(ctx, create(t, fmt.Sprint(old.script, "PRAGMA user_version = ", version))))
			defer func() { _ = db.Close() }()
			b := must(db.Board(ctx, User{ID: 1}, "old"))
			got := fmt.Sprintln(must(b.Goals(ctx)), must(b.Milestones(ctx)), must(b.Tasks(ctx)), must(b.Comments(ctx, 1)),
				must(b.Documents(ctx)), must(b.Activity(ctx)), len(must(b.Entries(ctx))), must(b.Embeddings(ctx, "m")))
			want := "[{1 A kept goal Objective  on_track completed 100}] [{1 A kept milestone 2026-01-01 1 0 1 1 A kept goal}] " +
				"[{1 A kept task done  1 A kept milestone 1 Owner  false false}] [{1 1 Owner A kept comment false}] " +
				"[{1 A document 1 Its kept text}] [{Owner did a kept thing 2026-01-01 00:00 true}] 5 " + old.embeddings + "\n"
			if got != want {
				t.Errorf("got  %swant %s", got, want)
			}

			must(b.DeleteTask(ctx, 1))
			if task := must(b.CreateTask(ctx, 1, "New")); task.ID != 2 || len(must(b.Comments(ctx, 1))) > 0 {
				t.Errorf("the deleted task's ID or comments live on: %+v", task)
			}
		})
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	if _, err := Open(t.Context(), create(t, "PRAGMA user_version = 99")); !strings.Contains(fmt.Sprint(err), "run a newer VisionBoard") {
		t.Errorf("got %v", err)
	}
}
