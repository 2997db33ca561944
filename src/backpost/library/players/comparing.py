"""Two players, or two matches, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from backpost.fairplay.bots.fingerprint import HABITS, Fingerprint, guess_device
from backpost.fairplay.bots.pooling import pool_fingerprints
from backpost.library.db.rows import drivers
from backpost.library.players.career import PlayerPage, player_page, rounded, shown_figures
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter, Record, Side
from backpost.library.store import Library
from backpost.report.figures import player_values, team_figures
from backpost.report.results import PlayerReport, Report

Value = float | str | None
_TEAM_FIGURES = ("possession.possession_pct", "possession.pressure_pct")
_FINGERPRINT = "Input fingerprint"


@dataclass(frozen=True)
class ComparedRow(Record):
    """One line of a comparison, with a value for each of its columns."""

    section: str
    name: str
    label: str
    digits: int  # the decimals worth showing
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Comparison(Record):
    """A table whose columns are two players, four teams, or one player in two matches."""

    kind: Literal["players", "matches"]
    ids: tuple[str, str]
    titles: tuple[str, str]
    columns: tuple[str, ...]
    rows: tuple[ComparedRow, ...]


@dataclass(frozen=True)
class _Column:
    """A team in a match, or one of its players."""

    title: str
    report: Report
    side: Side
    players: list[PlayerReport]


def compare_players(
    library: Library, first: str, second: str, where: MatchFilter = EVERY_MATCH
) -> Comparison:
    """Compare two players' records, ratings and averages over the matches that fit `where`."""
    pages = [player_page(library, who, where, limit=0) for who in (first, second)]
    rows = [
        ComparedRow("Record", "games", "Games", 0, tuple(page.games for page in pages)),
        ComparedRow("Record", "win_pct", "Won %", 0, tuple(map(_win_pct, pages))),
    ]
    ratings = [{rated.ladder: rated.rating for rated in page.ratings} for page in pages]
    rows += [
        ComparedRow("Record", "rating", f"Rating, {name}", 0, tuple(r.get(name) for r in ratings))
        for name in ratings[0] | ratings[1]
    ]
    rows += [
        ComparedRow("A game", left.name, left.label, left.digits, (left.average, right.average))
        for left, right in zip(pages[0].figures, pages[1].figures, strict=True)
    ]
    rows += _fingerprint_rows([page.bot.fingerprint for page in pages])
    left, right = (page.player for page in pages)
    names = left.name, right.name
    return Comparison("players", (left.id, right.id), names, names, tuple(rows))


def _win_pct(page: PlayerPage) -> float | None:
    decided = page.wins + page.losses
    return round(100 * page.wins / decided, 1) if decided else None


def compare_matches(
    first: Report, second: Report, ids: tuple[str, str], accounts: Sequence[str] = ()
) -> Comparison:
    """Compare the teams of two matches or, given a player's `accounts`, that player in each.

    The player must be in both. A team's figures are its players', added up as the catalogue says.
    """
    columns = [*_columns(1, first, accounts), *_columns(2, second, accounts)]
    lengths = tuple(column.report.match.duration_s for column in columns)
    rows = [
        ComparedRow("Match", "result", "Result", 0, tuple(map(_result, columns))),
        ComparedRow("Match", "duration_s", "Length s", 0, lengths),
    ]
    for figure in (team_figures()[key] for key in _TEAM_FIGURES):
        values = tuple(figure.of(column.report.teams[column.side]) for column in columns)
        rows.append(
            ComparedRow("Match", figure.name, figure.heading, figure.average_digits, values)
        )
    groups = [[player_values(player) for player in column.players] for column in columns]
    for figure in shown_figures():
        values = tuple(rounded(figure.total(group)) for group in groups)
        digits = figure.average_digits if figure.adds_up == "mean" else figure.digits
        rows.append(ComparedRow("Play", figure.name, figure.heading, digits, values))
    rows += _fingerprint_rows(
        [pool_fingerprints(player.bot for player in column.players) for column in columns],
        # The mean of a keyboard and two controllers is no device.
        devices=all(len(column.players) <= 1 for column in columns),
    )
    titles = tuple(column.title for column in columns)
    return Comparison("matches", ids, (first.file, second.file), titles, tuple(rows))


def _columns(place: int, report: Report, accounts: Sequence[str]) -> list[_Column]:
    if accounts:
        players = [player for player in report.players if player.id in accounts]
        return [_Column(f"{place} {players[0].name}", report, players[0].team, players)]
    return [
        _Column(
            title=f"{place} {report.teams[side].name or side}",
            report=report,
            side=side,
            players=[player for player in drivers(report) if player.team == side],
        )
        for side in SIDES
    ]


def _result(column: _Column) -> str | None:
    match, side = column.report.match, column.side
    blue, orange = match.score.blue, match.score.orange
    if blue is None or orange is None:
        return None
    score = f"{blue}-{orange}" if side == "blue" else f"{orange}-{blue}"
    if not match.winner:
        return score
    return f"won {score}" if match.winner == side else f"lost {score}"


def _fingerprint_rows(prints: list[Fingerprint], *, devices: bool = True) -> list[ComparedRow]:
    rows = [
        ComparedRow(_FINGERPRINT, name, f"{label} {unit}", 1, tuple(vars(p)[name] for p in prints))
        for name, (label, unit, _) in HABITS.items()
    ]
    if devices:
        guesses = tuple(map(guess_device, prints))
        rows.append(ComparedRow(_FINGERPRINT, "device", "Looks like", 0, guesses))
    return rows
