"""Reading a league file. A key that is not known is an error, as a slip would change a table."""

import difflib
import math
import os
import tomllib
from collections.abc import Iterator
from dataclasses import fields, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any, TypeVar

from backpost.disk import SHEET_SUFFIXES, PathLike
from backpost.library.db.database import change_setting, note_change
from backpost.library.errors import LeagueError
from backpost.library.labels import label, week_label
from backpost.library.league.rosters import read_rosters, registration
from backpost.library.league.rules import (
    TIEBREAKS,
    Adjustment,
    Forfeit,
    League,
    LeagueTeam,
    Override,
    Points,
    Registration,
)
from backpost.library.results import SIDES, MatchFilter
from backpost.library.store import Library
from backpost.tables.spreadsheet import column_key, read_text
from backpost.text import fold

T = TypeVar("T")

VERSION = 1
_MAX_CHARACTERS = 1_000_000
_MAX_DOTS_A_LINE = 200  # tomllib's memory grows with the square of a dotted key's parts
_MAX_DIGITS = 40  # the longest account id has 32
_REMEMBERED = "league file "
_PASTED = {
    "\u201c": " Type straight quotes, not curly ones.",
    "\xa0": " It holds no-break spaces, as text from a web page does; type plain ones.",
    "```": " Remove the lines with ```.",
}
_KINDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
_KINDS |= {list: "a list in [ ]", dict: "a table", date: "a date like 2026-03-31, without quotes"}


def load_league(path: PathLike | None = None, *, rosters: PathLike | None = None) -> League:
    """From a TOML league file or a CSV of rosters, with any further `rosters` added."""
    league = League()
    if path is not None and Path(path).suffix.lower() in SHEET_SUFFIXES:
        league = _with_rosters(League(source=os.fspath(path)), Path(path))
    elif path is not None:
        league = _read(Path(path))
    if rosters is not None:
        league = _with_rosters(league, Path(rosters))
    _check_teams(league)
    return league


def remember_league(library: Library, path: PathLike, name: str | None = None) -> None:
    """Use this file whenever its league is asked for. It is read afresh each time."""
    league = load_league(path)
    whole = os.fsencode(Path(path).absolute())
    with library.database.writing() as db:
        earlier = "DELETE FROM settings WHERE name GLOB ? AND value = ?"
        db.execute(earlier, (f"{_REMEMBERED}*", whole))
        change_setting(db, _REMEMBERED + (label(name or league.tag or league.name) or ""), whole)
        note_change(db)


def forget_leagues(library: Library) -> int:
    """Gives how many files were remembered."""
    with library.database.writing() as db:
        note_change(db)
        return db.execute("DELETE FROM settings WHERE name GLOB ?", (f"{_REMEMBERED}*",)).rowcount


def remembered_file(library: Library, name: str | None = None) -> Path | None:
    """The file remembered for a league. With no name, the only one, if there is only one."""
    files = _remembered(library)
    path = files.get(label(name) or "") or files.get("")
    if len(files) == 1:
        ((key, only),) = files.items()
        # A file whose own name is on no match covers them all, whatever their league is called.
        if name is None or not library.count(MatchFilter(league=key)):
            path = only
    return path and _still_there(path)


def _still_there(path: Path) -> Path:
    if not os.path.lexists(path):
        raise LeagueError(
            f"{path}: the remembered league file is gone. Name it anew with --league FILE "
            "--remember, or run `backpost standings --forget`."
        )
    return path


def remembered_league(library: Library, name: str | None = None) -> League | None:
    path = remembered_file(library, name)
    return load_league(path) if path else None


def remembered_leagues(library: Library) -> list[League]:
    return [load_league(_still_there(path)) for path in _remembered(library).values()]


def _remembered(library: Library) -> dict[str, Path]:
    with library.database.reading() as db:
        rows = db.execute("SELECT * FROM settings WHERE name GLOB ?", (f"{_REMEMBERED}*",))
        return {row[0].removeprefix(_REMEMBERED): Path(os.fsdecode(row[1])) for row in rows}


