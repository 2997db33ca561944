"""`export`: matches, players, events, frames or training data as a table."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from backpost.cli.options.common import jobs_option
from backpost.cli.options.library import library_option, with_filter
from backpost.cli.views import terminal
from backpost.cli.views.library import warn_of_unused_label
from backpost.text import counted

if TYPE_CHECKING:
    from backpost.frames.table import Attacking
    from backpost.library.export.run import Source
    from backpost.library.results import MatchFilter

# The library's own list would load every analysis before `--help` could be printed.
_TABLES = (
    *("matches", "players", "teams", "goals", "goal_defenders", "touches", "shots", "saves"),
    *("kickoffs", "kickoff_players", "demolitions", "bumps", "pickups", "mechanics"),
    *("fifty_fifties", "double_commits", "lapses", "score_timeline", "value", "turning_points"),
    *("takeaways", "bot_stretches", "frames", "training"),
)
_EXCEL_ROWS = 2**20 - 1  # below the headings


@click.command()
@click.argument("table", type=click.Choice(_TABLES, case_sensitive=False), metavar="TABLE")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The file to write: .csv, .jsonl or .parquet.",
)
@click.option("--columns", "describe", is_flag=True, help="Only list the table's columns.")
@click.option(
    "--rate",
    "rate_hz",
    type=float,
    metavar="HZ",
    help="Resample frames to this many times a second.",
)
@click.option(
    "--attacking",
    type=click.Choice(["blue", "orange", "each"], case_sensitive=False),
    default="blue",
    help="Who attacks +y in frames. With each, every player does in their own rows.",
)
@with_filter
@jobs_option
@library_option
@click.pass_context
def export(
    ctx: click.Context,
    table: str,
    paths: tuple[str, ...],
    output: Path | None,
    describe: bool,
    rate_hz: float | None,
    attacking: "Attacking",
    where: "MatchFilter",
    jobs: int | None,
    library_path: Path | None,
) -> None:
    """Write matches as a table, in CSV, JSON lines or Parquet.

    Exports the library, or the replays, folders and zips that PATH names. TABLE is one of:

    \b
      matches, teams, players
          a row for each, with its figures
      goals, touches, shots, saves, kickoffs, demolitions, bumps, pickups,
      mechanics, fifty_fifties, double_commits, lapses, score_timeline,
      turning_points, takeaways, bot_stretches
          a row for each event
      goal_defenders, kickoff_players
          a row for each player at a goal or a kickoff
      value
          threat and the chance of winning, twice a second
      frames
          a row for each player in each frame, with the ball
      training
          a row for each player in each match, with every bot signal
    """
    from backpost.library.export import columns, export_table
    from backpost.library.store import Library

    if describe:
        rows = [(column.name, column.kind, column.meaning) for column in columns(table)]
        terminal.show(terminal.table(None, ("Column", "Type", "Meaning"), rows, left=3))
        return
    if output is None:
        raise click.UsageError(f"Name the file to write, as in: -o {table}.csv")
    with ExitStack() as stack:
        source: Source = paths or stack.enter_context(
            Library(library_path, create=library_path is None)
        )
        if isinstance(source, Library):
            warn_of_unused_label(source, where)
        advance = stack.enter_context(terminal.Bar("Starting")).update
        summary = export_table(
            table,
            source,
            output,
            where=where,
            jobs=jobs,
            progress=advance,
            rate_hz=rate_hz,
            attacking=attacking,
        )
    for error in summary.errors:
        terminal.print_error(error)
    for note in summary.notes:
        terminal.print_warning(note)
    if summary.rows > _EXCEL_ROWS and output.suffix.lower() == ".csv":
        terminal.print_warning(f"Excel will show only the first {_EXCEL_ROWS:,} rows.")
    matches = counted(summary.matches, "match", "matches")
    name = terminal.printable(output)
    click.echo(f"Wrote {counted(summary.rows, 'row')} from {matches} to {name}.")
    ctx.exit(1 if summary.errors else 0)
