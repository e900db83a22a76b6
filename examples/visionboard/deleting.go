package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// These say what will go before an agent deletes it. An error refuses the call, and no one is asked.

func askToDeleteGoal(ctx context.Context, in DeleteGoal) (*webmcp.Question, error) {
	goal, err := board(ctx).Goal(ctx, in.GoalID)
	return deletion("Delete the goal “%s”? Its milestones and their tasks stay.", goal.Title), err
}

func askToDeleteMilestone(ctx context.Context, in DeleteMilestone) (*webmcp.Question, error) {
	milestone, err := board(ctx).Milestone(ctx, in.MilestoneID)
	return deletion("Delete the milestone “%s”, due on %s?", milestone.Title, milestone.DueDate), errors.Join(err, store.CheckEmpty(milestone))
}

func askToUndoRoadmap(ctx context.Context, in UndoRoadmap) (*webmcp.Question, error) {
	milestones, err := board(ctx).Roadmap(ctx, in.RoadmapID)
	var list strings.Builder
	for _, m := range milestones {
		list.WriteString("\n• " + m.Title)
	}
	return deletion("Delete %s?%s", counted(len(milestones), "milestone"), &list), errors.Join(err, store.CheckEmpty(milestones...))
}

func askToDeleteTask(ctx context.Context, in DeleteTask) (*webmcp.Question, error) {
	task, err := getTask(ctx, GetTask{TaskID: in.TaskID})
	return deletion("Delete %s’s task “%s”, with its %s and %s?", task.Assignee, task.Title,
		counted(task.Comments.Total, "comment"), counted(len(task.Images), "image")), err
}

func askToDeleteImage(ctx context.Context, in DeleteImage) (*webmcp.Question, error) {
	image, err := board(ctx).Image(ctx, in.ImageID)
	return deletion("Delete the image “%s” from the task “%s”?", image.Name, image.Task), err
}

func deletion(format string, args ...any) *webmcp.Question {
	return &webmcp.Question{Text: fmt.Sprintf(format, args...), Allow: "Delete for good"}
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
