-- What each recent write answered, under its idempotency key, so that a repeat is known after a restart.

CREATE TABLE idempotency_keys (
  key     TEXT PRIMARY KEY,
  record  BLOB NOT NULL,
  expires TEXT NOT NULL DEFAULT (datetime('now', '+7 days'))
) STRICT;
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires);
