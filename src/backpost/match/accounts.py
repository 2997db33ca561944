"""Account ids, spelled one way whether they come from the stream or the header."""

from dataclasses import dataclass
from typing import NamedTuple

from backpost.decode.header import Header, Properties, lookup
from backpost.match.teams import Team, team_numbered

_STREAM_PLATFORMS = {
    1: "Steam",
    2: "PlayStation",
    4: "Xbox",
    5: "QQ",
    6: "Switch",
    7: "Switch",
    11: "Epic",
}
_HEADER_PLATFORMS = {
    "Steam": "Steam",
    "PS4": "PlayStation",
    "PS5": "PlayStation",
    "Dingo": "Xbox",
    "QQ": "QQ",
    "NNX": "Switch",
    "PsyNet": "Switch",
    "Epic": "Epic",
}
# Early PlayStation ids are all 0 or 1, and an offline guest has none.
_NO_ACCOUNT = ("", "0", "1")


class Account(NamedTuple):
    """A player's platform and their id on it. Either is None if the replay does not say."""

    platform: str | None = None
    number: str | None = None
    seat: int = 0  # split-screen guests share their host's number

    def player_id(self, name: str) -> str:
        """Return an id such as `steam:7656...`, with `#1` for a split-screen guest.

        If the account has no number, the player's name stands in for it.
        """
        system = (self.platform or "unknown").lower()
        if self.number is None:
            return f"{system}:name:{name}"
        return f"{system}:{self.number}" + (f"#{self.seat}" if self.seat else "")


@dataclass(frozen=True)
class Scoreboard:
    """A player's figures on the game's scoreboard. One that the replay lacks is None."""

    score: int | None = None
    goals: int | None = None
    assists: int | None = None
    saves: int | None = None
    shots: int | None = None


class HeaderPlayer(NamedTuple):
    """A row of the header's `PlayerStats`, which omits leavers and which some files lack."""

    name: str
    team: Team | None
    account: Account
    is_ai: bool
    scoreboard: Scoreboard
    numbers: frozenset[str]  # the account's number is written in up to three places


def ai_id(name: str, team: Team | None) -> str:
    return f"ai:{team}:{name}"


def stream_account(system: int, seat: int, number: str) -> Account:
    known = system != 0 and number not in _NO_ACCOUNT
    return Account(_STREAM_PLATFORMS.get(system), number if known else None, seat)


def header_players(header: Header) -> list[HeaderPlayer]:
    return [
        HeaderPlayer(
            name=lookup(row, "Name", str) or "",
            team=team_numbered(lookup(row, "Team", int)),
            account=_header_account(row),
            is_ai=bool(lookup(row, "bBot", bool)),
            scoreboard=Scoreboard(
                *(lookup(row, key, int) for key in ("Score", "Goals", "Assists", "Saves", "Shots"))
            ),
            numbers=frozenset(_numbers(row)),
        )
        for row in header.rows("PlayerStats")
    ]


def _header_account(row: Properties) -> Account:
    platform = _HEADER_PLATFORMS.get(
        (lookup(row, "Platform", str) or "").removeprefix("OnlinePlatform_")
    )
    seat = lookup(lookup(row, "PlayerID", dict) or {}, "SplitscreenID", int) or 0
    return Account(platform, next(iter(_numbers(row)), None), seat)


def _numbers(row: Properties) -> list[str]:
    full_id = lookup(row, "PlayerID", dict) or {}
    found = [lookup(row, "OnlineID", int), lookup(full_id, "Uid", int)]
    numbers = [str(number or "") for number in found]
    if lookup(row, "Platform", str) == "OnlinePlatform_Epic":
        numbers.insert(0, lookup(full_id, "EpicAccountId", str) or "")
    return [number for number in numbers if number not in _NO_ACCOUNT]
