package store

import (
	"context"
	"database/sql"
	"fmt"
)

// maxImages is how many one task may have.
const maxImages = 8

// An Image is attached to a task. Lists have only its ID and name.
type Image struct {
	ID        int64  `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"-"`
	Data      []byte `json:"-"`
	TaskID    int64  `json:"taskId,omitempty"`
	Task      string `json:"task,omitempty"`
	Deleted   bool   `json:"deleted,omitempty"`
}

// Images lists a task's, oldest first.
func (b Board) Images(ctx context.Context, taskID int64) ([]Image, error) {
	return b.images(ctx, b.db.sql, taskID)
}

func (b Board) images(ctx context.Context, q querier, taskID int64) ([]Image, error) {
	return all[Image](ctx, q, `SELECT id, name FROM images WHERE workspace_id = ? AND task_id = ? ORDER BY id`, b.ID, taskID)
}

// Image returns one image, with its data.
func (b Board) Image(ctx context.Context, id int64) (Image, error) {
	return b.image(ctx, b.db.sql, id)
}

func (b Board) image(ctx context.Context, q querier, id int64) (Image, error) {
	return one[Image](ctx, q, named("image", id), `SELECT i.id, name, media_type, data, task_id, title
		FROM images i JOIN tasks t ON t.id = task_id WHERE i.workspace_id = ? AND i.id = ?`, b.ID, id)
}

// DeleteImage returns the image as it was.
func (b Board) DeleteImage(ctx context.Context, id int64) (Image, error) {
	return write(ctx, b, func(tx *sql.Tx) (Image, string, error) {
		image, err := b.image(ctx, tx, id)
		if err == nil {
			err = exec(ctx, tx, `DELETE FROM images WHERE id = ?`, id)
		}
		image.Deleted = true
		return image, "deleted an image from “" + image.Task + "”", err
	})
}

// AttachImage returns the image with its ID, or [ErrPlanLimit] if the task has as many as it may.
func (b Board) AttachImage(ctx context.Context, taskID int64, image Image) (Image, error) {
	return write(ctx, b, func(tx *sql.Tx) (Image, string, error) {
		task, err := b.task(ctx, tx, taskID)
		if err != nil {
			return image, "", err
		}
		image.TaskID, image.Task = taskID, task.Title
		others, err := b.images(ctx, tx, taskID)
		if len(others) >= maxImages {
			err = fmt.Errorf("%w: it allows %d images on a task", ErrPlanLimit, maxImages)
		}
		if err == nil {
			image.ID, err = insert(ctx, tx, `INSERT INTO images VALUES (NULL, ?, ?, ?, ?, ?)`, b.ID, taskID, image.Name, image.MediaType, image.Data)
		}
		return image, "attached an image to “" + task.Title + "”", err
	})
}
