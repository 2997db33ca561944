"""Two players, or two matches, side by side."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from backpost.jsonable import Plain
from backpost.library.db.rows import drivers
from backpost.library.players.career import PlayerPage, player_page
from backpost.library.players.figures import FIGURES, Figure
from backpost.library.results import EVERY_MATCH, SIDES, MatchFilter, Record
from backpost.library.store import Library

if TYPE_CHECKING:
    from backpost.fairplay.bots.fingerprint import Fingerprint

Value = float | str | None
_FINGERPRINT = "Input fingerprint"


@dataclass(frozen=True)
class ComparedRow(Record):
    section: str
    name: str
    label: str
    digits: int
    values: tuple[Value, ...]  # one for each column


@dataclass(frozen=True)
class Comparison(Record):
    kind: Literal["players", "matches"]
    ids: tuple[str, str]
    titles: tuple[str, str]
    columns: tuple[str, ...]
    rows: tuple[ComparedRow, ...]


def compare_players(
    library: Library, first: str, second: str, where: MatchFilter = EVERY_MATCH
) -> Comparison:
    pages = [player_page(library, who, where, limit=0) for who in (first, second)]
    rows = [
        ComparedRow("Record", "games", "Games", 0, tuple(page.games for page in pages)),
        ComparedRow("Record", "win_pct", "Won %", 0, tuple(map(_win_pct, pages))),
    ]
    ratings = [{one.ladder: one.rating for one in page.ratings} for page in pages]
    rows += [
        ComparedRow("Record", "rating", f"Rating, {name}", 0, tuple(r.get(name) for r in ratings))
        for name in dict.fromkeys([*ratings[0], *ratings[1]])
    ]
    rows += [
        ComparedRow("A game", one.name, one.label, one.digits, (one.average, other.average))
        for one, other in zip(pages[0].figures, pages[1].figures, strict=True)
    ]
    rows += _fingerprint_rows([page.bot.fingerprint for page in pages])
    one, other = (page.player for page in pages)
    names = one.name, other.name
    return Comparison("players", (one.id, other.id), names, names, tuple(rows))


def _win_pct(page: PlayerPage) -> float | None:
    decided = page.wins + page.losses
    return round(100 * page.wins / decided, 1) if decided else None


def compare_matches(
    first: Plain, second: Plain, ids: tuple[str, str], accounts: tuple[str, ...] = ()
) -> Comparison:
    """Two reports' teams or, given a player's `accounts`, that player in each.

    A team's counts are its players' totals, and its rates their means by time played.
    """
    from backpost.fairplay.bots.assessment import PlayerBot
    from backpost.fairplay.bots.pooling import pool_fingerprints
    from backpost.library.db.reports import typed

    reports = first, second
    if accounts:
        groups = [[p for p in report["players"] if p["id"] in accounts] for report in reports]
        sides = [(r, g[0]["team"] if g else None) for r, g in zip(reports, groups, strict=True)]
        columns = tuple(f"{n} {g[0]['name'] if g else ''}" for n, g in enumerate(groups, start=1))
    else:
        sides = [(report, side) for report in reports for side in SIDES]
        groups = [[p for p in drivers(report) if p["team"] == side] for report, side in sides]
        columns = tuple(
            f"{1 + index // 2} {report['teams'][side]['name'] or side}"
            for index, (report, side) in enumerate(sides)
        )
    rows = [
        ComparedRow("Match", "result", "Result", 0, tuple(_result(*side) for side in sides)),
        ComparedRow(
            "Match", "duration_s", "Length s", 0, tuple(r["match"]["duration_s"] for r, _ in sides)
        ),
    ]
    for name, label in (("possession_pct", "Possession %"), ("pressure_pct", "Pressure %")):
        values = tuple(side and r["teams"][side]["possession"][name] for r, side in sides)
        rows.append(ComparedRow("Match", name, label, 1, values))
    for one in FIGURES:
        values = tuple(_together(one, group) for group in groups)
        rows.append(ComparedRow("Play", one.name, one.label, one.digits * one.is_rate, values))
    rows += _fingerprint_rows(
        [pool_fingerprints(typed(PlayerBot, p["bot"]) for p in group) for group in groups],
        # The mean of a keyboard and two controllers is no device.
        devices=all(len(group) <= 1 for group in groups),
    )
    return Comparison("matches", ids, (first["file"], second["file"]), columns, tuple(rows))


def _result(report: Plain, side: str | None) -> str | None:
    match = report["match"]
    if side is None or match["score"][side] is None:
        return None
    other = next(one for one in SIDES if one != side)
    word = {side: "won ", other: "lost "}.get("" if match["ended_early"] else match["winner"], "")
    return f"{word}{match['score'][side]}-{match['score'][other]}"


def _together(figure: Figure, players: list[Plain]) -> float | None:
    known: list[tuple[float, Any]] = [
        (value, player["played_s"])
        for player in players
        if (value := figure.of(player)) is not None
    ]
    if not known:
        return None
    if figure.name == "highest_ping_ms":
        return max(value for value, _ in known)
    if not figure.is_rate:
        return round(sum(value for value, _ in known), 3)
    seconds = sum(played_s or 0 for _, played_s in known)
    weighted = sum(value * (played_s or 0) for value, played_s in known)
    return round(weighted / seconds, 3) if seconds else None


def _fingerprint_rows(prints: "list[Fingerprint]", *, devices: bool = True) -> list[ComparedRow]:
    from backpost.fairplay.bots.fingerprint import HABITS, guess_device

    rows = [
        ComparedRow(_FINGERPRINT, name, f"{label} {unit}", 1, tuple(vars(p)[name] for p in prints))
        for name, (label, unit, _) in HABITS.items()
    ]
    if devices:
        guesses = tuple(map(guess_device, prints))
        rows.append(ComparedRow(_FINGERPRINT, "device", "Looks like", 0, guesses))
    return rows
