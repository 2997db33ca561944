"""Rosters as admins keep them: a row a player, or a row a team."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from backpost.disk import PathLike
from backpost.library.errors import LeagueError
from backpost.library.labels import week_label
from backpost.library.league.rules import LeagueTeam, Registration
from backpost.library.results import Record
from backpost.tables import ROUNDED_ID, Table, read_table
from backpost.text import fold

NOBODY = frozenset({"", "-", "n/a", "na", "none", "null", "tbd", "tba"})

_ALIASES = {
    **dict.fromkeys(("team_name", "club", "teams"), "team"),
    **dict.fromkeys(
        ("name", "player_name", "gamertag", "username", "ign", "in_game_name"), "player"
    ),
    **dict.fromkeys(("div", "division_name", "conference", "group", "pool"), "division"),
    **dict.fromkeys(
        ("first_week", "start_week", "since_week", "joined_week", "week_from", "week_joined"),
        "from_week",
    ),
    **dict.fromkeys(
        ("until_week", "till_week", "through_week", "last_week", "end_week", "week_to"), "to_week"
    ),
}
_MEANINGS = {
    "team": "team",
    "division": "division",
    "from_week": "first week",
    "to_week": "last week",
    "players": "list of players",
}
_MOST_WEEK_DIGITS = 9  # even a week that is numbered by its date has only eight
_PLACE = r"(?:player|sub|substitute|captain|reserve)(?:_?\d+)?"
_PLAYER_COLUMN = re.compile(rf"(?P<place>{_PLACE})(?:_name)?")
# A Discord id looks like a Steam id, so a column is taken for ids only by one of these headings.
_ID_COLUMN = re.compile(
    rf"(?:(?P<place>{_PLACE})_)?(?:(?:main|alt)_)?(?:(?:rl|rocket_league)_?)?"
    r"(?:ids?|links?|urls?|(?:platform|epic|epic_games|online|unique)_?id"
    r"|(?:account|steam(?:_?64)?|tracker(?:_network|_gg)?|trn|ballchasing|profile)"
    r"(?:_profile)?(?:_?(?:id(?:_?64)?|link|url|page))?s?)(?:_(?P<number>\d))?"
)
_PLATFORMS = {
    **dict.fromkeys(("ps4", "ps5", "psn"), "playstation"),
    **dict.fromkeys(("xbl", "xboxone"), "xbox"),
}
_PLATFORM = r"(steam|epic|playstation|ps4|ps5|psn|xboxone|xbox|xbl|switch|qq|unknown)"
_FULL_ID = re.compile(rf"{_PLATFORM} ?(?:: ?(.+)|\| ?([^|]+?) ?(?:\| ?\d+)?)", re.I)
_LONG_NUMBER = r"([0-9]{15,20}|[0-9a-f]{32})"
_NUMBER = re.compile(rf"(?:\S+/)?{_LONG_NUMBER}(?:[/?#]\S*)?", re.I)
_LINK = re.compile(r"https?://|(?:[\w-]+\.)+(?:com|gg|network)/", re.I)
_BETWEEN_LINKS = re.compile(r"[\s,;]+(?=https?://)")
# A tracker knows a Steam player by id, and any other by the name that the game shows.
_NAME_IN_LINK = re.compile(r"/profile/(?:epic|psn|ps|xbl|xbox|switch)/([^/?#]+)", re.I)


@dataclass(frozen=True)
class ColumnReading(Record):
    """A sheet's column, and what it was taken to hold. `meaning` is None if it was not used."""

    column: str
    meaning: str | None


@dataclass(frozen=True)
class RosterSheet(Record):
    """How a sheet of rosters was read. `warnings` name whatever was not understood."""

    teams: tuple[LeagueTeam, ...]
    columns: tuple[ColumnReading, ...]
    warnings: tuple[str, ...]


