"""Two players, or two matches, side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from backpost.fairplay.bots.fingerprint import HABITS, Fingerprint, guess_device
from backpost.fairplay.bots.pooling import pool_fingerprints
from backpost.library.db.appearances import Appearance, MatchKind
from backpost.library.db.stage_accounts import is_among
from backpost.library.players.career import PlayerPage, page_of, rounded, shown_figures
from backpost.library.players.games import ChosenGames
from backpost.library.players.rates import difference, is_per_minute, rate_digits
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter, Record, Side
from backpost.library.store import Library
from backpost.report.figures import player_values, team_figures
from backpost.report.results import PlayerReport, Report
from backpost.report.table_rows import who_drove

Value = float | str | None
_TEAM_FIGURES = ("possession.possession_pct", "possession.pressure_pct")
FINGERPRINT = "Input fingerprint"
FINGERPRINT_CAUTION = (
    "Many people share a fingerprint, so a likeness does not show that two are one person."
)


@dataclass(frozen=True)
class ComparedRow(Record):
    """One line of a comparison, with a value for each of its columns."""

    section: str
    name: str
    label: str
    digits: int  # the decimals worth showing
    values: tuple[Value, ...]
    beyond_chance: bool | None = None  # whether two players really differ; None if not tested


@dataclass(frozen=True)
class Comparison(Record):
    """A table whose columns are two players, four teams, or one player in two matches."""

    kind: Literal["players", "matches"]
    ids: tuple[str, str]
    titles: tuple[str, str]
    columns: tuple[str, ...]
    rows: tuple[ComparedRow, ...]
    match_kind: MatchKind | None = None  # what both sides played; None if they share no kind
    note: str | None = None  # what was compared, or why it is not like for like

    def sections(self) -> list[tuple[str, list[ComparedRow]]]:
        """Return the rows that hold any value, under their headings."""
        known = [row for row in self.rows if any(value is not None for value in row.values)]
        return [(name, list(rows)) for name, rows in groupby(known, lambda row: row.section)]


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
    """Compare two players on the team size and mode of which both have most real matches.

    Only matches that fit `where` count. If the two share no kind, no figure is compared.
    """
    with library.database.reading() as db:
        chosen = [ChosenGames(library, db, who, where) for who in (first, second)]
        kind = _shared_kind(chosen[0], chosen[1], where.playlist)
        games = [player.real(kind) for player in chosen]
        pages = list(map(page_of, chosen, games))
    rows = [
        ComparedRow("Record", "games", "Games of any kind", 0, tuple(p.games for p in pages)),
        ComparedRow("Record", "compared_games", "Matches compared", 0, tuple(map(len, games))),
        ComparedRow("Record", "win_pct", "Won %", 0, tuple(map(_win_pct, games))),
        *_rating_rows(pages),
        *_figure_rows(games),
        *_fingerprint_rows([page.bot.fingerprint for page in pages]),
    ]
    note = (
        f"Both players' real matches of {kind.name}."
        if kind
        else "They have no real matches of the same team size and mode, so their figures are not "
        "compared."
    )
    left, right = (page.player for page in pages)
    names = left.name, right.name
    return Comparison("players", (left.id, right.id), names, names, tuple(rows), kind, note)


def _shared_kind(first: ChosenGames, second: ChosenGames, playlist: str | None) -> MatchKind | None:
    def games_by_kind(player: ChosenGames) -> Counter[MatchKind]:
        counts: Counter[MatchKind] = Counter()
        for record in player.records:
            kind = record.kind
            counts[kind if playlist else MatchKind(kind.mode, kind.team_size)] += record.games
        return counts

    shared = games_by_kind(first) & games_by_kind(second)
    return max(shared, key=lambda kind: (shared[kind], kind.name), default=None)


def _win_pct(games: list[Appearance]) -> float | None:
    return round(100 * sum(bool(game.won) for game in games) / len(games), 1) if games else None


def _rating_rows(pages: list[PlayerPage]) -> list[ComparedRow]:
    ratings = [{rated.ladder: rated for rated in page.ratings} for page in pages]
    rows = []
    for ladder in ratings[0] | ratings[1]:
        both = [player.get(ladder) for player in ratings]
        points = tuple(rated.rating if rated else None for rated in both)
        doubts = tuple(rated.uncertainty if rated else None for rated in both)
        rows += [
            ComparedRow("Record", "rating", f"Rating, {ladder}", 0, points),
            ComparedRow("Record", "rating_uncertainty", "give or take", 0, doubts),
        ]
    return rows


def _figure_rows(games: list[list[Appearance]]) -> list[ComparedRow]:
    """Counts are tested per minute, since two players' games need not be equally long."""
    both = [[game.figures for game in played] for played in games]
    per_minute, per_game = [], []
    for figure in shown_figures():
        found = difference(figure, *both)
        name, label, is_real = figure.name, figure.heading, found.beyond_chance
        if is_per_minute(figure):
            rates = found.first.value, found.second.value
            digits = rate_digits(figure)
            per_minute.append(
                ComparedRow("A minute", f"{name}_rate", label, digits, rates, is_real)
            )
            is_real = None
        averages = tuple(rounded(figure.per_game(played)) for played in both)
        per_game.append(
            ComparedRow("A game", name, label, figure.average_digits, averages, is_real)
        )
    return per_minute + per_game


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
    left, right = (MatchKind(r.match.mode, r.match.team_size) for r in (first, second))
    unlike = f"One is {left.name} and the other {right.name}, so they are not like for like."
    kind, note = (left, None) if left == right else (None, unlike)
    return Comparison("matches", ids, (first.file, second.file), titles, tuple(rows), kind, note)


def _columns(place: int, report: Report, accounts: Sequence[str]) -> list[_Column]:
    if accounts:
        players = [player for player in report.players if is_among(player, accounts)]
        return [_Column(f"{place} {players[0].name}", report, players[0].team, players)]
    return [
        _Column(
            title=f"{place} {report.teams[side].name or side}",
            report=report,
            side=side,
            players=[player for player in who_drove(report.players) if player.team == side],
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
        ComparedRow(FINGERPRINT, name, f"{label} {unit}", 1, tuple(vars(p)[name] for p in prints))
        for name, (label, unit, _) in HABITS.items()
    ]
    if devices:
        guesses = tuple(map(guess_device, prints))
        rows.append(ComparedRow(FINGERPRINT, "device", "Looks like", 0, guesses))
    return rows
