package pattern_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gowebmcp/sdk/schema/internal/pattern"
)

var pieces = strings.Fields(`a b K é 😀 . ^ $ | * + ? *? {2} {1,} { } ] - / \. \- \_ \/ \d \D \w \W \s \S \b \B \A \z \n \t \x41 \x{e9} \u0041 \u{1F600}
	\pL \p{L} \p{Lu} \P{L} \p{Greek} \p{Script=Greek} \Qa.\E \0 \101 \a \cJ (a) (?:a|b) (?P<n>a) (?<m>b) (?i) (?s) (?m) (?U) (?i:k) [a-c] [^a] [\s] [^\S] [\w-] [\w-.]
	[a\-z] [[:alpha:]] [[:^digit:]] []a] [^]a] [] [^] [\b] [.] [[] [\d\s] [\pL] [\u0020-\u007e]`)

var texts = []string{"", "a", "A", "b", "ab", "aa", "k", "K", "\u212a", "é", "α", "😀", "1", "-", "_", "/", ".", "a.", " ", "\u00a0", "\n", "\r", "\v", "a\nb", "]", "{", "\b", "\a"}

// inNode compiles each pattern as a client does, and tries it on each text. It gives null
// for a pattern that is not valid.
func inNode(t *testing.T, patterns []string) (matches [][]bool) {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("node is not installed")
	}
	input, _ := json.Marshal(map[string][]string{"patterns": patterns, "texts": texts})
	node := exec.CommandContext(t.Context(), "node", "testdata/match.mjs")
	node.Stdin = bytes.NewReader(input)
	output, err := node.Output()
	if err == nil {
		err = json.Unmarshal(output, &matches)
	}
	if err != nil {
		t.Fatal(err)
	}
	return matches
}

func TestAPublishedPatternMeansTheSameInJavaScript(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var sources, published []string
	for range 1500 {
		source := ""
		for range 1 + r.IntN(4) {
			source += pieces[r.IntN(len(pieces))]
		}
		portable, err := pattern.Portable(source)
		if _, goErr := regexp.Compile(source); err != nil && goErr == nil {
			t.Errorf("%s is valid in Go, yet refused: %v", source, err)
		}
		if err == nil {
			sources, published = append(sources, source), append(published, portable)
		}
	}
	asWritten, asPublished := inNode(t, sources), inNode(t, published)
	for i, source := range sources {
		compiled, err := pattern.Compile(source)
		if err != nil || asPublished[i] == nil {
			t.Errorf("%s is published as %.80s, which is not valid: %v", source, published[i], err)
			continue
		}
		if asWritten[i] != nil && published[i] != source {
			t.Errorf("%s is valid in JavaScript, yet published as %.80s", source, published[i])
		}
		for j, text := range texts {
			if got, want := compiled.MatchString(text), asPublished[i][j]; got != want {
				t.Errorf("%s, published as %.80s, on %q: got %v, and JavaScript %v", source, published[i], text, got, want)
				break
			}
		}
	}
}
