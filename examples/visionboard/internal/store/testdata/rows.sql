INSERT INTO users VALUES (1, 'owner@example.com', 'Owner', '', 0);
INSERT INTO workspaces VALUES (1, 'old', 'Old', 8);
INSERT INTO members VALUES (1, 1, 'owner');
INSERT INTO goals VALUES (1, 1, 'A kept goal', 'Objective', '');
INSERT INTO milestones VALUES (1, 1, 1, 'A kept milestone', '2026-01-01');
INSERT INTO tasks VALUES (1, 1, 1, 1, 'A kept task', 'done', '', '2026-01-01 00:00:00');
INSERT INTO comments VALUES (1, 1, 1, 1, 0, 'A kept comment');
INSERT INTO documents VALUES (1, 1, 'A document', 'Its kept text');
INSERT INTO activity VALUES (1, 1, 1, 1, 'did a kept thing', '2026-01-01 00:00:00');
