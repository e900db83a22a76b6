package advisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

// A Digest is what a stand-up meeting would say.
type Digest struct {
	Making
	Standup
}

// Standup is the part of a digest that a model may write.
type Standup struct {
	Completed []string `json:"completed" jsonschema:"maxItems=5,maxLength=220"`
	InFlight  []string `json:"inFlight" jsonschema:"maxItems=5,maxLength=220"`
	Blocked   []string `json:"blocked" jsonschema:"maxItems=5,maxLength=220"`
}

// mention names a task so that an agent can act on it without a search.
func mention(task store.Task) string {
	return fmt.Sprintf("“%s” (task %d, in %s)", clip(task.Title, 50), task.ID, clip(task.Milestone, 30))
}

// Digest covers the last week's finished tasks, newest first, and all that are under way or blocked.
func (a Advisor) Digest(ctx context.Context, b store.Board) (Digest, error) {
	tasks, err := b.Tasks(ctx)
	if err != nil {
		return Digest{}, err
	}
	var s Standup
	for _, task := range tasks {
		line := clip(task.Assignee, 20) + ": " + mention(task)
		switch {
		case task.BlockedBy != "":
			s.Blocked = append(s.Blocked, line+". "+clip(task.BlockedBy, 60))
		case task.Status == store.InProgress:
			s.InFlight = append(s.InFlight, line)
		case task.Status == store.Done && task.MovedLately:
			s.Completed = append(s.Completed, line)
		}
	}
	computed := Digest{Making{Method: Computed}, Standup{few(s.Completed, 5), few(s.InFlight, 5), few(s.Blocked, 5)}}
	if a.Model.Chat == "" {
		return computed, nil
	}
	s, err = ask[Standup](ctx, a, "writing the digest", "Condense these tasks into a team's stand-up digest. Keep each task's number and milestone. Invent nothing.",
		Standup{few(s.Completed, 50), few(s.InFlight, 50), few(s.Blocked, 50)})
	if err != nil {
		err = computed.noteFailure(err, "This is computed")
		return computed, err
	}
	return Digest{Making{Method: ByModel}, s}, nil
}

// A Summary is for someone who has a minute.
type Summary struct {
	Making
	// How many goals are in each state. This is always computed.
	GoalHealth map[store.Health]int `json:"goalHealth"`
	// The goals that are not on track, worst first. This is always computed.
	Troubled []string `json:"troubledGoals,omitempty"`
	Advice
}

// Advice is the part of a summary that a model may write.
type Advice struct {
	Headline        string   `json:"headline" jsonschema:"minLength=1,maxLength=200"`
	Risks           []string `json:"risks" jsonschema:"maxItems=4,maxLength=220"`
	Recommendations []string `json:"recommendations" jsonschema:"maxItems=4,maxLength=220"`
}

// Summary weighs the goals against what holds their tasks up.
func (a Advisor) Summary(ctx context.Context, b store.Board) (Summary, error) {
	goals, goalsErr := b.Goals(ctx)
	tasks, tasksErr := b.Tasks(ctx)
	if err := errors.Join(goalsErr, tasksErr); err != nil {
		return Summary{}, err
	}
	s := Summary{Making: Making{Method: Computed}, GoalHealth: map[store.Health]int{store.OnTrack: 0, store.AtRisk: 0, store.OffTrack: 0}}
	warn := func(risk, recommendation string) {
		s.Risks, s.Recommendations = append(s.Risks, risk), append(s.Recommendations, recommendation)
	}
	ranks := map[store.Health]int{store.AtRisk: 1, store.OffTrack: 2}
	slices.SortStableFunc(goals, func(a, b store.Goal) int { return cmp.Or(ranks[b.Health]-ranks[a.Health], b.Troubled-a.Troubled) })
	for _, goal := range goals {
		s.GoalHealth[goal.Health]++
		if goal.Health != store.OnTrack {
			s.Troubled = append(s.Troubled, fmt.Sprintf("“%s” (goal %d) is %s", clip(goal.Title, 50), goal.ID, strings.ReplaceAll(string(goal.Health), "_", " ")))
		}
		if goal.Health == store.OffTrack {
			title := clip(goal.Title, 50)
			warn(fmt.Sprintf("“%s” was due on %s and is %d%% done.", title, goal.TargetDate, goal.Progress), "Cut the scope of “"+title+"”, or agree a new date.")
		}
	}
	for _, task := range tasks {
		if title := clip(task.Title, 50); task.BlockedBy != "" {
			warn(mention(task)+" is blocked: "+clip(task.BlockedBy, 60), "Help "+clip(task.Assignee, 20)+" to unblock “"+title+"”.")
		} else if task.Overdue {
			warn(mention(task)+" is overdue since "+task.Due+".", "Finish “"+title+"” before starting more.")
		}
	}
	s.Headline = fmt.Sprintf("Goals on track: %d of %d.", s.GoalHealth[store.OnTrack], len(goals))
	facts := map[string]any{"goals": goals, "risks": few(s.Risks, 50)}
	s.Risks, s.Recommendations = few(s.Risks, 4), few(s.Recommendations, 4)
	if a.Model.Chat == "" {
		return s, nil
	}
	advice, err := ask[Advice](ctx, a, "writing the summary", "Write an executive summary of these goals and risks. Keep each task's number and milestone. Invent nothing.", facts)
	if err != nil {
		err = s.noteFailure(err, "This is computed")
		return s, err
	}
	return Summary{Making{Method: ByModel}, s.GoalHealth, s.Troubled, advice}, nil
}
