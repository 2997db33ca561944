"""The scores that captains state, as the library holds them.

A stated score never counts by itself. It only tells which replays are missing, and raises a
question for an admin.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping

# A fixture's two teams, its week, and which of their fixtures in that week it is.
FixtureKey = tuple[frozenset[str], str | None, int]
Statements = dict[str, dict[str, int]]  # for each team that has spoken, the games won by each team


def stated_scores(
    db: sqlite3.Connection, tag: str | None, team_called: Callable[[str], str | None]
) -> dict[FixtureKey, Statements]:
    """Return what each team last stated about each fixture of a league."""
    stated: dict[FixtureKey, Statements] = defaultdict(dict)
    query = "SELECT * FROM submissions WHERE tag = ? AND accepted ORDER BY number"
    for row in db.execute(query, (tag,)):
        team, opponent = (team_called(row[key]) or row[key] for key in ("team", "opponent"))
        key = frozenset((team, opponent)), row["week"], row["ordinal"]
        stated[key][team] = {team: row["won"], opponent: row["lost"]}
    return stated


def captains_disagree(statements: Statements) -> bool:
    """Return whether the two teams state different scores."""
    scores = list(statements.values())
    return any(score != scores[0] for score in scores)


def score_in_words(score: Mapping[str, int]) -> str:
    """Return a series' score as in `Owls 2, Foxes 1`, the leader first."""
    ranked = sorted(score, key=lambda team: (-score[team], team))
    return ", ".join(f"{team} {score[team]}" for team in ranked)