def account_in(text: str) -> str | None:
    """Return the account in a printed id, a bare Steam or Epic id, or a profile's address."""
    text = text.strip().removeprefix("'")
    if full := _FULL_ID.fullmatch(text):
        platform, rest = full[1].lower(), full[2] or full[3]
        return (
            f"{_PLATFORMS.get(platform, platform)}:{rest if rest[:5] == 'name:' else rest.lower()}"
        )
    number = _NUMBER.fullmatch(text)
    return number[1].lower() if number else None


def _name_in(text: str) -> str | None:
    """Return the name that a text is, or that a tracker's link holds."""
    if account_in(text):
        return None
    if not _LINK.match(text):
        return text.strip()
    linked = _NAME_IN_LINK.search(text)
    return unquote(linked[1]) if linked else None


def registration(
    texts: list[str], from_week: int | None = None, to_week: int | None = None
) -> Iterator[Registration]:
    """Yield a registration for each of a person's account ids, or else one by name alone."""
    names = tuple(dict.fromkeys(filter(None, map(_name_in, texts))))
    accounts: list[str | None] = list(dict.fromkeys(filter(None, map(account_in, texts))))
    for account in accounts or ([None] if names else []):
        yield Registration(names, account, from_week, to_week)


def read_roster_sheet(
    source: PathLike | bytes, *, name: str | None = None, encoding: str | None = None
) -> RosterSheet:
    r"""Read the teams in a CSV file or a workbook, and say how it was read. Nothing is stored.

    An empty team cell means the team above, because that is how merged cells are saved.

    Args:
        source: A path, or the bytes of an uploaded file.
        name: What messages call the file.
        encoding: The encoding of a CSV file, such as `cp1251`, if it is not a usual one.

    Raises:
        BackpostError: The sheet has a mistake. The message names the line.

    Example:
        >>> sheet = read_roster_sheet(b"Team,Player,Shirt\nOwls,Ada,7")
        >>> [(column.column, column.meaning) for column in sheet.columns]
        [('team', 'team'), ('player', 'player'), ('shirt', None)]
    """
    source = source if isinstance(source, bytes) else Path(source)
    table = read_table(source, ("team",), _ALIASES, name=name, encoding=encoding)
    places = _player_columns(table)
    if not places and "players" not in table:
        table.require("player")
    first, last = (table.convert(column, _week_number) for column in ("from_week", "to_week"))
    warnings = list(table.warnings)
    teams: dict[str, tuple[str, list[Registration]]] = {}
    team, row_teams = "", []
    for index, row in enumerate(table.rows()):
        team = row["team"] or team
        if not team:
            raise table.error(index, "team", "is empty. Name the team.")
        row_teams.append(fold(team))
        roster = teams.setdefault(fold(team), (team, []))[1]
        people = [{column: row[column] for column in columns} for columns in places]
        people += [{"players": name} for name in re.split(r"[,;\n]", row.get("players", ""))]
        for person in people:
            texts, doubts = _usable_texts(person)
            warnings += [f"{table.name}, line {table.lines[index]}: {doubt}" for doubt in doubts]
            roster += registration(texts, first[index], last[index])
    if not any(roster for _, roster in teams.values()):
        raise LeagueError(
            f"{table.name}: names no player. It needs a team and a player column, filled in."
        )
    warnings += near_namesakes(table.name, (name for name, _ in teams.values()))
    divisions = _divisions(table, row_teams, warnings)
    meanings = dict(_MEANINGS)
    for column in (column for columns in places for column in columns):
        meanings[column] = "player" if _PLAYER_COLUMN.fullmatch(column) else "account"
    columns = column_readings(table, meanings, warnings)
    listed = (
        LeagueTeam(name, (), tuple(roster), divisions.get(key))
        for key, (name, roster) in teams.items()
    )
    return RosterSheet(tuple(listed), columns, tuple(warnings))


