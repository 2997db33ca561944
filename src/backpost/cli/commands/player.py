"""`player`: one player's page, and telling the library who is who."""

from dataclasses import replace

import click
from rich.table import Table

from backpost.cli.options.common import json_option
from backpost.cli.options.library import (
    DefaultGroup,
    league_named,
    page_options,
    with_filter_except,
    with_library,
)
from backpost.cli.views import library as views
from backpost.cli.views.terminal import (
    console,
    number,
    print_json,
    say,
    say_indented,
    show,
    styled,
    table,
)
from backpost.library import Library, MatchFilter, player_page
from backpost.library.db.identities import LibraryPlayer
from backpost.library.players.accounts import (
    add_alias,
    list_players,
    merge_players,
    remove_alias,
    set_me,
    unmerge_account,
)
from backpost.library.players.career import PlayedGame, PlayerPage
from backpost.library.players.rating import update_ratings
from backpost.text import counted

_BARS = "\u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_OPPONENT_WIDTH = 20
_ASSESSMENTS = {"review": "review", "no_evidence": "no evidence", "too_short": "too short to say"}


@click.group(cls=DefaultGroup)
def player() -> None:
    """A player's history, trends, rating and bot evidence.

    `backpost player NAME` is short for `player show NAME`. A player is named by a name, part of
    one, an alias, an account id or "me".
    """


@player.command("show")
@click.argument("who", default="me", metavar="[PLAYER]")
@click.option("--league", metavar="NAME_OR_FILE", help="Only this league, under its rulings.")
@with_filter_except("player", "league")
@page_options(limit=10)
@click.option("--rate", is_flag=True, help="Bring a large library's ratings up to date first.")
@json_option
@with_library
def show_player(
    library: Library,
    who: str,
    where: MatchFilter,
    league: str | None,
    limit: int,
    offset: int,
    rate: bool,
    as_json: bool,
) -> None:
    """A player's page."""
    tag, rules = league_named(league)
    where = replace(where, league=tag)
    views.warn_of_unused_label(library, where)
    if rate:
        update_ratings(library)
    _print_page(player_page(library, who, where, limit=limit, offset=offset, league=rules), as_json)


def _print_page(page: PlayerPage, as_json: bool) -> None:
    if as_json:
        print_json({"schema": 1, **page.to_dict()})
        return
    _introduce(page.player)
    say(f"{counted(page.games, 'game')}: {page.wins:,} won, {page.losses:,} lost.")
    for rated in page.ratings:
        doubt = f" \xb1 {rated.uncertainty:.0f}" if rated.uncertainty else ""
        say(
            f"{rated.ladder}: rated {rated.rating:,.0f}{doubt}, number {rated.rank:,} of "
            f"{rated.players:,}, from {counted(rated.series, 'series', 'series')}."
        )
    if not page.ratings_current:
        say("Ratings are not up to date. Add --rate to work them out afresh.")
    say("")
    if page.games:
        show(_figure_table(page), _history_table(page) if page.history else None)
        verdict = f"Bot evidence: {_ASSESSMENTS[page.bot.assessment]}. {page.bot.reason}"
        say_indented(verdict, indent=0)


def _me(who: LibraryPlayer) -> str:
    return " (me)" if who.is_me else ""


def _introduce(who: LibraryPlayer) -> None:
    console().print(styled(who.name, "bold") + styled(f"  {who.id}{_me(who)}", "dim"))
    for heading, values in (
        ("Also played as", who.names[1:]),
        ("Aliases", who.aliases),
        ("Other accounts", who.accounts[1:]),
    ):
        if values:
            say(f"{heading}: {', '.join(values)}")


def _figure_table(page: PlayerPage) -> Table:
    columns = ["", "Average", "In wins", "In losses"]
    if page.recent_games:
        columns += [f"Last {page.recent_games}", "Trend"]
    rows = []
    for figure in page.figures:
        if figure.average is None:
            continue
        values = figure.average, figure.in_wins, figure.in_losses, figure.recent
        line = _sparkline([point.figures[figure.name] for point in page.trend])
        row = [figure.label, *(number(value, figure.digits) for value in values), line]
        rows.append(row[: len(columns)])
    title = "A game"
    if page.averaged_games < page.games:
        title += f", over the latest {page.averaged_games:,}"
    return table(title, columns, rows)


def _sparkline(values: list[float | None]) -> str:
    known = [value for value in values if value is not None]
    low, span = min(known), max(known) - min(known)
    top = len(_BARS) - 1
    return "".join(
        " " if value is None else _BARS[round(top * (value - low) / span) if span else top // 2]
        for value in values
    )


def _history_table(page: PlayerPage) -> Table:
    def row(game: PlayedGame) -> list[object]:
        match = game.match
        result = f"{(game.result or '-')[0].upper()} {views.score_text(match, game.team)}"
        if match.alarmed or match.disputed:
            result += " !"
        against = views.side_name(
            match, "orange" if game.team == "blue" else "blue", _OPPONENT_WIDTH
        )
        figures = (number(game.figures[name]) for name in ("score", "goals", "assists", "saves"))
        return [match.id, views.day(match.started_at), result, against, *figures]

    columns = ["Match", "Date", "Result", "Against", "Score", "G", "A", "Sv"]
    return table("Latest games", columns, map(row, page.history), left=4)


@player.command("list")
@click.argument("search", required=False)
@page_options(limit=30)
@json_option
@with_library
def list_all(library: Library, search: str | None, limit: int, offset: int, as_json: bool) -> None:
    """List players, those with most games first."""
    found = list_players(library, search, limit=limit, offset=offset)
    if as_json:
        for who in found.players:
            print_json(who.to_dict())
    elif found.total:
        rows = ([who.name + _me(who), who.id, number(who.games)] for who in found.players)
        show(table(None, ["Player", "Id", "Games"], rows, left=2))
        say(f"{len(found.players):,} of {found.total:,}.")
    else:
        say("No player fits." if library.count() else views.nothing_found(library))


@player.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[PLAYER]")
@click.pass_context
def me(context: click.Context, arguments: tuple[str, ...]) -> None:
    """Say which player you are. With no PLAYER, show your page."""
    with show_player.make_context("me", list(arguments), context.parent) as parsed:
        if parsed.params["who"] == "me":
            show_player.invoke(parsed)
            return
        path = parsed.params["library_path"]
        with Library(path, create=path is None) as library:
            who = set_me(library, parsed.params["who"])
    say(f'"me" is now {who.name} ({who.id}).')


@player.command()
@click.argument("who", metavar="PLAYER")
@click.argument("name", metavar="ALIAS")
@with_library
def alias(library: Library, who: str, name: str) -> None:
    """Give a player another name to be found by, in rosters too."""
    _introduce(add_alias(library, who, name))


@player.command()
@click.argument("name", metavar="ALIAS")
@with_library
def unalias(library: Library, name: str) -> None:
    """Remove an alias."""
    remove_alias(library, name)
    say(f"{name} is no longer an alias.")


@player.command()
@click.argument("main", metavar="PLAYER")
@click.argument("other", metavar="OTHER")
@with_library
def merge(library: Library, main: str, other: str) -> None:
    """Count OTHER's accounts as PLAYER's."""
    _introduce(merge_players(library, main, other))


@player.command()
@click.argument("account")
@with_library
def unmerge(library: Library, account: str) -> None:
    """Make a merged account a player of its own again."""
    _introduce(unmerge_account(library, account))
