"""The step that lets captains send their own replays."""

STEP = """
-- A link's secret is never stored. It is random and long, so a plain hash of it is enough.
CREATE TABLE team_links (
    secret_sha256 TEXT PRIMARY KEY,
    tag TEXT NOT NULL,
    team TEXT NOT NULL,
    made_at TEXT NOT NULL
);

-- A fixture is stored by its teams' names, because its id changes when a team is renamed.
CREATE TABLE submissions (
    number INTEGER PRIMARY KEY,
    tag TEXT NOT NULL,
    team TEXT NOT NULL,
    opponent TEXT NOT NULL,
    week TEXT NOT NULL,
    ordinal INTEGER NOT NULL,  -- which of the two teams' fixtures in that week it is, from 0
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    accepted INTEGER NOT NULL DEFAULT 0,
    files TEXT NOT NULL DEFAULT '[]',  -- JSON
    sent_at TEXT NOT NULL
);
CREATE INDEX submissions_by_league ON submissions (tag);
"""
