"""`raw` and `settings`: what a report is made from, before any analysis."""

import os
from pathlib import Path

import click

from backpost.cli.options.common import json_option, only_replay_in
from backpost.cli.views.terminal import print_json, show, table
from backpost.decode.container import parse_container
from backpost.disk import (
    REPLAY_SUFFIX,
    ZIP_SUFFIX,
    cache_folder,
    config_folder,
    data_folder,
    write_atomically,
)
from backpost.errors import BackpostError, ReplayError, StreamError


@click.command("raw")
@click.argument("path", metavar="FILE")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE.json",
    help="Write it here.  [default: print it]",
)
def raw(path: str, output: Path | None) -> None:
    """Write all that boxcars reads from a replay, as its own JSON.

    About 30 MB for a full match. Its fields are boxcars', and change when boxcars does.
    """
    from backpost.decode.stream import raw_json, undecodable_advice  # loads NumPy

    file = only_replay_in(path)
    data = file.read()
    container = parse_container(data, file.name)
    if output and os.path.lexists(output) and output.suffix.lower() in (REPLAY_SUFFIX, ZIP_SUFFIX):
        raise BackpostError(f"{output}: holds a replay, and would be lost. Name a .json file.")
    try:
        text = raw_json(data)
    except StreamError as error:
        raise ReplayError(
            f"{file}: its frames cannot be decoded ({error}). {undecodable_advice(container)}"
        ) from None
    if output:
        write_atomically(output, text + b"\n")
    else:
        click.echo(text)


@click.command("settings")
@json_option
def settings(as_json: bool) -> None:
    """List the thresholds that --set changes, and backpost's folders."""
    from backpost.report.settings import Settings  # loads every analysis

    thresholds = Settings().by_name()
    folders = {
        "cache": str(cache_folder()),
        "data": str(data_folder()),
        "config": str(config_folder()),
    }
    if as_json:
        print_json({"thresholds": thresholds, "folders": folders})
        return
    show(
        table("Thresholds", ["Name", "Default"], [(n, f"{v:g}") for n, v in thresholds.items()]),
        table("Folders (BACKPOST_HOME moves them)", ["What", "Where"], folders.items(), left=2),
    )
