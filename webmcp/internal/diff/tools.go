package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/webmcp"
	"github.com/gowebmcp/sdk/webmcp/internal/files"
)

// Tools lists the changes from one manifest to the next, tool by tool.
func Tools(before, after []Tool) (changes []Change) {
	for i := range before {
		r := report{tool: before[i].Name}
		if now := find(after, r.tool); now == nil {
			r.add(Breaking, "", "was removed")
		} else {
			r.compareOffer(&before[i], now)
			r.compareFiles(&before[i], now)
			r.compareSchemas("input", before[i].InputSchema, now.InputSchema)
			r.compareSchemas("input", before[i].checkedSchema(), now.checkedSchema())
			r.compareSchemas("result", before[i].OutputSchema, now.OutputSchema)
		}
		changes = append(changes, r.changes...)
	}
	for i := range after {
		if find(before, after[i].Name) == nil {
			changes = append(changes, Change{Compatible, after[i].Name, "", "was added"})
		}
	}
	return changes
}

// checkedSchema describes what reaches the server: the agent's input, and what the page or the person adds.
func (t *Tool) checkedSchema() json.RawMessage {
	if t.CallSchema != nil {
		return t.CallSchema
	}
	return t.InputSchema
}

// A report collects the changes of one tool.
type report struct {
	tool    string
	changes []Change
}

// add notes a change once, with the worst verdict that it has been given.
func (r *report) add(verdict Verdict, path, message string) {
	i := slices.IndexFunc(r.changes, func(c Change) bool { return c.Path == path && c.Message == message })
	if i < 0 {
		r.changes = append(r.changes, Change{verdict, r.tool, path, message})
	} else if r.changes[i].Verdict == Compatible {
		r.changes[i].Verdict = verdict
	}
}

// compareOffer compares all but the schemas: where the tool is offered, and how it is treated.
func (r *report) compareOffer(before, after *Tool) {
	compared := []string{"name", "version", "outputVersion", "inputSchema", "callSchema", "outputSchema", "files", "inputTypes", "outputTypes"}
	breaks := func(member string, broken bool, message string) {
		if broken {
			r.add(Breaking, "", message)
			compared = append(compared, member)
		}
	}
	breaks("annotations", before.Hints.ReadOnly && !after.Hints.ReadOnly, "was a read, and is now a write")
	breaks("annotations", before.Hints.Consequential && !after.Hints.Consequential, "is no longer marked as consequential")
	breaks("annotations", before.Hints.Untrusted && !after.Hints.Untrusted, "no longer marks its results as untrusted")
	breaks("form", before.Form == "review" && after.Form != "review", "no longer leaves its form for the person to submit")
	for _, name := range before.Secrets {
		breaks("secrets", !slices.Contains(after.Secrets, name), "no longer keeps "+name+" secret")
	}
	for _, field := range before.PersonFields {
		breaks("personFields", !slices.Contains(after.PersonFields, field), "no longer asks the person for "+field)
	}
	breaks("timeoutMs", isLower(after.TimeoutMilliseconds, before.TimeoutMilliseconds), "has less time to run")
	breaks("confirm", before.Confirm && !after.Confirm, "no longer asks the person to confirm")
	// A page that is open would not ask as the server now wants, so the server refuses its agent.
	const stale = ", so an agent in a page that is open gets STALE_TOOL"
	breaks("confirm", !before.Confirm && after.Confirm, "now asks the person to confirm"+stale)
	breaks("asks", before.Confirm && !before.Asks && after.Asks, "now has the server word its question"+stale)
	breaks("asks", after.Confirm && before.Asks && !after.Asks, "no longer has the server word its question"+stale)
	if before.Confirm != after.Confirm {
		compared = append(compared, "asks")
	}
	for _, field := range after.PersonFields {
		breaks("personFields", len(before.PersonFields) > 0 && !slices.Contains(before.PersonFields, field), "now asks the person for "+field+stale)
	}
	breaks("version", slices.Equal(before.PersonFields, after.PersonFields) && len(after.PersonFields) > 0 && before.Version != after.Version,
		"has fields for the person, and other rules for its input"+stale)
	breaks("page", !before.Page && after.Page, "now runs in the page, so only an agent there can call it")
	breaks("personFields", len(before.PersonFields) == 0 && len(after.PersonFields) > 0, "now has fields for the person, so it is not offered over MCP")
	breaks("scopes", len(before.Scopes) == 0 && len(after.Scopes) > 0, "was offered on every page, and now needs a scope")
	for _, scope := range before.Scopes {
		breaks("scopes", len(after.Scopes) > 0 && !slices.Contains(after.Scopes, scope), "is no longer offered in the scope "+scope)
	}
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(before.members)), maps.Keys(after.members)))) {
		if was, is := before.members[name], after.members[name]; !slices.Contains(compared, name) && !equalJSON(was, is) {
			verdict := Undecided
			if slices.Contains(harmless, name) {
				verdict = Compatible
			}
			r.add(verdict, "", describe(name, was, is))
		}
	}
}

