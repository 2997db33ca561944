"""The step that lets a library hold leagues, and keep every decision."""

STEP = """
-- Both stay null for a match until a backpost that reads them has analysed it.
ALTER TABLE matches ADD COLUMN length_s REAL;
ALTER TABLE matches ADD COLUMN mutators TEXT;  -- JSON

-- Everything that was done to a league, in order. Rows are only ever added.
CREATE TABLE league_entries (
    tag TEXT NOT NULL,
    revision INTEGER NOT NULL,
    kind TEXT NOT NULL,  -- setup, ruling or undo
    ruling INTEGER,  -- the number of the ruling that it makes or undoes
    body TEXT NOT NULL,  -- TOML, in a league file's keys
    from_file INTEGER NOT NULL,
    made_by TEXT,
    made_at TEXT NOT NULL,
    PRIMARY KEY (tag, revision)
);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    match_id TEXT NOT NULL,  -- empty for a matter that is about no match
    finding TEXT NOT NULL,
    reopens INTEGER NOT NULL,
    note TEXT NOT NULL,
    made_by TEXT,
    made_at TEXT NOT NULL
);
INSERT INTO decisions
    SELECT NULL, match_id, finding, 0, note, NULL, dismissed_at FROM dismissals ORDER BY 7;
DROP TABLE dismissals;
CREATE VIEW dismissals AS
    SELECT match_id, finding, note, made_at AS dismissed_at FROM decisions
    WHERE NOT reopens AND number IN (SELECT max(number) FROM decisions GROUP BY match_id, finding);
"""
