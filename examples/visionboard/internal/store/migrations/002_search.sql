-- Text is never edited or deleted, so insert triggers keep the index whole.
-- A comment is listed under the ID of its task.

CREATE VIRTUAL TABLE search USING fts5 (
  title, body, kind UNINDEXED, item_id UNINDEXED, workspace_id UNINDEXED,
  tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE embeddings (
  model     TEXT NOT NULL,
  search_id INTEGER NOT NULL,
  vector    TEXT NOT NULL, -- a JSON array
  PRIMARY KEY (model, search_id)
) STRICT;

CREATE TRIGGER index_goal AFTER INSERT ON goals BEGIN
  INSERT INTO search VALUES (new.title, new.objective, 'goal', new.id, new.workspace_id);
END;
CREATE TRIGGER index_milestone AFTER INSERT ON milestones BEGIN
  INSERT INTO search VALUES (new.title, '', 'milestone', new.id, new.workspace_id);
END;
CREATE TRIGGER index_task AFTER INSERT ON tasks BEGIN
  INSERT INTO search VALUES (new.title, '', 'task', new.id, new.workspace_id);
END;
CREATE TRIGGER index_document AFTER INSERT ON documents BEGIN
  INSERT INTO search VALUES (new.title, new.body, 'document', new.id, new.workspace_id);
END;
CREATE TRIGGER index_comment AFTER INSERT ON comments BEGIN
  INSERT INTO search VALUES ('', new.text, 'comment', new.task_id, new.workspace_id);
END;

INSERT INTO search
SELECT title, objective, 'goal', id, workspace_id FROM goals
UNION ALL SELECT title, '', 'milestone', id, workspace_id FROM milestones
UNION ALL SELECT title, '', 'task', id, workspace_id FROM tasks
UNION ALL SELECT title, body, 'document', id, workspace_id FROM documents
UNION ALL SELECT '', text, 'comment', task_id, workspace_id FROM comments;