class _Section:
    def __init__(self, values: Any, place: str) -> None:
        if not isinstance(values, dict):
            raise LeagueError(f"{place}: must be a table of keys and values.")
        self.values = {column_key(key): value for key, value in values.items()}
        self.place = place
        self.known: list[str] = []

    def error(self, problem: str) -> LeagueError:
        return LeagueError(f"{self.place}: {problem}")

    def get(self, key: str, kind: type[T]) -> T | None:
        self.known.append(key)
        value = self.values.get(key)
        if value is None or type(value) is kind:
            finite = not isinstance(value, float) or math.isfinite(value)
            if finite:
                return value
        elif (kind, type(value)) in ((float, int), (date, datetime)):
            return value.date() if kind is date else value  # type: ignore[no-any-return]
        raise self.error(f"{key} must be {_KINDS[kind]}.")

    def text(self, key: str) -> str:
        if not (text := (self.get(key, str) or "").strip()):
            self.finish(spare=True)
            raise self.error(f'needs {key} = "...".')
        return text

    def count(self, key: str, least: int) -> int | None:
        if (number := self.get(key, int)) is not None and number < least:
            raise self.error(f"{key} must be {least} or more.")
        return number

    def week(self) -> str | None:
        numbered = type(self.values.get("week")) is int
        return week_label(self.get("week", int) if numbered else self.get("week", str))

    def texts(self, key: str) -> list[str] | None:
        values = self.get(key, list)
        if values and not all(isinstance(value, str) for value in values):
            raise self.error(f"{key} must be a list of texts in quotes.")
        return values

    def sections(self, key: str) -> Iterator["_Section"]:
        if isinstance(self.values.get(key), dict):
            raise self.error(f"write [[{key}]], with two brackets, above each one.")
        for number, values in enumerate(self.get(key, list) or [], start=1):
            section = _Section(values, f"{self.place}, [[{key}]] number {number}")
            yield section
            section.finish()

    def finish(self, *, spare: bool = False) -> None:
        """Refuses unknown keys. With `spare`, only those that look like a slip for a known one."""
        for key in self.values:
            near = difflib.get_close_matches(key, self.known, 1, 0.8 if spare else 0.6)
            if key not in self.known and (near or not spare):
                hint = f"Did you mean {near[0]}?" if near else f"Keys: {', '.join(self.known)}."
                raise self.error(f"there is no key {key}. {hint}")


def _parse(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"it is longer than the limit of {_MAX_CHARACTERS:,} characters")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if any(line.count(".") > _MAX_DOTS_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has over {_MAX_DOTS_A_LINE} full stops")
    document = tomllib.loads(text)
    values: list[Any] = [document]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, int) and abs(value) >= 10**_MAX_DIGITS:
            raise ValueError(f"a number has over {_MAX_DIGITS} digits")
    return document


def _read(path: Path) -> League:
    text, warnings = read_text(path)
    try:
        top = _Section(_parse(text), str(path))
    except (ValueError, RecursionError) as error:
        hint = "".join(words for mark, words in _PASTED.items() if mark in text)
        raise LeagueError(f"{path}: is not valid TOML: {error}.{hint}") from None
    if not top.values:
        raise top.error("is empty. Check that it was saved.")
    if (top.get("version", int) or VERSION) > VERSION:
        raise top.error("is for a newer backpost. Upgrade to read it.")
    gap_min = top.get("series_gap_min", float)
    league = League(
        name=top.get("name", str),
        source=str(path),
        files=(str(path),),
        tag=label(top.get("tag", str)),
        best_of=top.count("best_of", 1),
        all_games_played=bool(top.get("all_games_played", bool)),
        series_gap_min=League.series_gap_min if gap_min is None else gap_min,
        points=_points(_Section(top.get("points", dict) or {}, f"{path}, [points]")),
        tiebreaks=_tiebreaks(top),
        teams=tuple(map(_team, top.sections("teams"))),
        overrides=tuple(map(_override, top.sections("overrides"))),
        forfeits=tuple(map(_forfeit, top.sections("forfeits"))),
        adjustments=tuple(map(_adjustment, top.sections("adjustments"))),
        warnings=warnings,
    )
    rosters = top.get("rosters", str)
    top.finish()
    if league.all_games_played and not league.best_of:
        raise top.error("all_games_played needs best_of, the number of games.")
    return _with_rosters(league, path.parent / rosters) if rosters else league