def near_namesakes(sheet: str, teams: Iterable[str]) -> list[str]:
    """Return a warning for teams whose names differ only in punctuation or spaces."""
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for team in teams:
        spellings[re.sub(r"[\s.,'_-]", "", fold(team))].setdefault(fold(team), team)
    return [
        f"""{sheet}: "{'" and "'.join(names.values())}" are taken for different teams."""
        for names in spellings.values()
        if len(names) > 1
    ]


def column_readings(
    table: Table, meanings: Mapping[str, str], warnings: list[str]
) -> tuple[ColumnReading, ...]:
    """Say what each column holds, and add a warning that names those which were not understood."""
    unknown = [key for key, cells in table.cells.items() if key not in meanings and any(cells)]
    if unknown:
        listed = ", ".join(f'"{key.replace("_", " ")}"' for key in unknown)
        warnings.append(f"{table.name}: these columns were not understood, so not used: {listed}.")
    return tuple(ColumnReading(key.replace("_", " "), meanings.get(key)) for key in table.cells)


def _usable_texts(person: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Return the names, ids and links in a person's cells, and a sentence on each doubtful one."""
    texts, doubts = [], []
    for column, cell in person.items():
        for text in map(str.strip, _BETWEEN_LINKS.split(cell)):
            if fold(text) in NOBODY:
                continue
            if ROUNDED_ID.fullmatch(text):
                doubts.append(
                    f"the spreadsheet rounded an id to {text}, so the name is used. "
                    "Write ids as steam:7656... to stop that."
                )
            elif not account_in(text) and not _name_in(text):
                doubts.append(
                    f"{text} holds no account id, so the name is used. "
                    "Give a link with the id's 17 digits in it, or the id."
                )
            else:
                texts.append(text)
                if _ID_COLUMN.fullmatch(column) and _name_in(text) == text:
                    doubts.append(f'"{text}" is not an account id, so it is taken for a name.')
    return texts, doubts


def _divisions(table: Table, row_teams: list[str], warnings: list[str]) -> dict[str, str]:
    """Return each team's division, by the team's folded name."""
    cells = table.texts("division")
    spelling = {fold(cell): cell for cell in reversed(cells) if fold(cell) not in NOBODY}
    # A cell that is merged over several teams is saved once, in its first row.
    merged = all(count == 1 for key, count in Counter(map(fold, cells)).items() if key)
    divisions: dict[str, str] = {}
    division = None
    for line, team, cell in zip(table.lines, row_teams, cells, strict=True):
        division = division if merged and not cell else spelling.get(fold(cell))
        if division and divisions.setdefault(team, division) != division:
            # A player's rank has a division too.
            warnings.append(
                f"{table.name}, line {line}: this team is in both {divisions[team]} and "
                f"{division}, so no divisions were read. Give each team one."
            )
            return {}
    return divisions


def _player_columns(table: Table) -> list[list[str]]:
    """Return, for each person on a row, the columns that name them."""
    people = {
        found["place"].replace("_", ""): [column]
        for column in table.cells
        if (found := _PLAYER_COLUMN.fullmatch(column))
    }
    # In a list of players, a Captain or Sub column holds a yes or a no.
    if "player" in people and not any(re.search(r"\d", place) for place in people):
        people = {"player": people["player"]}
    is_list = set(people) <= {"player"}
    for column in table.cells:
        if found := _ID_COLUMN.fullmatch(column):
            unnamed = "player" if is_list else f"player{found['number'] or ''}"
            place = (found["place"] or unnamed).replace("_", "")
            if place in people or (place == "player" and is_list):
                people.setdefault(place, []).append(column)
    return list(people.values())


def _week_number(text: str) -> int | None:
    if fold(text) in NOBODY:
        return None
    week = week_in_cell(text) or ""
    if not week.isdecimal() or len(week) > _MOST_WEEK_DIGITS:
        raise ValueError("is not a week's number.")
    return int(week)


def week_in_cell(text: str) -> str | None:
    """Return a week as it is stored. A spreadsheet may have saved week 3 as 3.0."""
    return week_label(re.sub(r"[.,]0+$", "", text))
