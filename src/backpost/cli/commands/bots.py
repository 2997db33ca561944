"""The `bots` command."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from backpost.cli.commands.analyze import Analysis, print_warnings
from backpost.cli.options import common as options
from backpost.cli.options.table_files import encoding_option
from backpost.cli.views import bots as bots_views
from backpost.cli.views.match_tables import headline
from backpost.cli.views.terminal import each_result, print_error, print_json, print_warning, show
from backpost.fairplay.bots.signals import BotSettings
from backpost.jsonable import to_plain
from backpost.report.bot_ranking import Ranking
from backpost.report.results import Report
from backpost.report.settings import Settings
from backpost.sources.replay_file import ReplayFile
from backpost.sources.walker import Replays
from backpost.training.bot_evaluation import evaluate, label_players
from backpost.training.bot_labels import LabelError, labels_by_file, read_labels
from backpost.workers.files import run_files
from backpost.workers.pool import job_count


def show_bots(report: Report) -> None:
    """Print one report's full fair-play view."""
    show(*headline(report), *bots_views.match_view(report))


@click.command("bots")
@options.paths_argument
@click.option(
    "--accounts",
    "by_account",
    is_flag=True,
    help="List every account, pooled over its matches. With --json, a line for each.",
)
@click.option(
    "--evaluate",
    "labels",
    metavar="LABELS.csv",
    type=click.Path(path_type=Path),
    help="Count catches and false flags against a table of file, player and label (bot or human).",
)
@encoding_option
@options.json_option
@options.set_option
@options.no_cache_option
@options.jobs_option
def bots(
    paths: tuple[str, ...],
    by_account: bool,
    labels: Path | None,
    encoding: str | None,
    as_json: bool,
    settings: dict[str, float],
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Find players who play like a bot, for a person to review.

    One replay shows the evidence on each player. Several, or a folder, rank the accounts. A flag
    is a reason to watch the replay, never proof; and no flag does not mean human.
    """
    if labels and by_account:
        raise click.UsageError("Give either --evaluate or --accounts, not both.")
    batch = _Batch(Analysis("live", settings, cache=not no_cache), jobs)
    files = options.replays_in(paths)
    if labels:
        _evaluate(batch, labels, encoding, files, as_json)
    elif by_account or (files.count != 1 and not as_json):
        _rank(batch, files, as_json, everyone=by_account)
    else:
        for report in batch.reports(files, files.count, failures_as_json=as_json):
            if as_json:
                print_json(report.to_dict())
            else:
                show_bots(report)
                print_warnings(report)
    if batch.failures:
        raise click.exceptions.Exit(1)


@dataclass
class _Batch:
    """Runs the analysis over files, and counts those that were read and those that failed."""

    analysis: Analysis
    jobs: int | None
    read: int = 0
    failures: int = 0

    @property
    def bot_settings(self) -> BotSettings:
        return Settings().changed(self.analysis.settings).bot

    def reports(
        self, files: Iterable[ReplayFile], count: int | None, *, failures_as_json: bool
    ) -> Iterator[Report]:
        results = run_files(self.analysis, files, jobs=job_count(self.jobs, count))
        for _, report in each_result(results, count, "Assessing", as_json=failures_as_json):
            if report is None:
                self.failures += 1
            else:
                self.read += 1
                yield report


def _rank(batch: _Batch, files: Replays, as_json: bool, *, everyone: bool) -> None:
    ranking = Ranking()
    for report in batch.reports(files, files.count, failures_as_json=as_json):
        ranking.add(report)
        if not report.complete:
            print_warning(f"{report.file}: only the header could be read, so nobody is assessed.")
    accounts = ranking.ranked(batch.bot_settings)
    if as_json:
        for account in accounts:
            print_json(to_plain(account))
    elif accounts:
        show(*bots_views.ranking_view(accounts, batch.read, everyone=everyone))


def _evaluate(
    batch: _Batch, path: Path, encoding: str | None, files: Replays, as_json: bool
) -> None:
    labels, warnings = read_labels(path, encoding)
    for warning in warnings:
        print_warning(warning)
    by_file, errors = labels_by_file(labels, [Path(file.name) for file in files])
    batch.failures += len(errors)
    for error in errors:
        print_error(str(error))
    cases = []
    labelled = (file for file in files if Path(file.name) in by_file)
    for report in batch.reports(labelled, len(by_file), failures_as_json=False):
        found, problems = label_players(report, by_file[Path(report.file)])
        cases += found
        for problem in problems:
            print_warning(problem)
    if not cases:
        raise LabelError(f"{path}: no label fits a player in these replays. Check the folder.")
    evaluation = evaluate(cases, batch.bot_settings)
    unmatched = len(labels) - len(cases)
    if as_json:
        print_json({"labels": len(labels), "unmatched": unmatched, **to_plain(evaluation)})
    else:
        show(*bots_views.evaluation_view(evaluation, unmatched))
