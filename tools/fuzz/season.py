"""A small season in a library, which the targets for leagues, backups and forms start from."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from backpost import BackpostError
from backpost.library import (
    League,
    Library,
    MatchFilter,
    Standings,
    Upload,
    dump_league,
    league_standings,
    load_league,
    review_queue,
    store_league,
    stored_league,
)
from tools.writer import quick_game

TAG = "cup"
OWLS, FOXES, BEARS, WOLVES = ("Ada",), ("Fay",), ("Bo",), ("Wes",)
ROSTERS = """Team,Division,Player,Steam ID,From week,To week
Owls,North,Ada,,1,3
,,Cy,epic:c,Week 2,
Foxes,North,Fay,,,
Foxes,,Flo,76561190000000001,,
Bears,South,Bo,,,
Wolves,South,Wes,,,
"""
SCHEDULE = """Week,Date,Home,Away,Stage,Round
1,2026-03-08 20:00,Owls,Foxes,,
,8 March 2026,Bears,Wolves,,
Week 2,15/03/2026,Foxes,Owls,,
2,TBD,Wolves,Bears,,
2,,Bye,Owls,,
final,29/03/2026,Owls,Bears,Playoffs,Grand final
final,,Winner of 1,Wolves,Playoffs,
"""
SETUP = f"""version = 2
name = "Spring Cup"
tag = "{TAG}"
best_of = 3
rosters = "rosters.csv"
fixtures = "schedule.csv"
"""
_START = 1_773_000_000  # 8 March 2026, 20:00 UTC, which is the day of the first fixtures


def game(
    blue: tuple[str, ...], orange: tuple[str, ...], score: tuple[int, int], minute: int, **more: Any
) -> bytes:
    start = _START + 60 * minute
    return quick_game(blue, orange, score, start=start, length_s=20, **more).to_bytes()


@cache
def owls_series() -> list[bytes]:
    """The Owls beat the Foxes 2-1 in week 1. Each game's GUID is its number, repeated."""
    scores = (2, 1), (0, 1), (1, 0)
    return [game(OWLS, FOXES, score, 7 * n, guid=str(n + 1) * 32) for n, score in enumerate(scores)]


def league_from(text: bytes, folder: Path = Path()) -> League:
    """Save a league file beside the season's sheets, and read it."""
    for name, content in (("rosters.csv", ROSTERS), ("schedule.csv", SCHEDULE)):
        (folder / name).write_text(content, encoding="utf-8")
    (folder / "league.toml").write_bytes(text)
    return load_league(folder / "league.toml")


@cache
def season_bytes(*, with_owls_series: bool = True) -> bytes:
    """Return the library's file. The Bears have won one game, and a second with a ringer."""
    games = [game(BEARS, WOLVES, (1, 0), 1), game((*BEARS, "Ringo"), WOLVES, (2, 0), 8)]
    games += owls_series() if with_owls_series else []
    with tempfile.TemporaryDirectory() as name, Library(Path(name, "first.sqlite")) as library:
        store_league(library, league_from(SETUP.encode(), Path(name)))
        uploads = [Upload(f"{number}.replay", data) for number, data in enumerate(games)]
        library.import_files(uploads, league=TAG, week=1)
        library.database.copy_to(Path(name, "copy.sqlite"))
        return Path(name, "copy.sqlite").read_bytes()


@contextmanager
def season(*, with_owls_series: bool = True) -> Iterator[Library]:
    """Open a new copy of the library, so that no input depends on an earlier one."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        path = Path(folder, "library.sqlite")
        path.write_bytes(season_bytes(with_owls_series=with_owls_series))
        with Library(path) as library:
            yield library


@contextmanager
def no_refusal() -> Iterator[None]:
    """Make even one of our own errors a find, for a step that has no right to fail."""
    try:
        yield
    except BackpostError as error:
        raise AssertionError(str(error)) from error


def look_at(library: Library, tag: str = TAG) -> Standings:
    """Work out the table and the review queue. Whatever a library has taken in, both must work."""
    where = MatchFilter(league=tag)
    with no_refusal():
        standings = league_standings(library, where=where)
        results = [standings, *review_queue(library, where=where)]
    json.dumps([result.to_dict() for result in results], allow_nan=False)
    return standings


def check_stored(library: Library, tag: str = TAG) -> None:
    """A league that is stored must give a table, and a file that reads back and scores the same."""
    table = look_at(library, tag).table
    with no_refusal():
        dumped = dump_league(stored_league(library, tag))
        Path("dumped.toml").write_text(dumped, encoding="utf-8")
        read_back = load_league("dumped.toml")
        assert dump_league(read_back) == dumped
        assert league_standings(library, read_back, where=MatchFilter(league=tag)).table == table
