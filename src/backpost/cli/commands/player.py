"""`player`: one player's page, and telling the library who is who."""

from dataclasses import replace

import click

from backpost.cli.options.common import json_option
from backpost.cli.options.library import (
    DefaultGroup,
    league_named,
    page_options,
    with_filter_except,
    with_library,
)
from backpost.cli.views import library as views
from backpost.cli.views.player import introduce, me_mark, print_overview
from backpost.cli.views.terminal import number, print_json, say, show, table
from backpost.coaching.overview import player_overview
from backpost.library import Library, MatchFilter
from backpost.library.players.accounts import (
    add_alias,
    list_players,
    merge_players,
    remove_alias,
    set_me,
    unmerge_account,
)
from backpost.library.players.rating import update_ratings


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
    """A player's page. Figures cover their most played playlist, unless you choose another."""
    tag, rules = league_named(league)
    where = replace(where, league=tag)
    views.warn_of_unused_label(library, where)
    if rate:
        update_ratings(library)
    page = player_overview(library, who, where, limit=limit, offset=offset, league=rules)
    if as_json:
        print_json({"schema": 1, **page.to_dict()})
    else:
        print_overview(page)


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
        rows = ([who.name + me_mark(who), who.id, number(who.games)] for who in found.players)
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
    introduce(add_alias(library, who, name))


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
    introduce(merge_players(library, main, other))


@player.command()
@click.argument("account")
@with_library
def unmerge(library: Library, account: str) -> None:
    """Make a merged account a player of its own again."""
    introduce(unmerge_account(library, account))
