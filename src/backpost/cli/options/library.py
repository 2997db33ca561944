"""Options that every command on the library shares.

A command takes them as decorators:

    @click.command()
    @with_library
    @with_filter
    def example(library: Library, where: MatchFilter) -> None: ...
"""

import functools
import sys
from pathlib import Path
from typing import Any

import click

from backpost.cli.options.common import Command, Day, Decorator, together
from backpost.disk import SHEET_SUFFIXES
from backpost.library import League
from backpost.library.results import MatchFilter
from backpost.library.store import Library

_FILE_SUFFIXES = (".toml", *SHEET_SUFFIXES)

library_option = click.option(
    "--library",
    "library_path",
    type=click.Path(path_type=Path),
    envvar="BACKPOST_LIBRARY",
    metavar="FILE",
    help="Use this library in place of your usual one.",
)
zip_output_option = click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    metavar="FILE.zip",
    help="The zip to write.",
)


def is_league_file(typed: str) -> bool:
    return typed.lower().endswith(_FILE_SUFFIXES)


def league_tag(typed: str | None) -> str | None:
    """Return the tag of the league that a name or a league file stands for."""
    return league_named(typed)[0]


def league_named(typed: str | None) -> tuple[str | None, League | None]:
    """Return a league's tag and, if a league file was named, its rules."""
    if typed is None or not is_league_file(typed):
        return typed, None
    from backpost.library import load_league  # its sheet readers are slow to import

    league = load_league(typed)
    if tag := league.tag or league.name:
        return tag, league
    raise click.UsageError(f"{typed} gives its league no name. Add one, or use --league NAME.")


def _library_decorator(*, create: bool) -> Decorator:
    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def opened(*arguments: Any, library_path: Path | None, **options: Any) -> Any:
            # A mistyped path must not pass for an empty library.
            with Library(library_path, create=create or library_path is None) as library:
                return command(*arguments, library=library, **options)

        return library_option(opened)

    return decorate


with_library = _library_decorator(create=False)
"""Adds `--library`, and passes the open `library`."""
with_new_library = _library_decorator(create=True)
"""The same, for a command that imports and so may start one."""


label_options = together(
    click.option("--league", metavar="NAME_OR_FILE", help="Put new matches in this league."),
    click.option("--week", metavar="WEEK", help="Put new matches in this week."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Tag them. May be repeated."),
)
"""Passes `league`, `week` and `tags`, as `Library.import_files` takes them."""


class DefaultGroup(click.Group):
    """A group of commands that runs its first one when none is named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = [next(iter(self.commands)), *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def page_options(limit: int) -> Decorator:
    """Add `--limit`, with this default, and `--offset`."""
    count = click.IntRange(min=0)
    return together(
        click.option(
            "--limit",
            "-n",
            type=count,
            default=limit,
            metavar="N",
            show_default=True,
            callback=lambda _context, _option, rows: rows or sys.maxsize,
            help="How many to show; 0 for all.",
        ),
        click.option("--offset", type=count, default=0, metavar="N", help="Skip this many."),
    )


def parse_team_size(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> int | None:
    """Read a team size that is typed as `3` or `3v3`."""
    if text is None:
        return None
    sides = set(text.lower().split("v"))
    if len(sides) != 1 or not (size := sides.pop()).isdecimal() or len(size) > 2 or not int(size):
        raise click.BadParameter(f"{text!r} is not a size like 3 or 3v3.")
    return int(size)


_FILTERS: dict[str, dict[str, Any]] = {
    "league": {
        "metavar": "NAME_OR_FILE",
        "help": "Only this league.",
    },
    "week": {"metavar": "WEEK", "help": "Only this week."},
    "tag": {"metavar": "TAG", "help": "Only matches with this tag."},
    "player": {"metavar": "PLAYER", "help": 'Only this player\'s: a name, an id or "me".'},
    "mode": {"metavar": "MODE", "help": "Only this mode, such as Soccar or Hoops."},
    "playlist": {"metavar": "NAME", "help": 'Only this playlist, such as "Ranked Doubles".'},
    "team_size": {"metavar": "N", "callback": parse_team_size, "help": "Only this team size."},
    "since": {"type": Day(), "help": "From this day, as 2026-03-01."},
    "until": {"type": Day(), "help": "Up to and including this day."},
    "search": {"metavar": "WORDS", "help": "Words in player, team, map or file names."},
}


def with_filter_except(*left_out: str) -> Decorator:
    """Add the filter options, less those named, and pass them as `where`."""
    names = [name for name in _FILTERS if name not in left_out]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def filtered(*arguments: Any, **options: Any) -> Any:
            given = {name: options.pop(name) for name in names}
            if (typed := given.get("league")) and is_league_file(typed):
                given |= {"league": league_tag(typed), "league_file": typed}
            where = MatchFilter(**given)
            return command(*arguments, where=where, **options)

        flags = [click.option("--" + name.replace("_", "-"), **_FILTERS[name]) for name in names]
        return together(*flags)(filtered)

    return decorate


with_filter = with_filter_except()
