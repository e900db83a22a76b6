package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/gowebmcp/sdk/examples/visionboard/internal/store"
	"github.com/gowebmcp/sdk/webmcp"
)

// Read one task, with its images and its comments, newest first.
type GetTask struct {
	webmcp.Tool `name:"get_task" scope:"tasks" hints:"readonly,untrusted"`

	TaskID int64 `json:"taskId"` // From list_tasks or search_workspace.
	Paging
}

type TaskDetails struct {
	store.Task
	Images   []store.Image       `json:"images,omitempty"`
	Comments Page[store.Comment] `json:"comments"`
}

func getTask(ctx context.Context, in GetTask) (TaskDetails, error) {
	b := board(ctx)
	task, taskErr := b.Task(ctx, in.TaskID)
	images, imagesErr := b.Images(ctx, in.TaskID)
	comments, commentsErr := b.Comments(ctx, in.TaskID)
	return TaskDetails{task, images, pageOf(comments, in.Paging)}, errors.Join(taskErr, imagesErr, commentsErr)
}

// Comment on the task whose dialog is open.
type CommentOnTask struct {
	webmcp.Tool `name:"comment_on_task" scope:"task"`

	TaskID int64      `json:"taskId" from:"scope"`
	Text   store.Text `json:"text" jsonschema:"minLength=1,maxLength=2000"` // The comment.
}

func commentOnTask(ctx context.Context, in CommentOnTask) (store.Comment, error) {
	return board(ctx).AddComment(ctx, in.TaskID, string(in.Text))
}

// Comment on any task by its ID, without opening it.
type AddComment struct {
	webmcp.Tool `name:"add_comment" scope:"workspace"`

	TaskID int64      `json:"taskId"`                                       // From look_up or search_workspace.
	Text   store.Text `json:"text" jsonschema:"minLength=1,maxLength=2000"` // The comment.
}

func addComment(ctx context.Context, in AddComment) (store.Comment, error) {
	return commentOnTask(ctx, CommentOnTask(in))
}

// Attach an image to the task whose dialog is open.
type AttachImage struct {
	webmcp.Tool `name:"attach_image" scope:"task"`

	TaskID int64       `json:"taskId" from:"scope"`
	Image  webmcp.File `json:"image" maxBytes:"5000000" accept:"image/png,image/jpeg,image/gif,image/webp"` // The picture.
}

func attachImage(ctx context.Context, in AttachImage) (store.Image, error) {
	// A file's media type is only its sender's claim, and this one is served back to browsers.
	mediaType := http.DetectContentType(in.Image.Data)
	if err := checkPicture(mediaType, in.Image.Data); err != nil {
		return store.Image{}, err
	}
	name := fmt.Sprintf("%.60s", in.Image.Name)
	return board(ctx).AttachImage(ctx, in.TaskID, store.Image{Name: name, MediaType: mediaType, Data: in.Image.Data})
}

// Have the person pick an image from their device, and attach it to a task.
type AskForImage struct {
	webmcp.Tool `name:"ask_for_image" title:"Attach an image" scope:"tasks"`

	TaskID int64       `json:"taskId" choices:"scope" jsonschema:"title=Task"`                                                                     // The task to attach it to.
	Image  webmcp.File `json:"image" from:"person" jsonschema:"title=Image" maxBytes:"5000000" accept:"image/png,image/jpeg,image/gif,image/webp"` // The picture.
}

func askForImage(ctx context.Context, in AskForImage) (store.Image, error) {
	return attachImage(ctx, AttachImage(in))
}

// Delete an image from its task for good.
type DeleteImage struct {
	webmcp.Tool `name:"delete_image" title:"Delete an image" scope:"tasks" hints:"consequential,untrusted"`

	ImageID int64 `json:"imageId"` // From get_task.
}

func deleteImage(ctx context.Context, in DeleteImage) (store.Image, error) {
	return board(ctx).DeleteImage(ctx, in.ImageID)
}

func (a *app) serveImage(w http.ResponseWriter, req *http.Request) {
	id, _ := strconv.ParseInt(req.PathValue("id"), 10, 64) // nonsense is not found
	image, err := board(req.Context()).Image(req.Context(), id)
	if err != nil {
		a.refusePage(w, req, explain(err))
		return
	}
	w.Header().Set("Content-Type", image.MediaType)
	_, _ = w.Write(image.Data) // fails only if the client has gone
}
