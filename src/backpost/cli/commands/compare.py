"""`compare`: two players or two matches, side by side."""

import os

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import with_filter, with_library
from backpost.cli.views.library import warn_of_unused_label
from backpost.cli.views.terminal import number, print_json, say, say_indented, show, styled, table
from backpost.library import AmbiguousError, Library, MatchFilter, NotFoundError
from backpost.library.db.reports import typed_report
from backpost.library.db.stage_accounts import is_among
from backpost.library.players.accounts import find_player
from backpost.library.players.comparing import (
    FINGERPRINT_CAUTION,
    Comparison,
    compare_matches,
    compare_players,
)
from backpost.report.analyze import analyze
from backpost.report.results import Report
from backpost.text import fold

IdAndReport = tuple[str, Report]


@click.command()
@click.argument("first")
@click.argument("second")
@with_filter
@json_option
@with_library
def compare(library: Library, first: str, second: str, where: MatchFilter, as_json: bool) -> None:
    """Two players, or two matches, side by side.

    Matches are ids, or replay files, which need not be imported. With --player, that player's
    part in each match is compared. The other filters choose the games that players are compared on.
    """
    if matches := _as_matches(library, first, second):
        (first_id, left), (second_id, right) = matches
        accounts = _accounts(library, where.player, [left, right]) if where.player else ()
        result = compare_matches(left, right, (first_id, second_id), accounts)
    else:
        warn_of_unused_label(library, where)
        result = compare_players(library, first, second, where)
    if as_json:
        print_json({"schema": 1, **result.to_dict()})
    else:
        _show(result)


def _is_file(typed: str) -> bool:
    return typed.lower().endswith(".replay")


def _as_matches(library: Library, *typed: str) -> list[IdAndReport] | None:
    """Return the two matches, or None if players are meant, as they are if both could be."""

    def is_player(text: str) -> bool:
        try:
            return not _is_file(text) and bool(find_player(library, text))
        except AmbiguousError:
            return True
        except NotFoundError:
            return False

    def is_match(text: str) -> bool:
        try:
            return _is_file(text) or bool(library.match(text))
        except NotFoundError:
            return False

    if all(map(is_player, typed)) or not any(map(is_match, typed)):
        return None
    return [_report(library, text) for text in typed]


def _report(library: Library, typed: str) -> IdAndReport:
    if _is_file(typed) and (os.path.lexists(typed) or not library.count()):
        return typed, analyze(typed)
    return library.match(typed).id, typed_report(library.report(typed))


def _accounts(library: Library, who: str, reports: list[Report]) -> tuple[str, ...]:
    players = [player for report in reports for player in report.players]
    named = {p.id for p in players if fold(who) in (fold(p.name), p.id)}
    accounts = tuple(named) if len(named) == 1 else find_player(library, who).accounts
    for report in reports:
        if not any(is_among(player, accounts) for player in report.players):
            raise NotFoundError(f"{who} did not play in {report.file}.")
    return accounts


def _show(result: Comparison) -> None:
    if result.kind == "matches":
        for place, title in enumerate(result.titles, start=1):
            say(f"{place}  {title}")
        say("")
    if result.note:
        say_indented(result.note, indent=0)
    rows: list[list[object]] = []
    for section, group in result.sections():
        if rows:
            rows.append([""])
        rows.append([styled(section, "bold")])
        rows += [
            [
                row.label + (" *" if row.beyond_chance else ""),
                *(v if isinstance(v, str) else number(v, row.digits) for v in row.values),
            ]
            for row in group
        ]
    show(table(None, ["", *result.columns], rows))
    if any(row.beyond_chance is not None for row in result.rows):
        say_indented("* marks a gap that is wider than chance explains.", indent=0, style="dim")
    say_indented(FINGERPRINT_CAUTION, indent=0, style="dim")
