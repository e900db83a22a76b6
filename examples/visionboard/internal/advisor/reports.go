package advisor

import (
	"context"
	"errors"
	"fmt"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/model"
	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
)

// A Digest is what a stand-up meeting would say.
type Digest struct {
	Method Method `json:"method"`
	Standup
}

// Standup is the part of a digest that a model may write.
type Standup struct {
	Completed []string `json:"completed" jsonschema:"maxItems=5,maxLength=140"`
	InFlight  []string `json:"inFlight" jsonschema:"maxItems=5,maxLength=140"`
	Blocked   []string `json:"blocked" jsonschema:"maxItems=5,maxLength=140"`
}

// Digest covers the last week's finished tasks, and all that are under way or blocked.
func (a Advisor) Digest(ctx context.Context, b store.Board) (Digest, error) {
	tasks, err := b.Tasks(ctx)
	if err != nil {
		return Digest{}, err
	}
	var s Standup
	for _, task := range tasks {
		line := fmt.Sprintf("%s (%s)", clip(task.Title, 50), clip(task.Assignee, 20))
		switch {
		case task.BlockedBy != "":
			s.Blocked = append(s.Blocked, line+": "+clip(task.BlockedBy, 60))
		case task.Status == "in_progress":
			s.InFlight = append(s.InFlight, line)
		case task.Status == "done" && task.MovedLately:
			s.Completed = append(s.Completed, line)
		}
	}
	if a.Model.Chat == "" {
		return Digest{"computed", Standup{few(s.Completed, 5), few(s.InFlight, 5), few(s.Blocked, 5)}}, nil
	}
	s, err = model.Ask[Standup](ctx, a.Model, "Condense these tasks into a team's stand-up digest. Invent nothing.",
		Standup{few(s.Completed, 50), few(s.InFlight, 50), few(s.Blocked, 50)})
	return Digest{"model", s}, err
}

// A Summary is for someone who has a minute.
type Summary struct {
	Method Method `json:"method"`
	// GoalHealth counts the goals in each state. It is always computed.
	GoalHealth map[store.Health]int `json:"goalHealth"`
	Advice
}

// Advice is the part of a summary that a model may write.
type Advice struct {
	Headline        string   `json:"headline" jsonschema:"minLength=1,maxLength=200"`
	Risks           []string `json:"risks" jsonschema:"maxItems=4,maxLength=160"`
	Recommendations []string `json:"recommendations" jsonschema:"maxItems=4,maxLength=160"`
}

// Summary weighs the goals against what holds their tasks up.
func (a Advisor) Summary(ctx context.Context, b store.Board) (Summary, error) {
	goals, goalsErr := b.Goals(ctx)
	tasks, tasksErr := b.Tasks(ctx)
	if err := errors.Join(goalsErr, tasksErr); err != nil {
		return Summary{}, err
	}
	s := Summary{Method: "computed", GoalHealth: map[store.Health]int{"on_track": 0, "at_risk": 0, "off_track": 0}}
	warn := func(risk, recommendation string) {
		s.Risks, s.Recommendations = append(s.Risks, risk), append(s.Recommendations, recommendation)
	}
	for _, goal := range goals {
		if s.GoalHealth[goal.Health]++; goal.Health == "off_track" {
			title := clip(goal.Title, 50)
			warn(fmt.Sprintf("“%s” was due on %s and is %d%% done.", title, goal.TargetDate, goal.Progress), "Cut the scope of “"+title+"”, or agree a new date.")
		}
	}
	for _, task := range tasks {
		if title := clip(task.Title, 50); task.BlockedBy != "" {
			warn("“"+title+"” is blocked: "+clip(task.BlockedBy, 60), "Help "+clip(task.Assignee, 20)+" to unblock “"+title+"”.")
		} else if task.Overdue {
			warn("“"+title+"” is overdue.", "Finish “"+title+"” before starting more.")
		}
	}
	s.Headline = fmt.Sprintf("Goals on track: %d of %d.", s.GoalHealth["on_track"], len(goals))
	if a.Model.Chat == "" {
		s.Risks, s.Recommendations = few(s.Risks, 4), few(s.Recommendations, 4)
		return s, nil
	}
	advice, err := model.Ask[Advice](ctx, a.Model, "Write an executive summary of these goals and risks. Invent nothing.",
		map[string]any{"goals": goals, "risks": few(s.Risks, 50)})
	return Summary{"model", s.GoalHealth, advice}, err
}
