"""The commands under `league` that make and undo rulings."""

import functools
from collections.abc import Callable
from datetime import date
from typing import Any

import click

from backpost import library as api
from backpost.cli.options.common import Day, together
from backpost.cli.options.league import change_options, preview_option
from backpost.cli.options.library import with_library
from backpost.cli.views.league import print_effect
from backpost.library import Library
from backpost.library.league.rulings import AnyRuling

COMMANDS: list[click.Command] = []

_common = together(
    click.option("--reason", "-m", required=True, metavar="TEXT", help="Why, for the record."),
    preview_option,
    change_options,
)
_when = together(
    click.option("--week", metavar="WEEK", help="The week that it is about."),
    click.option("--date", "day", type=Day(), help="The day that it is about."),
)
_weeks = together(
    click.option("--from-week", type=int, metavar="N", help="Its first week."),
    click.option("--to-week", type=int, metavar="N", help="Its last week."),
)
_teams = click.argument("teams", nargs=2, metavar="TEAM TEAM")


def _ruling(make: Callable[..., AnyRuling]) -> click.Command:
    """Turn a function that returns a ruling into a command that makes it."""

    @with_library
    @_common
    @functools.wraps(make)
    def rule(
        library: Library,
        tag: str,
        by: str | None,
        revision: int | None,
        preview: bool,
        **given: Any,
    ) -> None:
        ruling = make(**given)
        effect = api.add_ruling(library, tag, ruling, by=by, revision=revision, preview=preview)
        print_effect(effect, preview=preview)

    COMMANDS.append(click.command()(click.argument("tag")(rule)))
    return COMMANDS[-1]


@_ruling
@click.argument("match")
def void(match: str, reason: str) -> AnyRuling:
    """Strike a game from the league."""
    return api.Override(match, reason, void=True)


@_ruling
@click.argument("match")
def extra(match: str, reason: str) -> AnyRuling:
    """Say that a game, such as a warm-up, was no part of its series."""
    return api.Override(match, reason, extra=True)


@_ruling
@click.argument("match")
@click.option("--winner", metavar="TEAM", help="The team that wins it.")
@click.option("--goals", nargs=2, type=int, metavar="BLUE ORANGE", help="The goals that count.")
@click.option("--blue", metavar="TEAM", help="The team that played blue.")
@click.option("--orange", metavar="TEAM", help="The team that played orange.")
def override(goals: tuple[int, int] | None, **given: Any) -> AnyRuling:
    """Give one game's winner, goals or teams."""
    return api.Override(score={"blue": goals[0], "orange": goals[1]} if goals else None, **given)


@_ruling
@click.option("--winner", required=True, metavar="TEAM", help="The team that is awarded it.")
@click.option("--loser", required=True, metavar="TEAM", help="The team that forfeits.")
@_when
@click.option("--games", type=int, metavar="N", help="The games that the winner is credited with.")
def forfeit(**given: Any) -> AnyRuling:
    """Award a series to one team."""
    return api.Forfeit(**given)


@_ruling
@_teams
@_when
def double_forfeit(**given: Any) -> AnyRuling:
    """Make both teams lose a series."""
    return api.DoubleForfeit(**given)


@_ruling
@click.argument("won", nargs=4, type=(str, int, str, int), metavar="TEAM WINS TEAM WINS")
@_when
def score(
    won: tuple[str, int, str, int], reason: str, week: str | None, day: date | None
) -> AnyRuling:
    """Give the score of a series whose replays are missing."""
    return api.SeriesScore({won[0]: won[1], won[2]: won[3]}, reason, week, day)


@_ruling
@_teams
@click.option("--from-week", metavar="WEEK", help="The week that it was imported under.")
@click.option("--to-week", required=True, metavar="WEEK", help="The week of its fixture.")
@click.option("--match", "matches", multiple=True, metavar="MATCH", help="Only these games.")
def move(**given: Any) -> AnyRuling:
    """Move a series to another week's fixture."""
    return api.Move(**given)


@_ruling
@click.argument("player")
@_weeks
@click.option("--from-date", type=Day(), help="Its first day.")
@click.option("--to-date", type=Day(), help="Its last day.")
def suspend(**given: Any) -> AnyRuling:
    """Suspend a player, given by name or account id."""
    return api.Suspension(**given)


@_ruling
@click.argument("team")
@click.argument("player")
@click.option("--id", metavar="ID", help="Their account id, or a profile's address.")
@_weeks
def register(**given: Any) -> AnyRuling:
    """Add a player to a team's roster."""
    return api.LateRegistration(**given)


@_ruling
@click.argument("team")
@click.option("--points", type=float, required=True, metavar="N", help="Negative to take away.")
@_when
def adjust(points: float, **given: Any) -> AnyRuling:
    """Give a team points, or take some away."""
    return api.Adjustment(points=int(points) if points.is_integer() else points, **given)


@click.command()
@click.argument("tag")
@click.argument("number", type=int)
@_common
@with_library
def undo(library: Library, tag: str, number: int, reason: str, **change: Any) -> None:
    """Undo a ruling, by its number in `league rulings`. It stays on record."""
    effect = api.undo_ruling(library, tag, number, reason, **change)
    print_effect(effect, preview=change["preview"])


COMMANDS.append(undo)