// harmless are the members whose changes are known to be safe, other than those that compareOffer calls breaks.
var harmless = []string{
	"title", "description", "annotations", "scopes", "secrets", "timeoutMs", "page", "choiceFields",
	"authorizedOnly", "cancellable", "broadcast", "refresh", "takesFiles", "errorCodes",
}

// isLower compares two limits, for which zero means none.
func isLower[T int | int64](limit, than T) bool { return limit > 0 && (than == 0 || limit < than) }

// compareFiles compares the limits of the files that both inputs have. The schemas show one that comes or goes.
func (r *report) compareFiles(before, after *Tool) {
	earlier := before.filesByPath()
	now := after.filesByPath()
	for _, path := range slices.Sorted(maps.Keys(now)) {
		was, existed := earlier[path]
		is := now[path]
		if !existed {
			continue
		}
		if isLower(is.MaxBytes, was.MaxBytes) {
			r.add(Breaking, path, fmt.Sprintf("may now have only %d bytes", is.MaxBytes))
		} else if is.MaxBytes == 0 && was.MaxBytes > 0 {
			r.add(Undecided, path, "has no limit of its own, so it must fit within the registry's")
		}
		isRefused := func(mediaType string) bool { return !files.Limit{Accept: is.Accept}.Accepts(mediaType) }
		if len(is.Accept) > 0 && (len(was.Accept) == 0 || slices.ContainsFunc(was.Accept, isRefused)) {
			r.add(Breaking, path, "must now be "+strings.Join(is.Accept, " or "))
		}
	}
}

func (t *Tool) filesByPath() map[string]webmcp.ManifestFile {
	byPath := map[string]webmcp.ManifestFile{}
	for path, s := range parse(t.checkedSchema()).Walk() {
		if i := slices.IndexFunc(t.Files, func(f webmcp.ManifestFile) bool { return f.Pointer == s.Pointer() }); i >= 0 {
			byPath["input"+path] = t.Files[i]
		}
	}
	return byPath
}

// switches has, for each member that is true or absent, the words for its coming and for its going.
var switches = map[string][2]string{
	"page":           {"now runs in the page", "now runs on the server"},
	"authorizedOnly": {"is now offered only to those who may call it", "is now offered to everyone"},
	"cancellable":    {"can now be cancelled", "can no longer be cancelled"},
	"broadcast":      {"is now announced to other tabs", "is no longer announced to other tabs"},
	"refresh":        {"now has the page redraw itself", "no longer has the page redraw itself"},
	"takesFiles":     {"now takes files", "no longer takes files"},
}

// describe words a change to a member of a tool's entry.
func describe(name string, was, is json.RawMessage) string {
	words, known := switches[name]
	switch {
	case !known:
		return transition(name, was, is)
	case string(is) == "true":
		return words[0]
	}
	return words[1]
}
