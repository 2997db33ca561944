"""The tables as they were first released. The later steps change them."""

TABLES = """
-- One row a game, filled from the copy that counts.
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    copy INTEGER,
    chosen INTEGER NOT NULL DEFAULT 0,  -- the user picked that copy
    disputed INTEGER NOT NULL DEFAULT 0,
    league TEXT, week TEXT,
    at INTEGER NOT NULL DEFAULT 0,  -- Unix time for ordering; 0 if unknown
    guid TEXT, file TEXT, title TEXT, started_at TEXT, mode TEXT, map TEXT, playlist TEXT,
    match_type TEXT, team_size INTEGER, duration_s REAL, blue_name TEXT, orange_name TEXT,
    blue_score INTEGER, orange_score INTEGER, winner TEXT, overtime INTEGER, forfeit INTEGER,
    ended_early INTEGER, restarted INTEGER, uneven_s REAL, complete INTEGER, alarmed INTEGER,
    words TEXT  -- case-folded, for searching
);
CREATE INDEX matches_by_time ON matches (at, id, words);  -- a search reads this alone
CREATE INDEX matches_by_league ON matches (league, week);
CREATE INDEX matches_by_guid ON matches (guid);

-- Ids that a match had before it was found to be another's copy.
CREATE TABLE former_ids (
    id TEXT PRIMARY KEY,
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TABLE tags (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (match, tag)
) WITHOUT ROWID;

-- One row a distinct file, numbered in order of receipt.
CREATE TABLE copies (
    number INTEGER PRIMARY KEY,
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    sha256 TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    name TEXT NOT NULL,
    base_name TEXT NOT NULL,  -- case-folded
    path BLOB,  -- where the user keeps it
    kept INTEGER NOT NULL DEFAULT 0,  -- the library holds its bytes
    received_at TEXT NOT NULL,
    analysis_version INTEGER NOT NULL,
    complete INTEGER NOT NULL,
    guid TEXT, recording TEXT, body TEXT NOT NULL, likeness TEXT,
    alarms TEXT,  -- JSON; null if there are none
    broke_signature INTEGER NOT NULL DEFAULT 0,  -- changed since a trusted key signed it
    disagreement TEXT,  -- with the copy that counts
    story TEXT NOT NULL  -- JSON: what it says happened
);
CREATE INDEX copies_by_match ON copies (match);
CREATE INDEX copies_by_size ON copies (size);
CREATE INDEX copies_by_name ON copies (base_name);
CREATE INDEX copies_by_guid ON copies (guid);
CREATE INDEX copies_by_recording ON copies (recording, guid);
CREATE INDEX copies_by_body ON copies (body);
CREATE INDEX copies_by_likeness ON copies (likeness, guid) WHERE likeness IS NOT NULL;
CREATE INDEX copies_to_review ON copies (match)
    WHERE alarms IS NOT NULL OR disagreement IS NOT NULL;

CREATE TABLE reports (
    copy INTEGER PRIMARY KEY REFERENCES copies ON DELETE CASCADE,
    packed BLOB NOT NULL  -- zlib over the report's JSON
);

-- What each sidecar that came with a copy showed. Trust is judged when it is read.
CREATE TABLE signatures (
    copy INTEGER NOT NULL REFERENCES copies ON DELETE CASCADE,
    sidecar_sha256 TEXT NOT NULL,
    status TEXT NOT NULL,
    signer TEXT,
    message TEXT NOT NULL,
    only_renamed INTEGER NOT NULL,
    PRIMARY KEY (copy, sidecar_sha256)
) WITHOUT ROWID;

-- Stored by account and time, so that a player's history is one short scan.
CREATE TABLE appearances (
    account TEXT NOT NULL,
    at INTEGER NOT NULL,
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    team TEXT NOT NULL,
    platform TEXT,
    is_ai INTEGER NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER,
    assessment TEXT,
    played_s REAL, score INTEGER, goals INTEGER, assists INTEGER, saves INTEGER, shots INTEGER,
    demos_inflicted INTEGER, demos_taken INTEGER, touches INTEGER, clears INTEGER,
    centres INTEGER, epic_saves INTEGER, passes INTEGER, turnovers INTEGER, aerials INTEGER,
    boost_average_pct REAL, boost_zero_pct REAL, boost_per_min REAL, big_pads INTEGER,
    small_pads INTEGER, speed_uups REAL, supersonic_s REAL, defensive_third_pct REAL,
    behind_ball_pct REAL, chase_pct REAL, back_post_pct REAL, ping_ms REAL, highest_ping_ms REAL,
    PRIMARY KEY (account, at, match)
) WITHOUT ROWID;

CREATE TABLE evidence (
    match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    account TEXT NOT NULL,
    packed BLOB NOT NULL,  -- zlib over the JSON of the report's `bot`
    UNIQUE (match, account)
);

-- Every name that a person has played under. The triggers keep it.
CREATE TABLE names (
    account TEXT NOT NULL,
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    platform TEXT,
    games INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    PRIMARY KEY (account, name)
) WITHOUT ROWID;
CREATE INDEX names_by_spelling ON names (folded);

CREATE TABLE merges (account TEXT PRIMARY KEY, player TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX merges_by_player ON merges (player);
CREATE TABLE aliases (
    folded TEXT PRIMARY KEY, alias TEXT NOT NULL, account TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE failures (
    source BLOB PRIMARY KEY,
    name TEXT NOT NULL,
    sha256 TEXT,
    reason TEXT NOT NULL,
    league TEXT, week TEXT,
    failed_at TEXT NOT NULL
);
CREATE INDEX failures_by_content ON failures (sha256);

-- Ids and file hashes of removed matches, which an import leaves out.
CREATE TABLE removed (mark TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE dismissals (
    match_id TEXT NOT NULL,  -- empty for a file that is no match
    finding TEXT NOT NULL,
    note TEXT NOT NULL,
    dismissed_at TEXT NOT NULL,
    PRIMARY KEY (match_id, finding)
) WITHOUT ROWID;

-- Worked out from the rest, and safe to delete.
CREATE TABLE ratings (
    player TEXT NOT NULL, ladder TEXT NOT NULL, rating TEXT NOT NULL, PRIMARY KEY (player, ladder)
);

CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO settings VALUES ('revision', 0);
"""

# These stand apart because a step that rebuilds `appearances` must make them again.
APPEARANCE_INDEXES_AND_TRIGGERS = """
CREATE INDEX appearances_by_match ON appearances (match);
CREATE INDEX appearances_flagged ON appearances (match) WHERE assessment = 'review';
CREATE TRIGGER name_seen AFTER INSERT ON appearances WHEN new.played AND NOT new.is_ai BEGIN
    INSERT INTO names VALUES (new.account, new.name, new.folded, new.platform, 1, new.at)
    ON CONFLICT (account, name) DO UPDATE SET games = games + 1, last_at = max(last_at, new.at);
END;
CREATE TRIGGER name_unseen AFTER DELETE ON appearances WHEN old.played AND NOT old.is_ai BEGIN
    DELETE FROM names WHERE account = old.account AND name = old.name AND games = 1;
    UPDATE names SET games = games - 1, last_at = coalesce((
        SELECT at FROM appearances WHERE account = old.account AND name = old.name AND played
        ORDER BY at DESC LIMIT 1
    ), 0) WHERE account = old.account AND name = old.name;
END;
"""
