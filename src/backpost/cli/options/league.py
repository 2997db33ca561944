"""`--league` on the commands that apply a league's rules: a league's name, or its file."""

import functools
import getpass
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from backpost.cli.options.common import Command, together
from backpost.cli.options.library import is_league_file, with_filter_except, with_library
from backpost.cli.options.table_files import encoding_option
from backpost.cli.views.terminal import say
from backpost.library import League, Library, MatchFilter, load_league
from backpost.library.league.remembered import (
    forget_leagues,
    remember_league,
    remembered_file,
    remembered_league,
)


def _login_name() -> str | None:
    """Return the name that the user is signed in under, if the system knows it."""
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return None


by_option = click.option(
    "--by", default=_login_name, metavar="NAME", help="Who decides, if not the signed-in user."
)
change_options = together(
    by_option,
    click.option(
        "--revision", type=int, metavar="N", help="Refuse if the league has changed since this."
    ),
)
"""Passes `by` and `revision`, as the functions that change a league take them."""
preview_option = click.option(
    "--preview", is_flag=True, help="Show the outcome, and store nothing."
)


def with_league(command: Command) -> Command:
    """Add the library, filter and league options, and pass `library`, `where` and `league`.

    If the command has an argument called `named`, that may take the place of `--league`.
    """

    @with_library
    @click.option(
        "--league",
        "typed",
        metavar="NAME_OR_FILE",
        help="A league's name, or its league file (.toml).",
    )
    @click.option(
        "--rosters",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Teams and players, from a spreadsheet.",
    )
    @encoding_option
    @click.option("--remember", is_flag=True, help="Use that file in later commands too.")
    @click.option("--forget", is_flag=True, help="Stop using remembered files.")
    @with_filter_except("league", "player", "search")
    @functools.wraps(command)
    def run_with_league(
        library: Library,
        where: MatchFilter,
        typed: str | None,
        rosters: Path | None,
        encoding: str | None,
        remember: bool,
        forget: bool,
        **options: Any,
    ) -> Any:
        typed = options.pop("named", None) or typed
        if remember and encoding:
            raise click.UsageError("--encoding is not remembered. Save the sheet as .xlsx instead.")
        if forget:
            forget_leagues(library)
        file = Path(typed) if typed and is_league_file(typed) else None
        name = None if file else typed
        if remember:
            only_file = file or rosters
            if not only_file or (file and rosters):
                raise click.UsageError(
                    "--remember needs one file. A league file can name its rosters itself."
                )
            remember_league(library, only_file, name)
        elif not file:
            file = remembered_file(library, name, other_rosters=rosters is not None)
            if file:
                say(f"Using {file}", err=True)
        league = load_league(file, rosters=rosters, encoding=encoding) if file or rosters else None
        if name and not file and (stored := remembered_league(library, name)):
            if rosters and stored.revision:
                raise click.UsageError(
                    f"The library holds this league. Give it rosters with `league rosters {name}`."
                )
            league = league or stored
        return command(library=library, where=replace(where, league=name), league=league, **options)

    return run_with_league


def refuse_own_file(output: Path, league: League | None) -> None:
    if league and output.exists() and any(map(output.samefile, league.files)):
        raise click.UsageError(f"{output} is the league's own file. Write to another name.")
