"""The tables that come from a report, for `Report.table` and the exports alike."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from operator import methodcaller
from typing import Any

from backpost.jsonable import Plain
from backpost.report import event_columns as columns
from backpost.report import figure_columns, table_rows
from backpost.tables.arrow import arrow_table
from backpost.tables.chunks import Chunk
from backpost.tables.columns import Column, ExportError, column_values

Rows = Callable[[Plain], list[Plain] | None]

# The keys of a report's `unavailable` whose reasons hold for many tables, the broadest first.
_BROAD_GAPS = ("all", "cars", "ball", "touches")
NOT_RECORDED = "the replay does not record it"


@dataclass(frozen=True)
class ReportTable:
    """A table's columns, and the function that turns a report's JSON into its rows."""

    columns: tuple[Column, ...]
    rows: Rows
    gaps: tuple[str, ...] = ()  # the keys of `unavailable` that can say why it has no rows

    def values(self, report: Plain) -> Chunk | None:
        """Return each column's values, or None if the replay cannot give this table."""
        rows = self.rows(report)
        return None if rows is None else column_values(self.columns, rows)


def _events(wanted: tuple[Column, ...], events: str | Rows, *gaps: str) -> ReportTable:
    """Return a table of events. `events` names a report's list, or is a function that makes one."""
    find: Rows = methodcaller("get", events) if isinstance(events, str) else events
    return ReportTable(wanted, lambda report: table_rows.event_rows(report, find(report)), gaps)


REPORT_TABLES = {
    "matches": ReportTable(figure_columns.MATCHES, table_rows.match_rows),
    "players": ReportTable(figure_columns.PLAYERS, table_rows.player_rows),
    "teams": ReportTable(figure_columns.TEAMS, table_rows.team_rows),
    "goals": _events(columns.GOALS, table_rows.goals),
    "goal_defenders": _events(columns.GOAL_DEFENDERS, table_rows.goal_defenders),
    "touches": _events(columns.TOUCHES, "touches"),
    "shots": _events(columns.SHOTS, "shots", "shots"),
    "saves": _events(columns.SAVES, "saves"),
    "kickoffs": _events(columns.KICKOFFS, "kickoffs", "kickoff_outcomes"),
    "kickoff_players": _events(
        columns.KICKOFF_PLAYERS, table_rows.kickoff_players, "kickoff_outcomes"
    ),
    "demolitions": _events(columns.DEMOLITIONS, "demolitions", "demos"),
    "bumps": _events(columns.BUMPS, "bumps"),
    "pickups": _events(columns.PICKUPS, table_rows.pickups, "pads"),
    "mechanics": _events(columns.MECHANICS, "mechanics", "mechanics"),
    "fifty_fifties": _events(columns.FIFTY_FIFTIES, "fifty_fifties", "mechanics"),
    "double_commits": _events(columns.DOUBLE_COMMITS, table_rows.double_commits, "rotation"),
    "lapses": _events(columns.LAPSES, "lapses", "value"),
    "score_timeline": _events(columns.SCORE_TIMELINE, table_rows.score_changes, "awards"),
    "value": _events(columns.VALUE, table_rows.value_samples, "value"),
    "turning_points": _events(
        columns.TURNING_POINTS, table_rows.turning_points, "value", "win_probability"
    ),
    "takeaways": _events(columns.TAKEAWAYS, table_rows.takeaways),
    "bot_stretches": _events(columns.BOT_STRETCHES, table_rows.bot_stretches),
}


def report_table(report: Plain, name: str) -> Any:
    """Return one table of a report's JSON as a `pyarrow.Table`. See `Report.table`."""
    if name not in REPORT_TABLES:
        raise ExportError(
            f'"{name}" is not a table of a report. Choose from {", ".join(REPORT_TABLES)}. '
            "For frames, use backpost.load(path).frames()."
        )
    table = REPORT_TABLES[name]
    chunk = table.values(report)
    result = arrow_table(table.columns, chunk)
    if chunk is None:
        reason = why_unknown(report["unavailable"], *table.gaps)
        warnings.warn(f"{report['file']}: the {name} table is empty: {reason}.", stacklevel=3)
    return result


def why_unknown(unavailable: dict[str, str], *subjects: str, otherwise: str = NOT_RECORDED) -> str:
    """Return the reason that a report's `unavailable` gives for lacking one of these subjects."""
    reasons = (unavailable[key] for key in (*subjects, *_BROAD_GAPS) if key in unavailable)
    return next(reasons, otherwise)
