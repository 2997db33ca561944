"""Turns a report into the rows that lists, players' pages and standings read."""

import json
import sqlite3
from dataclasses import dataclass

from backpost.disk import base_name
from backpost.jsonable import Plain, to_plain
from backpost.library.db.database import insert, note_change, update
from backpost.library.db.figures import StoredFigures
from backpost.library.db.reports import pack
from backpost.library.db.stage_accounts import separate_stage_accounts
from backpost.library.results import SIDES
from backpost.library.times import unix_time
from backpost.report.figures import Values, player_values
from backpost.report.results import Report
from backpost.report.table_rows import who_drove
from backpost.text import fold, storable

_COLUMNS_FROM_SUMMARY = (
    *("guid", "title", "started_at", "mode", "map", "playlist", "match_type", "team_size"),
    *("duration_s", "winner", "overtime", "forfeit", "ended_early", "restarted", "uneven_s"),
)


@dataclass(frozen=True)
class Rows:
    """What one report puts in each table. Figures and bot evidence are keyed by account."""

    match: Plain
    appearances: list[Plain]
    figures: dict[str, Values]
    evidence: dict[str, bytes]


def rows_of(report: Report) -> Rows:
    """Return a report's rows. This needs no database, so a worker can do it."""
    match = _match_row(report)
    drove = {player.id for player in who_drove(report.players)}
    winner = report.match.winner
    appearances = [
        {
            "account": player.id,
            "at": match["at"],
            "seat": seat,
            "name": player.name,
            "folded": fold(player.name),
            "team": player.team,
            "platform": player.platform,
            "is_ai": player.is_ai,
            "played": player.id in drove,
            "won": winner and winner == player.team,
            "assessment": player.bot.assessment,
            "played_s": player.played_s,
        }
        for seat, player in enumerate(report.players)
    ]
    figures = {storable(player.id): to_plain(player_values(player)) for player in report.players}
    evidence = {
        storable(player.id): pack(player.bot)
        for player in report.players
        if player.played_s and not player.is_ai
    }
    return Rows(_storable(match), list(map(_storable, appearances)), figures, evidence)


def store_rows(db: sqlite3.Connection, match: int, copy: int, rows: Rows) -> None:
    """Make a copy the one that counts for its match, and replace the match's rows by its own."""
    update(db, "matches", match, rows.match | {"copy": copy})
    for table in ("appearances", "figures", "evidence"):
        db.execute(f"DELETE FROM {table} WHERE match = ?", (match,))
    for appearance in rows.appearances:
        insert(db, "appearances", appearance | {"match": match}, clash="OR IGNORE")
    StoredFigures(db).write(match, rows.figures)
    for account, packed in rows.evidence.items():
        insert(db, "evidence", {"match": match, "account": account, "packed": packed})
    separate_stage_accounts(db, match)
    note_change(db)


def _match_row(report: Report) -> Plain:
    summary = report.match
    row = {column: getattr(summary, column) for column in _COLUMNS_FROM_SUMMARY}
    for side in SIDES:
        row[f"{side}_name"] = report.teams[side].name
        row[f"{side}_score"] = getattr(summary.score, side)
    words = [summary.title, summary.map, summary.mode, summary.playlist, summary.guid]
    words += [row["blue_name"], row["orange_name"], base_name(report.file)]
    words += [player.name for player in report.players]
    return row | {
        "at": unix_time(summary.started_at),
        "length_s": summary.length_s,
        "mutators": None if summary.mutators is None else json.dumps(summary.mutators),
        "file": report.file,
        "complete": report.complete,
        "alarmed": bool(report.alarms),
        "words": fold(" ".join(filter(None, words))),
    }


def _storable(row: Plain) -> Plain:
    return {key: storable(value) if isinstance(value, str) else value for key, value in row.items()}
