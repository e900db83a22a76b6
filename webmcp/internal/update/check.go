package update

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gowebmcp/sdk/schema/shape"
)

// A checker finds the fields that have no source.
type checker struct {
	*Plan
	// seen has what check returned for each definition, so that a recursive type ends.
	seen map[visit]bool
	gaps []gap
}

type visit struct {
	definition *shape.Shape
	at         position
	isSent     bool
}

// A gap is a field that has no source.
type gap struct{ path, reason string }

const (
	optional   = "the agent may leave out"
	hidden     = "a rule hides"
	unreadable = "a read cannot give a secret or a file, such as"
	notRead    = "the read does not give"
	mistyped   = "the read gives another type for"
)

func (c *checker) checkBody() {
	body := c.body()
	at := c.top()
	at.safeToOmit = at.safeToOmit || c.safeToOmit[fieldOf(c.Input, c.Body).Shape]
	switch isSent := c.Body == "" || c.Input.Requires(c.Body); {
	case body == nil && at.resets && !at.safeToOmit && !c.reads():
		c.gaps = append(c.gaps, gap{c.Body, hidden})
	case body == nil:
	case !isSent && at.resets && !at.safeToOmit && !c.reads():
		c.gaps = append(c.gaps, gap{c.Body, optional})
	case c.Style != Replace && body.Resolve().Items != nil: // a batch of patches
		c.check(body.Resolve().Items, at.item(), true)
	default:
		c.check(body, at, isSent)
	}
}

// check looks at the fields within a value. The agent can be made to send the value if isSent is true.
// It reports whether the agent must, since the value holds something that the read cannot give.
func (c *checker) check(s *shape.Shape, at position, isSent bool) (needsAgent bool) {
	if s == nil || s.Role == shape.File {
		return false
	}
	if s.Ref != nil {
		key := visit{s.Ref, at, isSent}
		key.at.path = ""
		if _, isSeen := c.seen[key]; !isSeen {
			c.seen[key] = false
			c.seen[key] = c.check(s.Ref, at, isSent)
		}
		return c.seen[key]
	}
	for _, field := range allFields(s) {
		needsAgent = c.checkField(s, field, at, isSent) || needsAgent
	}
	for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
		needsAgent = c.check(branch, at.branch(s, branch), isSent) || needsAgent
	}
	item, entry := at.item(), at.entry()
	item.resets, item.replaced = true, true
	entry.resets, entry.replaced = at.resets || c.Style == Mask, at.replaced || at.unread && (at.resets || c.Style == Mask)
	// No entry of a merged map can be required. Where a list is only sent if the agent names it, the agent sends its items.
	needsAgent = c.check(valuesOf(s), entry, isSent && entry.replaced) || needsAgent
	return c.check(s.Items, item, isSent || !at.resets) && at.resets || needsAgent
}

func (c *checker) checkField(object *shape.Shape, field shape.Field, outer position, isSent bool) (needsAgent bool) {
	at := c.member(outer, field)
	mustBeNamed := !at.hidden && object.Requires(field.Name)
	if !c.inBody(at.path) || isReadOnly(field) || at.safeToOmit || at.hidden && !at.resets {
		return false
	}
	reason := ""
	switch {
	case !at.resets:
	case !outer.unread:
		reason = whyNotRead(field, outer, at)
	case at.hidden:
		reason = hidden
	case !mustBeNamed && (!at.replaced || isUnreadable(field.Shape)):
		reason = optional
	}
	switch isSent = isSent && mustBeNamed; {
	case reason == "":
		needsAgent = c.check(field.Shape, at, isSent)
	case isSent:
		needsAgent, c.unread[field.Shape], at.unread = true, true, true
		c.check(field.Shape, at, true)
	default:
		c.gaps = append(c.gaps, gap{at.path, reason})
	}
	c.fromAgent[field.Shape] = c.fromAgent[field.Shape] || needsAgent
	return needsAgent
}

// whyNotRead returns "" unless the declaration shows that a read cannot supply a field.
func whyNotRead(field shape.Field, outer, at position) string {
	switch {
	case isUnreadable(field.Shape, at.record, at.result):
		return unreadable
	case at.record == nil && listsFields(outer.record):
		return notRead
	case differInType(field.Shape, at.record, maxCompared):
		return mistyped
	}
	return ""
}

// maxCompared ends the comparison of a list that holds itself.
const maxCompared = 8

func differInType(takes, gives *shape.Shape, depth int) bool {
	taken, given := kindsOf(takes), kindsOf(gives)
	if taken == nil || given == nil || depth == 0 {
		return false
	}
	inner := position{record: gives, result: takes}
	return !slices.ContainsFunc(given, func(kind string) bool { return slices.Contains(taken, kind) }) ||
		differInType(inner.item().result, inner.item().record, depth-1) || differInType(inner.entry().result, inner.entry().record, depth-1)
}

// error names the fields that have no source, and shows the options that would give them one.
func (c *checker) error() error {
	if len(c.gaps) == 0 {
		return nil
	}
	var causes, all, shown []string
	for _, reason := range []string{optional, hidden, unreadable, notRead, mistyped} {
		var paths []string
		for _, each := range c.gaps {
			if path := strconv.Quote(each.path); each.reason == reason && !slices.Contains(all, path) {
				paths, all = append(paths, path), append(all, path)
			}
		}
		if paths != nil {
			causes = append(causes, reason+" "+strings.Join(paths, ", "))
		}
	}
	for _, each := range c.gaps {
		for _, path := range c.toRequire(each.path) {
			if path = strconv.Quote(path); !slices.Contains(shown, path) {
				shown = append(shown, path)
			}
		}
	}
	var remedies []string
	if _, path, _ := strings.Cut(c.Route, " "); !c.reads() && !c.Documented {
		remedies = append(remedies, fmt.Sprintf("to read the record first, by its own path: webmcp.MergeFrom(%q)", "GET "+path))
	} else if !c.reads() { // the document's GET of this path would have been used, if it gave the record
		remedies = append(remedies, `if another path gives the record: webmcp.MergeFrom("GET /that/path")`)
	}
	remedies = append(remedies, "if the route keeps what is left out: webmcp.SafeToOmit("+strings.Join(all, ", ")+")")
	if shown != nil {
		remedies = append(remedies, "to have the agent always send the value: webmcp.ForInput(schema.Required("+strings.Join(shown, ", ")+"))")
	}
	if c.Style == Replace {
		remedies = append(remedies, "if the route creates or acts, and replaces no record: webmcp.SafeToOmit()")
	}
	return fmt.Errorf("%s could erase fields that the agent did not name, since %s. Add one of these options:\n\t%s",
		c.Route, strings.Join(causes, ", and "), strings.Join(remedies, "\n\t"))
}

// toRequire returns the optional fields on the way to a field, and itself. It returns nil if requiring them would not help.
func (c *checker) toRequire(path string) (paths []string) {
	s, walked := c.Input, ""
	for name := range strings.SplitSeq(path, ".") {
		walked = strings.TrimPrefix(walked+"."+name, ".")
		held := s.Held()
		i := slices.IndexFunc(held, func(object *shape.Shape) bool { return object.Field(name) != nil })
		// Neither the entries of a merged map nor every level of a recursive type can be required.
		if i < 0 || slices.ContainsFunc(held[:i], func(s *shape.Shape) bool { return s.Ref != nil || c.reads() && isMap(s) }) {
			return nil
		}
		if s = held[i].Field(name); !held[i].Requires(name) {
			paths = append(paths, walked)
		}
	}
	return paths
}
