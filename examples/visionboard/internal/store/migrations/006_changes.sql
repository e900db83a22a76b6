-- When a task was started, and who last changed each field of a record.

ALTER TABLE tasks ADD COLUMN started_at TEXT NOT NULL DEFAULT '';
UPDATE tasks SET started_at = moved_at WHERE status = 'in_progress';

CREATE TABLE changes (
  record  TEXT NOT NULL, -- such as "task 7"
  field   TEXT NOT NULL,
  user_id INTEGER NOT NULL REFERENCES users,
  at      TEXT NOT NULL DEFAULT (datetime()),
  PRIMARY KEY (record, field)
) STRICT;
