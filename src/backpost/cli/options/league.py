"""`--league` on the commands that apply a league's rules: a league's name, or its file."""

import functools
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from backpost.cli.options.common import Command
from backpost.cli.options.library import is_league_file, with_filter_except, with_library
from backpost.cli.views.terminal import say

if TYPE_CHECKING:
    from backpost.library import Library, MatchFilter


def with_league(command: Command) -> Command:
    """Adds the library, filter and league options. Passes `library`, `where` and `league`."""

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
        help="Teams and players, from a spreadsheet's CSV.",
    )
    @click.option("--remember", is_flag=True, help="Use that file from now on, unasked.")
    @click.option("--forget", is_flag=True, help="Stop using remembered files.")
    @with_filter_except("league", "player", "search")
    @functools.wraps(command)
    def ruled(
        library: "Library",
        where: "MatchFilter",
        typed: str | None,
        rosters: Path | None,
        remember: bool,
        forget: bool,
        **options: Any,
    ) -> Any:
        from backpost.library.league.league_file import (
            forget_leagues,
            load_league,
            remember_league,
            remembered_file,
        )

        if forget:
            forget_leagues(library)
        file = Path(typed) if typed and is_league_file(typed) else None
        name = None if file else typed
        if remember:
            if bool(file) == bool(rosters):
                raise click.UsageError(
                    "--remember needs one file. A league file can name its rosters itself."
                )
            remember_league(library, file or os.fspath(rosters or ""), name)
        elif not file:
            file = remembered_file(library, name)
            # Rosters that are typed now take the place of remembered ones.
            file = None if rosters and file and file.suffix.lower() != ".toml" else file
            if file:
                say(f"Using {file}", err=True)
        league = load_league(file, rosters=rosters) if file or rosters else None
        return command(library=library, where=replace(where, league=name), league=league, **options)

    return ruled
