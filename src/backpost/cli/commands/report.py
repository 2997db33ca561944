"""The `report` command, which writes a match as one page to share."""

import webbrowser
from pathlib import Path

import click

from backpost.cli.options import common as options
from backpost.cli.options.me import my_match_finder, player_option
from backpost.cli.views.terminal import print_warning, printable
from backpost.disk import base_name, write_atomically
from backpost.replay import load
from backpost.report.analyze import analyze
from backpost.web.pages.match_page import report_page

_PAGE_SUFFIXES = (".html", ".htm")


@click.command("report")
@click.argument("path")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE.html",
    help="Where to write it.  [default: the replay's name, in this folder]",
)
@click.option("--open", "open_it", is_flag=True, help="Open it in the browser.")
@player_option
@options.set_option
@options.no_cache_option
def report(
    path: str,
    output: Path | None,
    open_it: bool,
    player: str | None,
    settings: dict[str, float],
    no_cache: bool,
) -> None:
    """Write a match's report and replay viewer as one HTML file.

    The file works offline, and can be sent to anyone who has a browser.
    """
    source = options.only_replay_in(path)
    if output is None or output.is_dir():
        output = (output or Path()) / f"{Path(base_name(source.name)).stem}.html"
    # This check also stops a mistyped -o from overwriting a replay.
    if output.suffix.lower() not in _PAGE_SUFFIXES:
        raise click.BadParameter(f"{printable(output)} should end in .html.", param_hint="-o")
    replay = load(source.read(), cache=not no_cache, name=source.name)
    result = analyze(replay, settings=settings)
    for warning in result.warnings:
        print_warning(f"{source}: {warning}")
    with my_match_finder(player) as find_mine:
        page = report_page(result, replay.match, mine=find_mine(result))
    write_atomically(output, page, durable=False)
    click.echo(f"Wrote {printable(output)} ({len(page) / 1e6:.1f} MB).")
    if open_it:
        webbrowser.open(output.absolute().as_uri())
