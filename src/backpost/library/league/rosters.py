"""Rosters as admins keep them: a row a player, or a row a team."""

import re
from collections.abc import Iterator
from pathlib import Path

from backpost.library.errors import LeagueError
from backpost.library.labels import week_label
from backpost.library.league.rules import LeagueTeam, Registration
from backpost.tables import ROUNDED_ID, Table, read_table
from backpost.text import fold

_ALIASES = {
    **dict.fromkeys(("team_name", "club", "teams"), "team"),
    **dict.fromkeys(
        ("name", "player_name", "gamertag", "username", "ign", "in_game_name"), "player"
    ),
}
_PLAYER_COLUMN = re.compile(
    r"(?P<place>(?:player|sub|substitute|captain|reserve)(?:_?\d+)?)(?:_name)?"
)
_ID_ENDINGS = (
    *("id", "account", "account_id", "platform_id", "epic_id"),
    *("steam_id", "steamid", "steam_id64", "steamid64", "steam64", "steam64_id"),
)
_PLATFORMS = {"ps4": "playstation", "ps5": "playstation", "psn": "playstation", "xbl": "xbox"}
_FULL_ID = re.compile(
    r"(steam|epic|playstation|ps4|ps5|psn|xbox|xbl|switch|qq|unknown) ?: ?(.+)", re.I
)
_NUMBER = re.compile(r"(?:https?://\S+/)?([0-9]{15,20}|[0-9a-f]{32})/?", re.I)
_NOBODY = frozenset({"", "-", "n/a", "na", "none", "null", "tbd", "tba"})


def account_in(text: str) -> str | None:
    """Return the account in a printed id, a bare Steam or Epic id, or a profile's address."""
    text = text.strip().removeprefix("'")
    if full := _FULL_ID.fullmatch(text):
        platform, rest = full[1].lower(), full[2]
        return (
            f"{_PLATFORMS.get(platform, platform)}:{rest if rest[:5] == 'name:' else rest.lower()}"
        )
    number = _NUMBER.fullmatch(text)
    return number[1].lower() if number else None


def registration(
    texts: list[str], from_week: int | None = None, to_week: int | None = None
) -> Iterator[Registration]:
    """Yield a registration for each of a person's account ids, or else one by name alone."""
    names = tuple(text.strip() for text in texts if not account_in(text))
    accounts: list[str | None] = [account for text in texts if (account := account_in(text))]
    for account in accounts or [None]:
        yield Registration(names, account, from_week, to_week)


def read_rosters(
    source: Path | bytes, *, name: str | None = None, encoding: str | None = None
) -> tuple[list[LeagueTeam], list[str]]:
    """Return the teams in a CSV file or workbook, and warnings. Arguments are as in `read_table`.

    An empty team cell means the team above, because that is how merged cells are saved.
    """
    table = read_table(source, ("team",), _ALIASES, name=name, encoding=encoding)
    places = _player_columns(table)
    if not places and "players" not in table:
        table.require("player")
    first, last = (table.convert(column, _week_number) for column in ("from_week", "to_week"))
    warnings = list(table.warnings)
    teams: dict[str, tuple[str, list[Registration]]] = {}
    team = ""
    for index, row in enumerate(table.rows()):
        team = row["team"] or team
        if not team:
            raise table.error(index, "team", "is empty. Name the team.")
        roster = teams.setdefault(fold(team), (team, []))[1]
        people = [[row[column] for column in columns] for columns in places]
        people += [[name] for name in re.split(r"[,;\n]", row.get("players", ""))]
        for person in people:
            texts = [text for text in person if fold(text) not in _NOBODY]
            for rounded in list(filter(ROUNDED_ID.fullmatch, texts)):
                texts.remove(rounded)
                warnings.append(
                    f"{table.name}, line {table.lines[index]}: the spreadsheet rounded an id to "
                    f"{rounded}, so the name is used. Write ids as steam:7656... to stop that."
                )
            if texts:
                roster += registration(texts, first[index], last[index])
    if not any(roster for _, roster in teams.values()):
        raise LeagueError(
            f"{table.name}: names no player. It needs a team and a player column, filled in."
        )
    return [LeagueTeam(name, (), tuple(roster)) for name, roster in teams.values()], warnings


def _player_columns(table: Table) -> list[list[str]]:
    """Return, for each person on a row, the columns that name them."""
    places = []
    for column in table.cells:
        if found := _PLAYER_COLUMN.fullmatch(column):
            ids = [f"{found['place']}_{ending}" for ending in _ID_ENDINGS]
            ids += _ID_ENDINGS if found["place"] == "player" else ()
            places.append([column, *(name for name in ids if name in table)])
    # In a list of players, a Captain or Sub column holds a yes or a no.
    single = [columns for columns in places if columns[0] in ("player", "player_name")]
    only_ids = [name for name in (*_ID_ENDINGS, "player_id") if name in table]
    if single and not any(re.search(r"\d", columns[0]) for columns in places):
        return single
    return places or ([only_ids] if only_ids else [])


def _week_number(text: str) -> int | None:
    if fold(text) in _NOBODY:
        return None
    week = week_label(re.sub(r"[.,]0+$", "", text)) or ""
    if not week.isdecimal():
        raise ValueError("is not a week's number.")
    return int(week)
