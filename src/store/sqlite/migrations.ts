/**
 * Each entry takes the schema from the version before it to its own; `user_version` counts them.
 * An entry that has been released is never edited. Times are milliseconds since 1970; JSON is marked.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    layout TEXT NOT NULL, -- JSON
    started_at INTEGER NOT NULL,
    keep_for INTEGER,
    finished_at INTEGER,
    outcome TEXT
  ) STRICT;
  CREATE INDEX runs_by_name ON runs (name, seq);

  -- The plan as it was when a run began, and each time that it was resumed.
  CREATE TABLE definitions (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id),
    since INTEGER NOT NULL,
    definition TEXT NOT NULL -- JSON
  ) STRICT;
  CREATE INDEX definitions_by_run ON definitions (run, seq);

  CREATE TABLE tallies (
    run TEXT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    count INTEGER NOT NULL,
    example TEXT, -- JSON
    PRIMARY KEY (run, source, name)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE raws (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE, -- 'spool:' and a time while it is being written
    size INTEGER NOT NULL,
    erased INTEGER NOT NULL DEFAULT 0, -- its chunks are gone, and receipts still name it
    barred INTEGER NOT NULL DEFAULT 0 -- it holds a forgotten value, and is erased again whoever fetches it
  ) STRICT;

  -- A raw copy in pieces of 1 MiB, each compressed with Brotli on its own.
  CREATE TABLE chunks (
    raw INTEGER NOT NULL REFERENCES raws (id) ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (raw, seq)
  ) STRICT;

  CREATE TABLE fetches (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run TEXT,
    purpose TEXT NOT NULL,
    method TEXT NOT NULL,
    url TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    status INTEGER,
    request_headers TEXT NOT NULL, -- JSON
    headers TEXT NOT NULL, -- JSON
    raw INTEGER REFERENCES raws (id),
    failure TEXT,
    robots TEXT -- the fetch of the robots.txt that allowed it
  ) STRICT;
  CREATE INDEX fetches_by_run ON fetches (run);
  CREATE INDEX fetches_by_raw ON fetches (raw);

  -- Each robots.txt that a run has obeyed.
  CREATE TABLE obeyed (
    seq INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    origin TEXT NOT NULL,
    fetch TEXT NOT NULL,
    UNIQUE (run, origin, fetch)
  ) STRICT;

  -- What a plan collects no more. The field is empty for a URL.
  CREATE TABLE forgotten (plan TEXT NOT NULL, field TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (plan, field, digest)) STRICT;

  CREATE TABLE deletions (
    at INTEGER NOT NULL,
    cause TEXT NOT NULL, -- purge, forget or withhold
    about TEXT NOT NULL, -- JSON: names and counts, and none of the data
    scrubbed INTEGER NOT NULL DEFAULT 0 -- the file has been written anew since
  ) STRICT;

  CREATE TABLE copies (
    url TEXT NOT NULL,
    variant TEXT NOT NULL,
    received_at INTEGER NOT NULL,
    copy TEXT NOT NULL, -- JSON
    PRIMARY KEY (url, variant)
  ) STRICT;

  CREATE TABLE hosts (hostname TEXT PRIMARY KEY, state TEXT NOT NULL /* JSON */) STRICT, WITHOUT ROWID;
  CREATE TABLE robots (origin TEXT PRIMARY KEY, memo TEXT NOT NULL /* JSON */) STRICT, WITHOUT ROWID;

  CREATE TABLE unblocks (
    hostname TEXT NOT NULL,
    at INTEGER NOT NULL,
    reason TEXT NOT NULL,
    lifted TEXT NOT NULL
  ) STRICT;

  CREATE TABLE frontier (
    id INTEGER PRIMARY KEY,
    run TEXT NOT NULL,
    url TEXT NOT NULL,
    source TEXT NOT NULL,
    task TEXT NOT NULL, -- JSON, or empty
    host TEXT NOT NULL,
    depth INTEGER NOT NULL,
    referrer TEXT,
    redirects TEXT, -- JSON
    leads_to TEXT, -- where it redirects
    -- noted: only seen as a link. retry: skipped until the run is resumed.
    state TEXT NOT NULL CHECK (state IN ('noted', 'waiting', 'done', 'skipped', 'retry')),
    retried INTEGER NOT NULL DEFAULT 0,
    done TEXT, -- JSON, while its feed is half read
    lineage TEXT, -- JSON
    reason TEXT,
    detail TEXT,
    fetch TEXT,
    revalidated_at INTEGER,
    UNIQUE (run, url, source, task)
  ) STRICT;
  CREATE INDEX frontier_waiting ON frontier (run, host, redirects IS NULL, retried, depth, id) WHERE state = 'waiting';

  -- One row for each host of a run: how much waits there, and who has the lease.
  CREATE TABLE queues (
    run TEXT NOT NULL,
    host TEXT NOT NULL,
    waiting INTEGER NOT NULL,
    token INTEGER NOT NULL DEFAULT 0,
    holder TEXT, -- JSON
    until INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, host)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE records (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    run TEXT NOT NULL,
    source TEXT NOT NULL,
    fetch TEXT NOT NULL REFERENCES fetches (id),
    revalidated_at INTEGER,
    position INTEGER NOT NULL, -- among the records kept from its page
    key TEXT, -- JSON
    data TEXT NOT NULL, -- JSON
    problems TEXT, -- JSON
    rule TEXT -- of a record that code made
  ) STRICT;
  CREATE INDEX records_by_run ON records (run);
  CREATE INDEX records_by_fetch ON records (fetch);
  `,
];
