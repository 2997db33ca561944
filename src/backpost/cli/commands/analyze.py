"""The `analyze` and `demo` commands, and those that show one part of a report."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from backpost.analysis.conventions import ConventionName
from backpost.cli.options import common as options
from backpost.cli.options.me import my_match_finder, player_option
from backpost.cli.views import detail_tables, match_tables, mechanics_tables, value_tables
from backpost.cli.views.my_match import my_match
from backpost.cli.views.terminal import (
    console,
    each_result,
    print_json,
    print_warning,
    show,
    styled,
)
from backpost.demo import SAMPLE_REPLAY
from backpost.errors import BackpostError
from backpost.jsonable import to_plain
from backpost.replay import load
from backpost.report.analyze import analyze as analyze_replay
from backpost.report.results import Report
from backpost.sources.replay_file import ReplayFile
from backpost.workers.files import run_files
from backpost.workers.pool import job_count

if TYPE_CHECKING:
    from backpost.coaching.my_match import MyMatch

# What each command prints under a report's headline.
_VIEWS = {
    "analyze": match_tables.overview,
    "summary": match_tables.summary,
    "menu": match_tables.summary,
    "stats": detail_tables.stats,
    "goals": detail_tables.goals,
    "boost": detail_tables.boost,
    "kickoff": detail_tables.kickoff,
    "rotation": detail_tables.rotation,
    "mechanics": mechanics_tables.mechanics,
    "value": value_tables.value,
}


@dataclass(frozen=True)
class Analysis:
    """A job for a worker: it loads one file and returns the report."""

    convention: ConventionName
    settings: dict[str, float]
    cache: bool

    def __call__(self, file: ReplayFile) -> Report:
        replay = load(file.read(), cache=self.cache, name=file.name)
        return analyze_replay(replay, convention=self.convention, settings=self.settings)


def show_report(report: Report, subject: str, mine: "MyMatch | None" = None) -> None:
    """Print one of a report's views; `subject` is the name of the command that shows it."""
    opening = match_tables.takeaways(report) if subject in ("analyze", "menu") else []
    own_part = my_match(mine) if mine else []
    show(*match_tables.headline(report), *opening, *own_part, *_VIEWS[subject](report))


def print_warnings(report: Report) -> None:
    for warning in report.warnings:
        print_warning(f"{report.file}: {warning}")


def _run(
    subject: str,
    paths: tuple[str, ...],
    as_json: bool,
    convention: ConventionName,
    settings: dict[str, float],
    no_cache: bool,
    jobs: int | None = None,
    scheduler: str | None = None,
    player: str | None = None,
) -> None:
    files = options.replays_in(paths)
    results = run_files(
        Analysis(convention, settings, cache=not no_cache),
        files,
        jobs=job_count(jobs, files.count),
        scheduler=scheduler,
    )
    failures = total = 0
    finder = my_match_finder(player) if subject == "analyze" else nullcontext(lambda _: None)
    with finder as find_mine:
        for file, result in each_result(results, files.count, "Analysing", as_json=as_json):
            total += 1
            if result is None:
                failures += 1
                continue
            try:
                mine = find_mine(result)
            except BackpostError as error:
                if files.count == 1:
                    raise
                mine = None  # a batch may well hold matches that the player was not in
                print_warning(str(error))
            if as_json:
                print_json(result.to_dict() | ({"my_match": to_plain(mine)} if mine else {}))
            else:
                if files.count != 1 and result.match.title:
                    console().print(styled(file.name, "dim"))
                show_report(result, subject, mine)
                print_warnings(result)
    if total > 1:
        click.echo(f"{total - failures} of {total} replays read.", err=True)
    if failures:
        raise click.exceptions.Exit(1)


_convention_option = click.option(
    "--convention",
    type=click.Choice(["live", "ballchasing", "classic"], case_sensitive=False),
    default="live",
    show_default=True,
    help="How to count: live play by time, as ballchasing.com does, or as rlr-tools does.",
)
_FILE_OPTIONS = (
    options.paths_argument,
    options.json_option,
    _convention_option,
    options.set_option,
    options.no_cache_option,
    options.jobs_option,
)


def _command(name: str, description: str, *decorators: options.Decorator) -> click.Command:
    def callback(**arguments: Any) -> None:
        _run(name, **arguments)

    return click.command(name, help=description)(options.together(*decorators)(callback))


analyze = _command(
    "analyze",
    "Report on replays: result, takeaways, boost, rotation, fair play.\n\n"
    "Each PATH is a replay, a zip, a folder to search, or a wildcard.",
    *_FILE_OPTIONS,
    player_option,
    options.scheduler_option,
)
summary = _command("summary", "Show the result, the scoreboard and the goals.", *_FILE_OPTIONS)
stats = _command("stats", "Show movement, positioning, touches, demos and ping.", *_FILE_OPTIONS)
goals = _command(
    "goals", "Show how each goal came about, and where the defence was.", *_FILE_OPTIONS
)
boost = _command("boost", "Show boost held, collected, stolen and used.", *_FILE_OPTIONS)
kickoff = _command("kickoff", "Show kickoff habits, and how each kickoff went.", *_FILE_OPTIONS)
rotation = _command("rotation", "Show chasing, spacing and double commits.", *_FILE_OPTIONS)
mechanics = _command(
    "mechanics",
    "Show flip resets, flicks and other mechanics, and the 50/50s.",
    *_FILE_OPTIONS,
)
value = _command(
    "value", "Show expected goals, threat added, and where the match turned.", *_FILE_OPTIONS
)


@click.command("demo")
@options.json_option
def demo(as_json: bool) -> None:
    """Report on a synthetic match that comes with backpost."""
    if not as_json:
        show("This is a synthetic match, made by a simulation. No real player is in it.")
    _run("analyze", (str(SAMPLE_REPLAY),), as_json, "live", {}, no_cache=True)
    if not as_json:
        show("Now try one of yours: `backpost analyze match.replay`, or `backpost` for a menu.")
