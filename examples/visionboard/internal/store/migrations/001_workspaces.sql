-- Rows refer to each other by (workspace_id, id), so the database itself keeps workspaces apart.

CREATE TABLE users (
  id       INTEGER PRIMARY KEY,
  email    TEXT NOT NULL UNIQUE COLLATE NOCASE,
  name     TEXT NOT NULL,
  password TEXT NOT NULL, -- bcrypt
  sample   INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE sessions (
  token_hash BLOB PRIMARY KEY,
  user_id    INTEGER NOT NULL REFERENCES users,
  expires    TEXT NOT NULL
) STRICT;

CREATE TABLE workspaces (
  id         INTEGER PRIMARY KEY,
  slug       TEXT NOT NULL UNIQUE,
  name       TEXT NOT NULL,
  goal_limit INTEGER NOT NULL DEFAULT 8
) STRICT;

CREATE TABLE members (
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  user_id      INTEGER NOT NULL REFERENCES users,
  role         TEXT NOT NULL CHECK (role IN ('owner', 'member', 'viewer')),
  PRIMARY KEY (workspace_id, user_id)
) STRICT;

CREATE TABLE goals (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  title        TEXT NOT NULL,
  objective    TEXT NOT NULL,
  target_date  TEXT NOT NULL DEFAULT '',
  UNIQUE (workspace_id, id)
) STRICT;

CREATE TABLE milestones (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  goal_id      INTEGER,
  title        TEXT NOT NULL,
  due_date     TEXT NOT NULL,
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, goal_id) REFERENCES goals (workspace_id, id)
) STRICT;

CREATE TABLE tasks (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL,
  milestone_id INTEGER NOT NULL,
  assignee_id  INTEGER NOT NULL,
  title        TEXT NOT NULL,
  status       TEXT NOT NULL DEFAULT 'todo' CHECK (status IN ('todo', 'in_progress', 'done')),
  blocked_by   TEXT NOT NULL DEFAULT '',
  moved_at     TEXT NOT NULL DEFAULT (datetime()),
  UNIQUE (workspace_id, id),
  FOREIGN KEY (workspace_id, milestone_id) REFERENCES milestones (workspace_id, id),
  FOREIGN KEY (workspace_id, assignee_id) REFERENCES members
) STRICT;
CREATE INDEX tasks_by_milestone ON tasks (milestone_id);

CREATE TABLE comments (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL,
  task_id      INTEGER NOT NULL,
  author_id    INTEGER NOT NULL REFERENCES users,
  via_agent    INTEGER NOT NULL DEFAULT 0,
  text         TEXT NOT NULL,
  FOREIGN KEY (workspace_id, task_id) REFERENCES tasks (workspace_id, id)
) STRICT;
CREATE INDEX comments_by_task ON comments (task_id);

CREATE TABLE documents (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  title        TEXT NOT NULL,
  body         TEXT NOT NULL
) STRICT;

CREATE TABLE activity (
  id           INTEGER PRIMARY KEY,
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  user_id      INTEGER NOT NULL REFERENCES users,
  via_agent    INTEGER NOT NULL DEFAULT 0,
  what         TEXT NOT NULL,
  at           TEXT NOT NULL DEFAULT (datetime())
) STRICT;
CREATE INDEX activity_by_workspace ON activity (workspace_id, id);
