package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// say prints a line. Pages write much of the text, so none of it may steer the terminal.
func say(w io.Writer, format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	_, _ = fmt.Fprintln(w, line.String())
}

// print writes a value as JSON: on one line for programs, or indented for people.
func (c *command) print(value any) error {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	if enc.SetEscapeHTML(false); !c.json {
		enc.SetIndent("", "  ")
	}
	if err := enc.Encode(value); err != nil {
		return err
	}
	say(c.stdout, "%s", strings.TrimSpace(out.String()))
	return nil
}
