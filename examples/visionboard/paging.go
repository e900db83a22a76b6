package main

import "encoding/json"

// An agent's page has so many items, or fewer if their JSON would pass Chrome's advice on size.
const (
	pageItems = 6
	pageBytes = 1400
)

// Paging is part of the input of every list.
type Paging struct {
	// Which page of results.
	Page int `json:"page,omitempty" jsonschema:"default=1,minimum=1,maximum=100000"`
}

// A Page is part of a list.
type Page[T any] struct {
	Items    []T `json:"items"`
	Total    int `json:"total"`
	NextPage int `json:"nextPage,omitempty"`
}

// pageOf returns a page for an agent.
func pageOf[T any](items []T, p Paging) Page[T] {
	return cutPage(items, p.Page, func(rest []T) int {
		count := min(pageItems, len(rest))
		for ; count > 1; count-- {
			if data, _ := json.Marshal(rest[:count]); len(data) <= pageBytes { // rows always encode
				break
			}
		}
		return count
	})
}

// cutPage returns the page of that number, where fits says how many of the remaining items make one.
func cutPage[T any](items []T, number int, fits func(rest []T) int) Page[T] {
	rest := items
	for skipped := 1; skipped < number && len(rest) > 0; skipped++ {
		rest = rest[fits(rest):]
	}
	page := Page[T]{Items: rest[:fits(rest)], Total: len(items)}
	if len(page.Items) < len(rest) {
		page.NextPage = number + 1
	}
	return page
}
