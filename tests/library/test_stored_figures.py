import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from backpost.library import Library, MatchFilter, player_page
from backpost.library.db.appearances import PlayerGames
from backpost.library.db.figures import StoredFigures
from backpost.library.players.accounts import find_player
from backpost.report.figures import player_values
from tests.library.making import add, game, lines

VERSION_1 = Path(__file__).parent / "samples" / "version-1.sqlite"


def stored_figures(library, account):
    with library.database.reading() as db:
        return [played.figures for played in PlayerGames(db, [account], MatchFilter()).latest(10)]


def assert_figures_are_the_reports(library):
    ((_, report),) = library.iter_reports()
    for player in report["players"]:
        assert stored_figures(library, player["id"]) == [player_values(player)]
        assert player_values(player)["movement.distance_uu"] is not None


def change_figures(library, match, account, changes):
    with library.database.writing() as db:
        figures = StoredFigures(db)
        figures.write(match, {account: figures.read(match, account) | changes})


def test_every_figure_of_the_catalogue_is_stored(library):
    add(library, game())
    assert_figures_are_the_reports(library)


def test_a_new_figure_is_stored_with_no_migration_and_is_unknown_in_older_matches(library):
    add(library, game(), game(minute=10))
    ada = find_player(library, "Ada").id
    before = stored_figures(library, ada)
    change_figures(library, 2, ada, {"a.new_figure": 7})
    assert stored_figures(library, ada) == [before[0] | {"a.new_figure": 7}, before[1]]


def test_the_highest_ping_is_a_maximum_in_every_view(library, run):
    add(library, game(), game(minute=10))
    ada = find_player(library, "Ada").id
    change_figures(library, 1, ada, {"ping.highest_ms": 200})
    change_figures(library, 2, ada, {"ping.highest_ms": 40})
    averages = {figure.name: figure.average for figure in player_page(library, ada).figures}
    (compared,) = lines(run("compare", "Ada", "Fay", "--json"))
    firsts = {row["name"]: row["values"][0] for row in compared["rows"]}
    assert averages["highest_ping_ms"] == firsts["highest_ping_ms"] == 200


def layout(library):
    with library.database.reading() as db:
        return sorted(map(tuple, db.execute("SELECT type, name FROM sqlite_master")))


def test_a_version_1_library_gains_every_figure_from_its_reports(library, tmp_path):
    with Library(shutil.copy(VERSION_1, tmp_path)) as migrated:
        assert_figures_are_the_reports(migrated)
        assert layout(migrated) == layout(library)
        assert find_player(migrated, "me").games == 1
        add(migrated, game(minute=10))
        assert find_player(migrated, "me").games == 2


@pytest.mark.parametrize("damage", ["UPDATE reports SET packed = x'789c00'", "DELETE FROM reports"])
def test_a_damaged_report_costs_no_figure_that_version_1_showed(tmp_path, damage):
    sound, damaged = (shutil.copy(VERSION_1, tmp_path / name) for name in ("sound", "damaged"))
    with closing(sqlite3.connect(damaged)) as db, db:
        db.execute(damage)
    with Library(sound) as whole, Library(damaged) as library:
        page = player_page(library, "me")
        assert page.figures == player_page(whole, "me").figures
        assert stored_figures(library, page.player.id)[0]["movement.distance_uu"] is None
        # The sample's replay is not at hand, but a refresh must ask for it.
        assert page.history[0].match.file in [file.file for file in library.refresh().outcomes]