def _points(section: _Section) -> Points:
    given = {one.name: section.get(one.name, float) for one in fields(Points)}
    section.finish()
    return Points(**{key: value for key, value in given.items() if value is not None})


def _tiebreaks(top: _Section) -> tuple[str, ...]:
    given = top.texts("tiebreaks")
    chosen = League.tiebreaks if given is None else tuple(map(column_key, given))
    if unknown := [name for name in chosen if name not in TIEBREAKS]:
        raise top.error(f"there is no tie-break {unknown[0]}. Choose from {', '.join(TIEBREAKS)}.")
    return chosen


def _team(section: _Section) -> LeagueTeam:
    name, roster = section.text("name"), list[Registration]()
    for key in ("players", "substitutes"):
        for entry in section.get(key, list) or []:
            roster += _registrations(entry, f"{section.place}, {key}")
    return LeagueTeam(name, tuple(section.texts("aliases") or ()), tuple(roster))


def _registrations(entry: Any, place: str) -> Iterator[Registration]:
    if type(entry) in (str, int):
        return registration([str(entry)])
    section = _Section(entry, place)
    number = type(section.values.get("id")) is int
    texts = [section.get("name", str), section.get("id", int if number else str)]
    weeks = section.count("from_week", 0), section.count("to_week", 0)
    section.finish()
    if not any(texts):
        raise section.error("a player needs a name or an id.")
    return registration([str(text) for text in texts if text], *weeks)


def _override(section: _Section) -> Override:
    override = Override(
        match=section.text("match"),
        reason=section.text("reason"),
        void=bool(section.get("void", bool)),
        score=section.get("score", dict),
        **{key: section.get(key, str) for key in ("winner", *SIDES)},
    )
    section.finish()
    goals = list((override.score or {}).values())
    if override.score is not None and (
        len(goals) != len(SIDES) or not all(type(n) is int and n >= 0 for n in goals)
    ):
        raise section.error("score must be like { Owls = 3, Foxes = 1 }.")
    if override == Override(override.match, override.reason):
        raise section.error("changes nothing. Give winner, score, void = true, blue or orange.")
    if override.void and (override.winner or override.score):
        raise section.error("a void game cannot have a winner or a score.")
    return override


def _forfeit(section: _Section) -> Forfeit:
    teams = section.text("winner"), section.text("loser")
    reason, day = section.text("reason"), section.get("date", date)
    return Forfeit(*teams, reason, section.week(), day, section.count("games", 0))


def _adjustment(section: _Section) -> Adjustment:
    team, reason = section.text("team"), section.text("reason")
    if (points := section.get("points", float)) is None:
        raise section.error("needs points, such as -3.")
    return Adjustment(team, points, reason, section.week())


def _with_rosters(league: League, path: Path) -> League:
    listed, warnings = read_rosters(path)
    teams = {team.name: team for team in league.teams}
    for team in listed:
        known = teams.get(league.team_called(team.name) or "")
        merged = replace(known, roster=known.roster + team.roster) if known else team
        teams[merged.name] = merged
    return replace(
        league,
        source=league.source or str(path),
        files=(*league.files, str(path)),
        teams=tuple(teams.values()),
        warnings=(*league.warnings, *warnings),
    )


def _check_teams(league: League) -> None:
    seen: set[str] = set()
    for team in league.teams:
        names = {fold(name) for name in (team.name, *team.aliases)}
        if twice := names & seen:
            raise LeagueError(f"{league.source}: two teams go by {min(twice)}. Rename one.")
        seen |= names
    named = [name for one in league.forfeits for name in (one.winner, one.loser)]
    named += [one.team for one in league.adjustments]
    named += [name for one in league.overrides for name in (one.blue, one.orange) if name]
    for name in named if league.teams else ():
        if not league.team_called(name):
            teams = ", ".join(team.name for team in league.teams)
            raise LeagueError(f"{league.source}: there is no team {name}. Teams: {teams}.")
    for one in league.forfeits:
        if len({league.team_called(name) or fold(name) for name in (one.winner, one.loser)}) == 1:
            raise LeagueError(f"{league.source}: {one.winner} cannot forfeit to itself.")
