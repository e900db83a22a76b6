package route

import (
	"html"
	"slices"
	"strings"
)

// maxComplaints bounds the work on a page that a pattern matches very often.
const maxComplaints = 20

// Complaints reports whether the options' Refusal matches a body, and returns the text of
// the first group that took part in each match.
func (o *Options) Complaints(body []byte) (text string, found bool) {
	if o.Refusal == nil {
		return "", false
	}
	var complaints []string
	for _, match := range o.Refusal.FindAllSubmatchIndex(body, maxComplaints) {
		found = true
		if slices.ContainsFunc(match[2:], func(bound int) bool { return bound >= 0 }) {
			start, end := firstGroup(match)
			complaints = append(complaints, strings.TrimSpace(html.UnescapeString(string(body[start:end]))))
		}
	}
	return joinNonEmpty(complaints, " "), found
}
