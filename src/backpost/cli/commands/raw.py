"""`raw`."""

import os
from pathlib import Path

import click

from backpost.cli.options.common import only_replay_in
from backpost.decode.container import parse_container
from backpost.disk import write_atomically
from backpost.errors import BackpostError, ReplayError, StreamError


@click.command("raw")
@click.argument("path", metavar="FILE")
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), help="Write here instead of to stdout."
)
def raw(path: str, output: Path | None) -> None:
    """Write all that boxcars reads from a replay, as its own JSON.

    About 30 MB for a full match. Its fields are boxcars', and change when boxcars does.
    """
    from backpost.decode.stream import raw_json, undecodable_advice

    file = only_replay_in(path)
    data = file.read()
    container = parse_container(data, file.name)
    if output and os.path.lexists(output) and output.suffix.lower() == ".replay":
        raise BackpostError(f"{output}: is a replay, and would be lost. Name a .json file.")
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
