-- Rows can now be edited and deleted. SQLite would give a deleted row's ID to the next new one, so
-- that a stale call could reach a stranger; AUTOINCREMENT stops that, and needs the tables made anew.

CREATE TEMP TABLE old_goals AS SELECT * FROM goals;
CREATE TEMP TABLE old_milestones AS SELECT * FROM milestones;
CREATE TEMP TABLE old_tasks AS SELECT * FROM tasks;
CREATE TEMP TABLE old_comments AS SELECT * FROM comments;
DROP TABLE comments;
DROP TABLE tasks;
DROP TABLE milestones;
DROP TABLE goals;

CREATE TABLE goals (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  title        TEXT NOT NULL,
  objective    TEXT NOT NULL,
  target_date  TEXT NOT NULL DEFAULT '',
  UNIQUE (workspace_id, id)
) STRICT;

CREATE TABLE milestones (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  goal_id      INTEGER,
  title        TEXT NOT NULL,
  due_date     TEXT NOT NULL,
  roadmap_id   INTEGER NOT NULL DEFAULT 0, -- the ID of the first of the milestones that were generated together
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, goal_id) REFERENCES goals (workspace_id, id)
) STRICT;

CREATE TABLE tasks (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace_id INTEGER NOT NULL,
  milestone_id INTEGER NOT NULL,
  assignee_id  INTEGER NOT NULL,
  title        TEXT NOT NULL,
  status       TEXT NOT NULL DEFAULT 'todo' CHECK (status IN ('todo', 'in_progress', 'done')),
  blocked_by   TEXT NOT NULL DEFAULT '',
  moved_at     TEXT NOT NULL DEFAULT (datetime()),
  due_date     TEXT NOT NULL DEFAULT '', -- without one, it is due with its milestone
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, milestone_id) REFERENCES milestones (workspace_id, id),
  FOREIGN KEY (workspace_id, assignee_id) REFERENCES members
) STRICT;
CREATE INDEX tasks_by_milestone ON tasks (milestone_id);

CREATE TABLE comments (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace_id INTEGER NOT NULL,
  task_id      INTEGER NOT NULL,
  author_id    INTEGER NOT NULL REFERENCES users,
  via_agent    INTEGER NOT NULL DEFAULT 0,
  text         TEXT NOT NULL,
  FOREIGN KEY (workspace_id, task_id) REFERENCES tasks (workspace_id, id) ON DELETE CASCADE
) STRICT;
CREATE INDEX comments_by_task ON comments (task_id);

INSERT INTO goals SELECT * FROM old_goals;
INSERT INTO milestones SELECT *, 0 FROM old_milestones;
INSERT INTO tasks SELECT *, '' FROM old_tasks;
INSERT INTO comments SELECT * FROM old_comments;
DROP TABLE old_goals;
DROP TABLE old_milestones;
DROP TABLE old_tasks;
DROP TABLE old_comments;

CREATE TABLE images (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace_id INTEGER NOT NULL,
  task_id      INTEGER NOT NULL,
  name         TEXT NOT NULL,
  media_type   TEXT NOT NULL,
  data         BLOB NOT NULL,
  FOREIGN KEY (workspace_id, task_id) REFERENCES tasks (workspace_id, id) ON DELETE CASCADE
) STRICT;
CREATE INDEX images_by_task ON images (task_id);

ALTER TABLE documents ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
