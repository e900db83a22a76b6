package advisor

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/schema"
)

// A Roadmap is the milestones that were added together.
type Roadmap struct {
	Method     Method            `json:"method"`
	Milestones []store.Milestone `json:"milestones"`
	// For undo_roadmap.
	RoadmapID int64 `json:"roadmapId"`
}

const (
	maxSteps = 12
	maxTitle = 80
)

// A step becomes a milestone, which is due this long after the one before.
type step struct {
	title        string
	months, days int
}

// Roadmap drafts milestones from a description and adds them, one after another from today.
func (a Advisor) Roadmap(ctx context.Context, b store.Board, goalID int64, description string) (Roadmap, error) {
	method, draft := ByModel, a.draftByModel
	if a.Model.Chat == "" {
		method, draft = ByRules, draftByRules
	}
	steps, err := draft(ctx, description)
	if err != nil {
		return Roadmap{}, err
	}
	var milestones []store.Milestone
	due := time.Date(b.Now.Year(), b.Now.Month(), b.Now.Day(), 0, 0, 0, 0, time.UTC) // in which no day lacks an hour
	for _, s := range steps {
		due = addMonths(due, s.months).AddDate(0, 0, s.days)
		milestones = append(milestones, store.Milestone{Title: s.title, DueDate: due.Format(time.DateOnly)})
	}
	milestones, err = b.AddRoadmap(ctx, goalID, milestones)
	if err != nil {
		return Roadmap{}, err
	}
	return Roadmap{method, milestones, milestones[0].RoadmapID}, nil
}

// addMonths ends a month after 31 January on the last of February, where AddDate goes on into March.
func addMonths(date time.Time, months int) time.Time {
	later := date.AddDate(0, months, 0)
	if later.Day() != date.Day() {
		return later.AddDate(0, 0, -later.Day())
	}
	return later
}

type modelDraft struct {
	Milestones []modelStep `json:"milestones" jsonschema:"minItems=1,maxItems=12"`
}

type modelStep struct {
	Title store.Title `json:"title" jsonschema:"minLength=1,maxLength=80"`
	Weeks int         `json:"weeks" description:"How long it takes, after the one before." jsonschema:"minimum=1,maximum=52"`
}

func (a Advisor) draftByModel(ctx context.Context, description string) (steps []step, err error) {
	draft, err := ask[modelDraft](ctx, a, "drafting the milestones", "Break this project into milestones, in order.", description)
	for _, m := range draft.Milestones {
		steps = append(steps, step{title: string(m.Title), days: 7 * m.Weeks})
	}
	return steps, err
}

// length matches "3 weeks", "a few days" and "3w", but neither "Demo day" nor "3D".
const length = `((\d+|\b(an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|few|several|couple( of)?|next|this))[ -]?` +
	`(hour|hr|day|week|wk|fortnight|month|mo|quarter|year|yr)s?\b|\d+(w|(?-i:[hdmy]))\b)`

const monthName = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

var (
	timedStep = regexp.MustCompile(`(?i)^(.*\S)\s*\(([1-9]\d{0,2}) (day|week|month)s?\)$`)
	// firstOfSeveral matches a length of time that ends a step in the middle of a line.
	firstOfSeveral = regexp.MustCompile(`(?i)\(\s*` + length + `|` + length + `\s*([,;]|then\b)`)
	// otherTime matches a length of time, a number in brackets, or a date such as 2027-03-01 or March 3.
	otherTime = regexp.MustCompile(`(?i)` + length + `|\(\s*\d|\d[-/]\d+[-/]\d|` +
		`\b` + monthName + `\.? \d|\d(st|nd|rd|th)? ` + monthName + `\b`)
)

// draftByRules makes a step of each line, which is a title and then maybe how long it takes, in
// brackets. It never alters a title, and refuses a line whose length it would have to guess.
func draftByRules(_ context.Context, description string) (steps []step, err error) {
	refuse := func(format string, args ...any) error {
		return schema.Fault{Path: "description", Message: fmt.Sprintf(format, args...) +
			`; write one step to a line, ending in a whole number of days, weeks or months, as in "Build the prototype (3 weeks)"`}
	}
	for line := range strings.Lines(description) {
		s := step{title: strings.TrimSpace(line), days: 14}
		if parts := timedStep.FindStringSubmatch(s.title); parts != nil {
			count, _ := strconv.Atoi(parts[2]) // three digits at most
			unit := map[string]step{"day": {days: 1}, "week": {days: 7}, "month": {months: 1}}[strings.ToLower(parts[3])]
			s = step{parts[1], count * unit.months, count * unit.days}
		} else if otherTime.MatchString(s.title) {
			return nil, refuse("does not say clearly how long “%s” takes", clip(s.title, maxTitle))
		}
		if firstOfSeveral.MatchString(s.title) {
			return nil, refuse("has more than one step in the line “%s”", clip(strings.TrimSpace(line), maxTitle))
		}
		if utf8.RuneCountInString(s.title) > maxTitle {
			return nil, refuse("has a step of over %d characters", maxTitle)
		}
		if err := store.Title(s.title).Validate(); err == nil {
			steps = append(steps, s)
		} else if s.title != "" {
			return nil, refuse("has a step whose title %v", err)
		}
	}
	if len(steps) == 0 || len(steps) > maxSteps {
		return nil, refuse("has %d steps, and needs 1 to %d", len(steps), maxSteps)
	}
	return steps, nil
}
