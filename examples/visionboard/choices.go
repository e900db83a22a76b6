package main

import (
	"fmt"
	"slices"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// choicesOf turns a list into choices. The same ones fill a person's select and an agent's schema.
func choicesOf(list any) ([]webmcp.Choice, error) {
	switch list := list.(type) {
	case []store.Goal:
		return labelled(list, func(g store.Goal) (any, string) { return g.ID, g.Title }), nil
	case []store.Milestone:
		return labelled(list, func(m store.Milestone) (any, string) { return m.ID, m.Title }), nil
	case []store.Task:
		return labelled(list, func(t store.Task) (any, string) { return t.ID, t.Title }), nil
	case []store.Document:
		return labelled(list, func(d store.Document) (any, string) { return d.ID, d.Title }), nil
	case []store.Image:
		return labelled(list, func(i store.Image) (any, string) { return i.ID, fmt.Sprintf("%s (%d)", i.Name, i.ID) }), nil
	case []store.Member:
		return labelled(list, func(m store.Member) (any, string) { return m.ID, m.Name }), nil
	case []store.Status:
		return labelled(list, func(s store.Status) (any, string) { return s, words(s) }), nil
	}
	return nil, fmt.Errorf("a %T has no labels", list)
}

func labelled[T any](list []T, label func(T) (any, string)) []webmcp.Choice {
	choices := make([]webmcp.Choice, len(list))
	for i, item := range list {
		choices[i].Value, choices[i].Label = label(item)
	}
	return choices
}

// roadmapChoices names each generated roadmap by its first milestone, newest first.
func roadmapChoices(milestones []store.Milestone) []webmcp.Choice {
	byRoadmap, ids := map[int64][]store.Milestone{}, []int64{}
	for _, m := range milestones {
		if m.RoadmapID != 0 {
			byRoadmap[m.RoadmapID], ids = append(byRoadmap[m.RoadmapID], m), append(ids, m.RoadmapID)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return labelled(slices.Compact(ids), func(id int64) (any, string) {
		first, others := byRoadmap[id][0], len(byRoadmap[id])-1
		if others == 0 {
			return id, first.Title
		}
		return id, fmt.Sprintf("%s, and %d more", first.Title, others)
	})
}
