package store

import (
	"context"
	"fmt"
	"strings"
)

// An Activity is a line of the log.
type Activity struct {
	Who  string `json:"who"`
	What string `json:"what"`
	// In UTC.
	At       string `json:"at"`
	ViaAgent bool   `json:"viaAgent,omitempty"`
}

// Activity returns the log, newest first.
func (b Board) Activity(ctx context.Context) ([]Activity, error) {
	return all[Activity](ctx, b.db.sql, `SELECT name, what, substr(at, 1, 16), via_agent FROM activity a
		JOIN users u ON u.id = user_id WHERE workspace_id = ? ORDER BY a.id DESC`, b.ID)
}

// A changelog collects, for one line of the log, what an edit really changed.
type changelog []string

// note adds a phrase if a value has changed.
func (c *changelog) note(before, after any, format string, args ...any) {
	if before != after {
		*c = append(*c, fmt.Sprintf(format, args...))
	}
}

// noteDate is note for a date, which may have been cleared.
func (c *changelog) noteDate(title, before, after string) {
	if after == "" {
		c.note(before, after, "cleared the date of “%s”", title)
	} else {
		c.note(before, after, "made “%s” due on %s", title, after)
	}
}

func (c *changelog) String() string { return strings.Join(*c, ", and ") }
