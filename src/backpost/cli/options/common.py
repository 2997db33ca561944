"""Arguments and options that several commands share, so that they are spelled once."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import reduce
from itertools import islice
from typing import Any

import click

from backpost.cli.views.terminal import printable
from backpost.disk import PathLike
from backpost.errors import BackpostError
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

paths_argument = click.argument("paths", nargs=-1, required=True, metavar="PATH...")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one line each.")
no_cache_option = click.option(
    "--no-cache", is_flag=True, help="Neither read nor write the cache of decoded replays."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Worker processes.  [default: up to one a core]",
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster whose scheduler is at ADDRESS (needs the cluster extra).",
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda _context, _option, pairs: _parse_settings(pairs),
    help="Change a threshold; `backpost settings` lists them. May be repeated.",
)


class Day(click.ParamType[date]):
    name = "date"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        from backpost.tables import parse_date

        try:
            moment = parse_date(value)
        except ValueError as error:
            self.fail(f'"{printable(value)}" {error}', param, ctx)
        return moment.date() if moment else self.fail("is empty.", param, ctx)


def _parse_settings(pairs: tuple[str, ...]) -> dict[str, float]:
    if not pairs:
        return {}
    from backpost.report.settings import Settings

    changes = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        try:
            changes[name.strip()] = float(value)
        except ValueError:
            raise click.BadParameter(f"{pair!r} is not like rotation.chase_uu=1800.") from None
    try:
        Settings().changed(changes)
    except BackpostError as error:
        raise click.BadParameter(str(error)) from None
    return changes


def replays_in(paths: Iterable[PathLike]) -> Replays:
    """Return the replays that PATH... names. It is an error if those are only empty folders."""
    replays = Replays(list(paths))
    if all(file.holds_no_replays for file in replays.files):
        raise BackpostError("\n".join(str(file.problem) for file in replays.files))
    return replays


def only_replay_in(path: str) -> ReplayFile:
    """Return the replay that PATH names, for a command that works on just one."""
    replays = replays_in([path])
    first, *others = islice(replays, 2)
    if others:
        raise BackpostError(
            f"{path}: holds {replays.count or 'several'} replays, and this command reads one. "
            "Name it, or browse them all with `backpost import` and `backpost serve`."
        )
    return first


def together(*decorators: Decorator) -> Decorator:
    """Several options as one decorator, listed in the help in the order given."""
    return lambda command: reduce(lambda made, add: add(made), reversed(decorators), command)
