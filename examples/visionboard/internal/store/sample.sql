INSERT INTO workspaces (id, slug, name) VALUES (1, 'launch', 'Product launch'), (2, 'office', 'Office move');
INSERT INTO members VALUES (1, 1, 'owner'), (1, 2, 'member'), (1, 3, 'viewer'), (2, 1, 'owner'), (2, 2, 'member');

INSERT INTO goals VALUES
  (1, 1, 'Launch the mobile app', 'Ship version 1.0 to both app stores, with offline sync.', date('now', '+45 days')),
  (2, 1, 'Halve onboarding time', 'A new team reaches its first shared board in under five minutes.', date('now', '+70 days')),
  (3, 1, 'Pass the security audit', 'Close every finding before the enterprise pilot begins.', date('now', '-3 days')),
  (4, 2, 'Move to the riverside office', 'Everyone has a desk and a network on the first morning.', date('now', '+30 days'));

INSERT INTO milestones (id, workspace_id, goal_id, title, due_date) VALUES
  (1, 1, 1, 'Private beta', date('now', '+10 days')),
  (2, 1, 1, 'Store release', date('now', '+45 days')),
  (3, 1, 2, 'Guided setup', date('now', '+28 days')),
  (4, 1, 3, 'Findings closed', date('now', '-3 days')),
  (5, 2, 4, 'Moving day', date('now', '+30 days'));

INSERT INTO tasks (id, workspace_id, milestone_id, assignee_id, title, status, blocked_by) VALUES
  (1, 1, 1, 2, 'Fix offline sync conflicts', 'in_progress', ''),
  (2, 1, 1, 2, 'Invite fifty beta testers', 'todo', ''),
  (3, 1, 1, 1, 'Set up crash reporting', 'done', ''),
  (4, 1, 2, 1, 'Submit for store review', 'todo', 'Waiting for the signing certificate'),
  (5, 1, 3, 2, 'Interview five new customers', 'done', ''),
  (6, 1, 3, 2, 'Draft the welcome checklist', 'todo', ''),
  (7, 1, 4, 1, 'Rotate the signing keys', 'done', ''),
  (8, 1, 4, 1, 'Write the incident runbook', 'in_progress', ''),
  (9, 1, 4, 2, 'Enforce two-factor sign-in', 'done', ''),
  (10, 2, 5, 2, 'Book the removal van', 'todo', '');

INSERT INTO comments (workspace_id, task_id, author_id, text) VALUES
  (1, 1, 1, 'It only happens when two devices edit the same card while offline.'),
  (1, 1, 2, 'Reproduced. Trying a merge per field instead of last write wins.');

INSERT INTO documents (workspace_id, title, body) VALUES
  (1, 'Launch plan', 'The beta runs for four weeks with fifty testers. We release when a week passes with no lost data and fewer than one crash in a thousand sessions.'),
  (1, 'Pricing notes', 'The mobile app is part of every plan. Offline sync stays free; only the audit log is kept for the enterprise tier.'),
  (2, 'Floor plan', 'Quiet desks face the river. The kitchen is by the lifts.');

INSERT INTO activity (workspace_id, user_id, what) VALUES
  (1, 1, 'created the workspace'), (1, 2, 'moved “Fix offline sync conflicts” to in progress'), (2, 1, 'created the workspace');

UPDATE tasks SET started_at = moved_at WHERE status = 'in_progress';
