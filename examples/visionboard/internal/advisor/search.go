package advisor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

// A Hit is something that a search found.
type Hit struct {
	Kind string `json:"kind" jsonschema:"enum=goal,enum=milestone,enum=task,enum=document,enum=comment"`
	// For a comment, the ID of its task.
	ID      int64  `json:"id"`
	Title   string `json:"title,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

// A ranking lists entries by their index, best first.
type ranking []int

// Search finds every entry that has the query's words and, with an embedding model, those
// that are nearest to it in meaning. The best come first.
func (a Advisor) Search(ctx context.Context, b store.Board, query string) ([]Hit, Making, error) {
	making := Making{Method: ByWords}
	entries, err := b.Entries(ctx)
	if err != nil {
		return nil, making, err
	}
	words := newMatcher(query)
	found := byWords(entries, words)
	if a.Model.Embedding != "" {
		nearest, err := a.byMeaning(ctx, b, entries, query)
		if nearest != nil {
			making.Method, found = ByWordsAndMeaning, fuse(found, nearest)
		}
		if err := making.noteFailure(err, "Some matches by meaning may be missing"); err != nil {
			return nil, making, err
		}
	}
	hits := make([]Hit, len(found))
	for i, index := range found {
		entry := entries[index]
		hits[i] = Hit{entry.Kind, entry.ID, entry.Title, excerpt(entry.Body, words)}
	}
	return hits, making, nil
}

// byWords ranks the entries that have every word by how many are in the title.
func byWords(entries []store.Entry, words *matcher) (found ranking) {
	inTitle := map[int]int{}
	for i, entry := range entries {
		if count, _ := words.find(entry.Title + "\n" + entry.Body); count > 0 && count == len(words.terms) {
			found = append(found, i)
			inTitle[i], _ = words.find(entry.Title)
		}
	}
	return bestFirst(found, inTitle)
}

// fuse merges rankings by reciprocal rank, which needs no common scale for their scores.
func fuse(rankings ...ranking) (merged ranking) {
	scores := map[int]float64{}
	for _, each := range rankings {
		for rank, index := range each {
			if scores[index] == 0 {
				merged = append(merged, index)
			}
			scores[index] += 1 / float64(60+rank)
		}
	}
	return bestFirst(merged, scores)
}

func bestFirst[Score cmp.Ordered](found ranking, scores map[int]Score) ranking {
	slices.SortStableFunc(found, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return found
}

// excerpt starts a few words before the first that matches.
func excerpt(body string, words *matcher) string {
	_, first := words.find(body)
	before := strings.SplitAfter(body[:first], " ")
	if len(before) > 5 {
		body = "…" + strings.Join(before[len(before)-5:], "") + body[first:]
	}
	return clip(body, 100)
}
