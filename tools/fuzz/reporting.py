"""What a user does with a replay once it has loaded."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import get_args

import backpost
from backpost.analysis.conventions import ConventionName
from backpost.cli.commands.analyze import print_warnings, show_report
from backpost.cli.commands.bots import show_bots
from backpost.report.tables import REPORT_TABLES
from backpost.web.pages.match_page import report_page
from tools.fuzz.choices import Choices

_CONVENTIONS = get_args(ConventionName)
_VIEWS = (
    *("summary", "analyze", "stats", "goals", "boost", "kickoff", "rotation", "mechanics"),
    *("value", "bots"),
)
# One input in this many is presented in each way. A view or a page costs several reports.
_JSON_ONE_IN, _TABLES_ONE_IN, _VIEW_ONE_IN, _PAGE_ONE_IN = 4, 32, 64, 128


def report_on(replay: backpost.Replay, choices: Choices) -> list[str]:
    """Analyse the replay, now and then present the report, and name the stages that it reached."""
    report = backpost.analyze(replay, convention=choices.pick(_CONVENTIONS))
    stages = {
        "complete": report.complete,
        "value": report.value is not None,
        "mechanics": report.mechanics is not None,
        "json": choices.one_in(_JSON_ONE_IN),
        "tables": choices.one_in(_TABLES_ONE_IN),
        "view": choices.one_in(_VIEW_ONE_IN),
        "page": choices.one_in(_PAGE_ONE_IN),
    }
    if stages["json"]:
        json.dumps(report.to_dict(), allow_nan=False)
    if stages["tables"]:
        plain = report.to_dict()
        for table in REPORT_TABLES.values():
            table.values(plain)
    if stages["view"]:
        _draw(report, choices.pick(_VIEWS))
    if stages["page"]:
        report_page(report, replay.match)
    return [stage for stage, reached in stages.items() if reached]


def _draw(report: backpost.Report, view: str) -> None:
    terminal = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(terminal), redirect_stderr(terminal):
        if view == "bots":
            show_bots(report)
        else:
            show_report(report, view)
        print_warnings(report)
