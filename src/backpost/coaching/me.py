"""Finds the player whom a match should be told for, and their baselines in the library.

`backpost analyze` runs this each time, so the library is imported only if there is one.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from backpost.coaching.my_match import MyMatch, my_match
from backpost.errors import BackpostError
from backpost.report.results import PlayerReport, Report
from backpost.text import fold

if TYPE_CHECKING:
    from backpost.coaching.baselines import Baselines
    from backpost.library.store import Library

_FIGURES = (
    *("scoreboard.score", "value.xg", "value.threat_added", "touches.count", "touches.turnovers"),
    *("touches.aerials", "mechanics.fifty_fifties_lost", "boost.zero_pct"),
    "positioning.behind_ball_pct",
)


class NotInMatchError(BackpostError):
    """The player who was asked for is not one of this match's."""


def match_for(report: Report, who: str | None, library: "Library | None") -> MyMatch | None:
    """Tell a match for a player: a name, part of one, an id, an alias or "me".

    With no `who` it is told for the library's owner, and is None unless they drove in it.

    Raises:
        NotInMatchError: `who` fits none of the match's players, or several.
    """
    if who is None or fold(who) == "me":
        found = _owners_cars(report, library)
        if who is None and not found:
            return None
    else:
        found = _named(report, who) or _known_as(report, who, library)
    if len(found) != 1:
        raise NotInMatchError(_why_not(report, who or "me", found))
    return my_match(report, found[0], _baselines(report, found[0], library))


def _named(report: Report, who: str) -> list[PlayerReport]:
    wanted, players = fold(who), report.players
    return (
        [player for player in players if wanted in (fold(player.id), player.id.partition(":")[2])]
        or [player for player in players if wanted == fold(player.name)]
        or [player for player in players if wanted and wanted in fold(player.name)]
    )


def _owners_cars(report: Report, library: "Library | None") -> list[PlayerReport]:
    if library is None:
        return []
    from backpost.library.players.owner import owner

    me = owner(library)
    return _with_account(report, me.accounts) if me else []


def _known_as(report: Report, who: str, library: "Library | None") -> list[PlayerReport]:
    if library is None:
        return []
    from backpost.library.errors import AmbiguousError, NotFoundError
    from backpost.library.players.accounts import find_player

    try:
        return _with_account(report, find_player(library, who).accounts)
    except (AmbiguousError, NotFoundError):
        return []


def _with_account(report: Report, accounts: Sequence[str]) -> list[PlayerReport]:
    from backpost.library.db.stage_accounts import is_among

    return [p for p in report.players if p.played_s != 0 and is_among(p, accounts)][:1]


def _baselines(
    report: Report, player: PlayerReport, library: "Library | None"
) -> "Baselines | None":
    # The library counts live play, so another convention's figures would not be like for like.
    if library is None or report.convention != "live":
        return None
    from backpost.coaching.baselines import match_baselines
    from backpost.library.errors import NotFoundError

    try:
        baselines = match_baselines(library, player.id, report, _FIGURES)
    except NotFoundError:
        return None
    return baselines if baselines.matches else None


def _why_not(report: Report, who: str, found: list[PlayerReport]) -> str:
    if found:
        ids = ", ".join(f"{player.name} ({player.id})" for player in found)
        return f"{report.file}: {who} fits {len(found)} players. Name one by their id: {ids}."
    names = ", ".join(player.name for player in report.players) or "nobody"
    hint = " `backpost player me NAME` says who you are." if fold(who) == "me" else ""
    return f"{report.file}: {who} did not play in this match, which has {names}.{hint}"
