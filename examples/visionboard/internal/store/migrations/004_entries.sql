-- A search reads the rows themselves, through a view, so there is no index to keep in step with edits.
-- An embedding is kept under the text that it was made from.

ALTER TABLE embeddings RENAME TO old_embeddings;
CREATE TABLE embeddings (
  workspace_id INTEGER NOT NULL REFERENCES workspaces,
  model        TEXT NOT NULL,
  passage      TEXT NOT NULL,
  vector       TEXT NOT NULL, -- a JSON array
  PRIMARY KEY (workspace_id, model, passage)
) STRICT;
INSERT OR IGNORE INTO embeddings
SELECT workspace_id, model, substr(trim(title || ' ' || body), 1, 2000), vector FROM old_embeddings JOIN search ON search.rowid = search_id;
DROP TABLE old_embeddings;
DROP TRIGGER index_document;
DROP TABLE search;

-- A comment is listed under the ID of its task.
CREATE VIEW entries AS
SELECT *, substr(trim(title || ' ' || body), 1, 2000) AS passage FROM (
  SELECT workspace_id, 'goal' AS kind, id, title, objective AS body FROM goals
  UNION ALL SELECT workspace_id, 'milestone', id, title, '' FROM milestones
  UNION ALL SELECT workspace_id, 'task', id, title, blocked_by FROM tasks
  UNION ALL SELECT workspace_id, 'document', id, title, body FROM documents
  UNION ALL SELECT workspace_id, 'comment', task_id, '', text FROM comments
);
