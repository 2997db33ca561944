"""Files as backpost has stored them. Never remake these; add a sample for a new version.

`backup-1-library-6.zip` is a synthetic season that uses all that version 6 of the library added.
Its private key was made for it, and signs nothing else. The samples of version 1 of the library,
chain, private key and rating settings lie beside their own tests.
"""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from backpost import signing
from backpost.library import (
    Library,
    compare_copies,
    league_standings,
    league_stats,
    library_history,
    list_submissions,
    load_league,
    player_page,
    review_queue,
    stored_league,
)
from backpost.library.backup.restoring import restore_backup
from backpost.library.db import schema
from backpost.library.db.reports import typed_report
from backpost.library.league.rulings import KINDS
from backpost.library.receipts import chained_matches, league_chain
from backpost.library.removals import removed_count
from backpost.library.review.corrections import corrections
from backpost.library.submissions.links import Captain, captain_with, is_public
from backpost.ratings import load_settings

SAMPLES = Path(__file__).parent / "samples"
BACKUP = SAMPLES / "backup-1-library-6.zip"
OWLS_LINK = "Vg_BlU46Uw4kPh2ivj054I7pF3z5an-f"
# A win is worth 2 and a forfeit -1, and the Foxes were docked a point.
POINTS = [("Owls", 4), ("Bears", 1), ("Wolves", -1), ("Foxes", -2)]


@pytest.fixture
def restored():
    summary = restore_backup(BACKUP)
    assert summary.warnings == ()
    with Library() as library:
        yield library


def points(standings):
    return [(row.team, row.points) for row in standings.table]


def test_sidecar_and_public_key_of_version_1(run):
    result = run("verify", SAMPLES / "signed-1.replay", "--key", SAMPLES / "signer-1.pub", "--json")
    assert json.loads(result.stdout)["status"] == "trusted"


def test_league_file_of_version_1(tmp_path):
    with Library(tmp_path / "empty.sqlite") as library:
        table = league_standings(library, load_league(SAMPLES / "league-1.toml")).table
    assert [(row.team, row.points) for row in table] == [("Foxes", 2), ("Owls", -1)]


def test_league_file_of_version_2(restored):
    league = load_league(SAMPLES / "league-2.toml")
    assert {type(ruling) for ruling in league.rulings} == set(KINDS)
    assert points(league_standings(restored, league)) == POINTS
    held = stored_league(restored, "spring")
    for part in ("time_zone", "points", "tiebreaks", "rules", "stages", "teams", "fixtures"):
        assert getattr(league, part) == getattr(held, part)
    assert (league.time_zone, league.rules.length_min) == ("America/New_York", 5)
    assert (league.stages[0].best_of, league.fixtures[4].round) == (5, "Grand final")
    assert (league.team_called("Night Owls"), league.teams[0].roster[2].to_week) == ("Owls", 4)


def test_library_of_version_6_has_its_matches_and_players(restored):
    reports = [typed_report(report) for _, report in restored.iter_reports()]
    assert [report.match.score.blue for report in reports] == [2, 3, 1, 4]
    assert restored.match("late.replay").tags == ("streamed",)
    assert compare_copies(restored, "2.replay").differences[0].second == "1-3"
    assert removed_count(restored) == 1
    page = player_page(restored, "Lovelace")
    assert (page.player.is_me, page.wins, page.ratings[0].series) == (True, 2, 1)
    assert len(player_page(restored, "Bea").player.accounts) == 2
    goals = {row.team: row.totals["scoreboard.goals"] for row in league_stats(restored).teams}
    assert goals == {"Owls": 5, "Foxes": 2, "Bears": 4, "Wolves": 0}


def test_library_of_version_6_has_its_league_and_decisions(restored):
    assert points(league_standings(restored)) == POINTS
    *standing, undone = stored_league(restored, "spring").rulings
    assert (len(standing), undone.by, undone.undone.by) == (8, "Kim", "Lee")
    assert [made.kind for made in corrections(restored, "spring")] == ["choice", "merge", "fixture"]
    queue = {item.kind: item for item in review_queue(restored, dismissed=True)}
    disputed = queue["stated_score"]
    assert (disputed.occurrences[0].note, disputed.notes[0].note) == ("Agreed.", "Asked both.")
    assert queue["conflict"].dismissed


def test_library_of_version_6_has_its_links_and_submissions(restored):
    assert captain_with(restored, OWLS_LINK) == Captain("spring", "Owls")
    assert is_public(restored, "spring")
    sent = [(each.team, each.won, len(each.files)) for each in list_submissions(restored, "spring")]
    assert sent == [("Owls", 2, 2), ("Foxes", 1, 1)]


def test_backup_of_version_1_has_its_receipts_key_and_rating_settings(restored):
    assert len(chained_matches(restored, [match.id for match in restored.iter_matches()])) == 4
    kept = restored.kept_replays.folder
    chain = signing.verify_chain(league_chain(restored, "spring"), kept)
    assert (chain.status, chain.replays_matched) == ("open", 5)
    assert [signing.verify(file).status for file in kept.glob("*/*.replay")] == ["trusted"] * 5
    assert signing.load_key().public.name == "Sample League"
    assert load_settings(library_history(restored).ladders[0], "elo").gamma == 4


def tables_of(db):
    return sorted(db.execute("SELECT name, sql FROM sqlite_master"))


def test_the_first_six_steps_still_make_the_tables_of_version_6(tmp_path, monkeypatch):
    """A library that took a step before it was edited would never get the edit."""
    monkeypatch.setattr(schema, "STEPS", schema.STEPS[:6])
    with zipfile.ZipFile(BACKUP) as backup:
        sample = backup.extract("library.sqlite", tmp_path)
    Library(tmp_path / "new.sqlite").close()
    with (
        closing(sqlite3.connect(sample)) as old,
        closing(sqlite3.connect(tmp_path / "new.sqlite")) as new,
    ):
        assert old.execute("PRAGMA user_version").fetchone() == (6,)
        assert tables_of(new) == tables_of(old)
