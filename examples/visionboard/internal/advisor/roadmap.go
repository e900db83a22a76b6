package advisor

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
)

// A Roadmap is the milestones that were added.
type Roadmap struct {
	Method     Method            `json:"method"`
	Milestones []store.Milestone `json:"milestones"`
}

const maxSteps = 12

type draft struct {
	Steps []step `json:"milestones" jsonschema:"minItems=1,maxItems=12"`
}

type step struct {
	Title string `json:"title" jsonschema:"maxLength=80,pattern=\\S"`
	Weeks int    `json:"weeks" description:"How long it takes, after the one before." jsonschema:"minimum=1,maximum=52"`
}

// Roadmap drafts milestones from a description and adds them, one after another from today.
func (a Advisor) Roadmap(ctx context.Context, b store.Board, goalID int64, description string) (roadmap Roadmap, err error) {
	var d draft
	if a.Model.Chat == "" {
		roadmap.Method = "rules"
		d, err = draftByRules(description)
	} else {
		roadmap.Method = "model"
		d, err = model.Ask[draft](ctx, a.Model, "Break this project into milestones, in order.", description)
	}
	if err != nil {
		return roadmap, err
	}
	due := time.Now().UTC()
	for _, s := range d.Steps {
		due = due.AddDate(0, 0, 7*s.Weeks)
		roadmap.Milestones = append(roadmap.Milestones, store.Milestone{Title: s.Title, DueDate: due.Format(time.DateOnly)})
	}
	return roadmap, b.AddMilestones(ctx, goalID, roadmap.Milestones)
}

var (
	stepBreak = regexp.MustCompile(`(?i)\n|[.;!?](\s|$)|,?\s(and )?(then|finally|after that)\b`)
	listMark  = regexp.MustCompile(`(?m)^\s*([-*•]|\d+[.)])\s+`)
	leadIn    = regexp.MustCompile(`(?i)^(first|next|then|finally|after that)\b,?\s*`)
	duration  = regexp.MustCompile(`(?i)\(?\b((in|for|over|within) )?([1-9]\d?) (week|month)s?\b\)?`)
)

// draftByRules makes a step of each line, sentence or "then". One takes two weeks unless it says how long.
func draftByRules(description string) (d draft, err error) {
	for _, part := range stepBreak.Split(listMark.ReplaceAllString(description, ""), -1) {
		weeks := 2
		if m := duration.FindStringSubmatch(part); m != nil {
			if weeks, _ = strconv.Atoi(m[3]); strings.EqualFold(m[4], "month") {
				weeks *= 4
			}
			part = strings.Replace(part, m[0], "", 1)
		}
		title := []rune(leadIn.ReplaceAllString(strings.Trim(strings.Join(strings.Fields(part), " "), " ,"), ""))
		if strings.ContainsFunc(string(title), unicode.IsLetter) {
			title[0] = unicode.ToUpper(title[0])
			d.Steps = append(d.Steps, step{clip(string(title), 80), weeks})
		}
	}
	if len(d.Steps) == 0 || len(d.Steps) > maxSteps {
		return d, schema.Fault{Path: "description", Message: fmt.Sprintf("it has %d steps; write 1 to %d, one to a line or sentence", len(d.Steps), maxSteps)}
	}
	return d, nil
}
