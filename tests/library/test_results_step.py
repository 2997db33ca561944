"""Games that ended early, in a library from before the one rule for a result."""

import sqlite3
from contextlib import closing

import pytest

from backpost.library.db import step_1_tables
from backpost.library.db.reports import pack, unpack
from backpost.library.db.step_4_results import settle_results


@pytest.mark.parametrize(("playlist", "winner", "won"), [(10, "blue", 1), (6, None, None)])
def test_only_a_ranked_game_keeps_its_winner_and_that_is_unconfirmed(playlist, winner, won):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            step_1_tables.TABLES
            + """
            INSERT INTO matches (id, copy, winner, ended_early) VALUES ('m', 1, 'blue', 1);
            INSERT INTO copies (
                match, sha256, size, name, base_name, received_at, analysis_version, complete,
                body, story
            ) VALUES (1, '', 0, '', '', '', 1, 1, '', '{"ended_early":true,"winner":"blue"}');
            INSERT INTO appearances (account, at, match, seat, name, folded, team, is_ai, played)
            VALUES ('a', 0, 1, 0, 'Ada', 'ada', 'blue', 0, 1);
            """
        )
        report = {"match": {"playlist_id": playlist, "winner": "blue"}}
        db.execute("INSERT INTO reports VALUES (1, ?)", (pack(report),))
        settle_results(db)
        row = db.execute(
            "SELECT winner, won, packed, unconfirmed FROM matches, appearances, reports"
        ).fetchone()
    assert (row[0], row[1], unpack(row[2])["match"]["winner"]) == (winner, won, winner)
    assert row[3] == bool(winner), "a league must hold a win that no frame was checked for"
