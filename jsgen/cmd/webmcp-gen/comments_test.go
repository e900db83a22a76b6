package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestComments(t *testing.T) {
	t.Parallel()
	app, _ := filepath.Abs("testdata/comments")
	dir := newModule(t, "")
	if err := errors.Join(os.Remove(filepath.Join(dir, "user.go")), os.CopyFS(dir, os.DirFS(app))); err != nil {
		t.Fatal(err)
	}
	writeFile(t, dir, commentsFile, "<<<<<<< a merge went wrong")
	expect(t, job{dir: dir, function: "tools", comments: true}, false, "")

	manifest, _ := os.ReadFile(filepath.Join(dir, "out/tools.json"))
	var compact bytes.Buffer
	_ = json.Compact(&compact, manifest)
	for name, want := range map[string]string{
		"a type's comment":      `"description":"Files a ticket, which may hold \"quotes\", ` + "`marks`" + ` and a line that wraps.\n\nIt has a second paragraph."`,
		"annotations":           `"title":{"type":"string","description":"What is wrong."}`,
		"string constants":      `"state":{"type":"string","enum":["open","closed","blocked"]}`,
		"integer constants":     `"priority":{"type":"integer","enum":[1,2],"description":"How urgent it is. 1 = Low, 2 = High."}`,
		"flags":                 `"access":{"type":"integer","maximum":255,"minimum":0,"description":"1 = Read, 2 = Write."}`,
		"a default alone":       `"locale":{"type":"string"}`,
		"flags written out":     `"mode":{"type":"integer","description":"1 = Execute, 2 = Change, 4 = View."}`,
		"one constant":          `"owner":{"type":"string"}`,
		"an open type":          `"label":{"type":"string"}`,
		"an Enum method":        `"size":{"type":"string","enum":["s"]}`,
		"a struct in place":     `"text":{"type":"string","description":"What was done."}`,
		"a tag":                 `"note":{"type":"string","description":"From the tag."}`,
		"a duration":            `"wait":{"type":"integer","description":"How long to wait. In nanoseconds`,
		"a generic type":        `"The rows of this page."`,
		"another type's fields": `"The ticket's number."`,
	} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("%s: %s\nlacks %s", name, &compact, want)
		}
	}

	built, err := job{dir: dir}.goCommand("run", "-ldflags=-s -w", ".").Output()
	if err != nil || !bytes.Equal(built, manifest) {
		t.Errorf("the binary's manifest is not the bundle's: %v\n%s", err, built)
	}

	source, _ := os.ReadFile(filepath.Join(dir, "db/db.go"))
	writeFile(t, dir, "db/db.go", strings.Replace(string(source), "number", "ID", 1))
	expect(t, job{dir: dir, function: "tools", comments: true, check: true}, true, "stale or missing: "+commentsFile)
}

func TestCommentsOfProtobufMessages(t *testing.T) {
	t.Parallel()
	source, _ := os.ReadFile("testdata/protobuf/user.go")
	dir := newModule(t, string(source))
	expect(t, job{dir: dir, function: "tools", comments: true}, false, "")
	manifest, _ := os.ReadFile(filepath.Join(dir, "out/tools.json"))
	for name, want := range map[string]string{
		"the message":             `"Method represents a method of an API interface."`,
		"a field":                 `"A URL of the input message type."`,
		"a nested message":        `"The option's name. For protobuf built-in options`,
		"a well-known type's own": `google.protobuf.Int32Value type. A message's fields, and its @type."`,
	} {
		if !bytes.Contains(manifest, []byte(want)) {
			t.Errorf("%s: %s\nlacks %s", name, manifest, want)
		}
	}
}
