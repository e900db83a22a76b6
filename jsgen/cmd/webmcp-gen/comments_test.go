package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestComments(t *testing.T) {
	app, _ := filepath.Abs("testdata/comments")
	enterModule(t, "")
	if err := errors.Join(os.Remove("user.go"), os.CopyFS(".", os.DirFS(app))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(commentsFile, []byte("<<<<<<< a merge went wrong"), 0o644); err != nil {
		t.Fatal(err)
	}
	expect(t, job{function: "tools", comments: true}, false, "")

	manifest, _ := os.ReadFile("out/tools.json")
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

	built, err := exec.Command("go", "run", "-ldflags=-s -w", ".").Output()
	if err != nil || !bytes.Equal(built, manifest) {
		t.Errorf("the binary's manifest is not the bundle's: %v\n%s", err, built)
	}

	source, _ := os.ReadFile("db/db.go")
	if err := os.WriteFile("db/db.go", bytes.Replace(source, []byte("number"), []byte("ID"), 1), 0o644); err != nil {
		t.Fatal(err)
	}
	expect(t, job{function: "tools", comments: true, check: true}, true, "stale or missing: "+commentsFile)
}

func TestCommentsOfProtobufMessages(t *testing.T) {
	source, _ := os.ReadFile("testdata/protobuf/user.go")
	enterModule(t, string(source))
	expect(t, job{function: "tools", comments: true}, false, "")
	manifest, _ := os.ReadFile("out/tools.json")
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
