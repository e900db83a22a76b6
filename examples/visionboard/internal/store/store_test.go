package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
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

// dump returns each row of the tables that hold people's work, by column.
func dump(path string) map[string]string {
	db := must(sql.Open("sqlite", path))
	defer func() { _ = db.Close() }()
	cells := map[string]string{}
	for table := range strings.FieldsSeq("users workspaces members goals milestones tasks comments documents activity images idempotency_keys") {
		columns := must(all[struct{ Name string }](context.Background(), db, `SELECT name FROM pragma_table_info(?)`, table))
		for _, column := range columns {
			query := fmt.Sprintf(`SELECT quote(%q) FROM %s ORDER BY rowid`, column.Name, table)
			cells[table+"."+column.Name] = fmt.Sprint(must(all[struct{ Value string }](context.Background(), db, query)))
		}
	}
	return cells
}

// Each file was written by the released program of that format: its sample, and then calls to its tools.
func TestReleasedDatabasesOpenWhole(t *testing.T) {
	for version, nextTask := range map[string]int64{"version2": 12, "version4": 13, "version5": 13} {
		t.Run(version, func(t *testing.T) {
			ctx, path := t.Context(), filepath.Join(t.TempDir(), "old.db")
			packed := must(os.ReadFile("testdata/" + version + ".db.gz"))
			must(0, os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))), 0o600))
			before := dump(path)
			db := must(Open(ctx, path))
			defer func() { _ = db.Close() }()
			after := dump(path)
			for column, values := range before {
				if after[column] != values {
					t.Errorf("%s was %s, and is %s", column, values, after[column])
				}
			}

			user := must(db.Session(ctx, must(db.SignIn(ctx, "member@example.com", "visionboard", true)), true))
			b := must(db.Board(ctx, user, "launch", time.UTC))
			if task := must(b.Task(ctx, 11)); task.BlockedBy != "Legal" || must(b.Comments(ctx, 11))[0].Text != "A kept comment" {
				t.Errorf("got %+v", task)
			}
			// This goal's title has a line break, which its form posts back without.
			was := must(b.Goal(ctx, 5))
			edit := GoalEdit{Title: new("Twolines in Łódź"), Objective: new("New")}
			if goal := must(b.EditGoal(ctx, 5, Seen{"title": was.Title, "objective": AsText(was.Objective)}, edit)); goal.Title != "Two\nlines in Łódź" || goal.Objective != "New" {
				t.Errorf("got %+v", goal)
			}
			must(b.DeleteTask(ctx, 11))
			if task := must(b.CreateTask(ctx, Task{Title: "New", MilestoneID: 1, AssigneeID: 1})); task.ID != nextTask || len(must(b.Comments(ctx, 11))) > 0 {
				t.Errorf("a deleted task's ID or comments live on: %+v", task)
			}
		})
	}
}

func TestVersion2KeepsItsEmbeddings(t *testing.T) {
	script := string(must(fs.ReadFile(migrations, "migrations/001_workspaces.sql"))) + string(must(fs.ReadFile(migrations, "migrations/002_search.sql")))
	script += string(must(os.ReadFile("testdata/rows.sql"))) + `INSERT INTO embeddings VALUES ('m', 3, '[1,2]'); PRAGMA user_version = 2`
	db := must(Open(t.Context(), create(t, script)))
	defer func() { _ = db.Close() }()
	b := must(db.Board(t.Context(), User{ID: 1}, "old", time.UTC))
	if got := fmt.Sprint(must(b.Embeddings(t.Context(), "m"))); got != "map[A kept task:[1 2]]" {
		t.Errorf("got %s", got)
	}
}

func TestAKeyIsClaimedOnceUntilItExpires(t *testing.T) {
	ctx := t.Context()
	keys := Keys{must(Open(ctx, create(t, "SELECT 1")))}
	defer func() { _ = keys.DB.Close() }()
	var winners atomic.Int64
	var claims sync.WaitGroup
	for range 8 {
		claims.Go(func() {
			if must(keys.Claim(ctx, "key", []byte("running"))) == nil {
				winners.Add(1)
			}
		})
	}
	claims.Wait()
	must(0, keys.Save(ctx, "key", []byte("done")))
	if got := must(keys.Load(ctx, "key")); winners.Load() != 1 || string(got) != "done" {
		t.Errorf("%d claims won, and the record is %q", winners.Load(), got)
	}
	must(keys.DB.sql.Exec(`UPDATE idempotency_keys SET expires = datetime('now', '-1 second')`))
	if must(keys.Load(ctx, "key")) != nil || must(keys.Claim(ctx, "key", []byte("again"))) != nil {
		t.Error("the record has outlived its time")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	if _, err := Open(t.Context(), create(t, "PRAGMA user_version = 99")); !strings.Contains(fmt.Sprint(err), "run a newer VisionBoard") {
		t.Errorf("got %v", err)
	}
}

func TestACancelledReadLeavesNoStaleConnection(t *testing.T) {
	ctx := t.Context()
	db := must(Open(ctx, filepath.Join(t.TempDir(), "new.db")))
	defer func() { _ = db.Close() }()
	must(db.EnsureSample(ctx, "password"))
	db.sql.SetMaxOpenConns(1)
	b := must(db.Board(ctx, User{ID: 1}, "launch", time.UTC))
	for i := range 1000 {
		brief, cancel := context.WithTimeout(ctx, time.Duration(i)*time.Microsecond)
		_, _ = b.Milestones(brief)
		cancel()
		if _, err := db.sql.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`); err != nil { // which an open statement prevents
			t.Fatal(err)
		}
	}
}
