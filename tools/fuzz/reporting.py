"""What a user does with a replay once it has loaded."""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from typing import get_args

import backpost
from backpost.analysis.conventions import ConventionName
from backpost.cli.commands.analyze import print_warnings, show_report
from backpost.cli.commands.bots import show_bots
from tools.fuzz.choices import Choices

CONVENTIONS = get_args(ConventionName)
_SUBJECTS = ("summary", "analyze", "stats", "goals", "boost", "kickoff", "rotation")
VIEWS: tuple[Callable[[backpost.Report], None], ...] = (
    *(partial(show_report, subject=subject) for subject in _SUBJECTS),
    show_bots,
)


def report_on(replay: backpost.Replay, choices: Choices) -> None:
    """The JSON under every convention. Views are far slower, so one input in three draws one."""
    reports = [backpost.analyze(replay, convention=convention) for convention in CONVENTIONS]
    for report in reports:
        json.dumps(report.to_dict(), allow_nan=False)
    if choices.below(3):
        return
    terminal = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(terminal), redirect_stderr(terminal):
        choices.pick(VIEWS)(choices.pick(reports))
        print_warnings(reports[0])
