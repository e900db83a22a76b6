package source

import (
	"go/ast"
	"regexp"
	"strings"
)

// annotation matches a line that is written for a program: go-swagger's, swaggo's, Kubernetes', cgo's or a linter's.
var annotation = regexp.MustCompile(`(?i)^(swagger:|nolint\b|line \S*:\d|[@+][a-z]|(required|read ?only|in|example|default|enum|unique|pattern|` +
	`type|format|multiple ?of|collection ?format|(min|max)(imum)?( ?(length|len|items))?|items\.\S+) ?:)`)

// prose returns what a comment says to a person, with each paragraph on one line.
func prose(comment *ast.CommentGroup) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(comment.Text(), "\n\n") {
		var words []string
		for line := range strings.Lines(paragraph) {
			line = strings.TrimPrefix(strings.TrimSpace(line), "@Description ")
			// In the middle of a sentence, such a word is only where the line happened to wrap.
			startsSentence := len(words) == 0 || strings.HasSuffix(words[len(words)-1], ".") || len(strings.Fields(line)) <= 3
			if !startsSentence || !annotation.MatchString(line) {
				words = append(words, strings.Fields(line)...)
			}
		}
		if len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
