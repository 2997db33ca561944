"""Ratings as tables for an 80-column terminal."""

from collections.abc import Sequence
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.text import Text

from backpost.cli.views.terminal import (
    TEAM_STYLES,
    UNKNOWN,
    Blocks,
    number,
    shortened,
    styled,
    table,
)
from backpost.ratings import (
    Backtest,
    Band,
    Move,
    PlayerHistory,
    PlayerRank,
    Prediction,
    Ratings,
    RosterRank,
    Score,
    Tuning,
)
from backpost.ratings.steps import since_last_series, steps_of


def _points(rating: float, uncertainty: float | None = None) -> str:
    return f"{rating:.0f}" + ("" if uncertainty is None else f" ±{uncertainty:.0f}")


def _change(points: float | None) -> Text:
    if points is None or round(points) == 0:
        return styled(UNKNOWN if points is None else 0, "dim")
    return styled(f"{points:+.0f}", "green" if points > 0 else "red")


def _percent(part: float | None, digits: int = 0) -> str:
    return number(None if part is None else 100 * part, digits, "%")


def _heading(rated: Ratings) -> str:
    return f"{rated.ladder.name} by {rated.settings.model}, as of {rated.as_of}"


def ranking(
    rated: Ratings, shown: Sequence[PlayerRank | RosterRank], total: int, recent_days: int
) -> Blocks:
    if not shown:
        return [f"{_heading(rated)}: nobody fits those filters."]
    rows = []
    for rank in shown:
        is_player = isinstance(rank, PlayerRank)
        row: dict[str, object] = {"#": "?" if rank.provisional else rank.rank}
        if isinstance(rank, PlayerRank):
            row["Player"] = shortened(rank.name or UNKNOWN, 17)
            row["Team"] = rank.team and shortened(rank.team, 18)
        else:
            row["Team"] = rank.team and shortened(rank.team, 15)
            row["Players"] = shortened(", ".join(rank.players), 28)
        row |= {
            "Region": rank.region and shortened(rank.region, 6),
            "Rating": _points(rank.rating, rank.uncertainty),
            f"{recent_days}d": _change(rank.change),
            "Perf": number(rank.performance, 2) if isinstance(rank, PlayerRank) else None,
            "W-L": f"{rank.wins}-{rank.series - rank.wins - rank.undecided}"
            + (f"-{rank.undecided}" if rank.undecided else ""),
        }
        rows.append(row)
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    cells = [[row[name] for name in columns] for row in rows]
    notes = [
        f"{len(shown)} of {total:,} shown; --limit 0 shows all." if len(shown) < total else "",
        "± is one standard deviation." if shown[0].uncertainty is not None else "",
        "? marks those with too few series to rank." if shown[-1].provisional else "",
        "A third number counts drawn or open series." if any(r.undecided for r in shown) else "",
        "Perf 1.00 is the average player." if is_player else "",
    ]
    return [
        table(_heading(rated), columns, cells, left=columns.index("Rating")),
        styled(" ".join(filter(None, notes)), "dim") if any(notes) else None,
    ]


def player(rated: Ratings, history: PlayerHistory, moves: Sequence[Move]) -> Blocks:
    rank = history.player
    who = ", ".join(filter(None, [rank.name, rank.team, rank.region]))
    place = "too few series to rank" if rank.provisional else f"number {rank.rank:,}"
    summary = [
        styled(f"{who}: {_points(rank.rating, rank.uncertainty)}, {place}", "bold"),
        styled(_heading(rated)),
        styled(
            f"Won {rank.wins} of {rank.series} series. "
            f"Performance {number(rank.performance, 2)}, where the average is 1.00."
        ),
    ]
    if history.other_names:
        summary.append(styled(f"Also played as {', '.join(history.other_names)}."))
    columns = ["Date", "Against", "", "Chance", "Share", "Since\nlast", "For\nresult", "For\nshare"]
    steps = steps_of(history)[-len(moves) :]
    blank = [""] * (len(columns) - 2)
    rows: list[list[object]] = [["", styled("Before", "dim"), *blank, steps[0].start]]
    rows += [
        [
            move.date,
            shortened(move.opponent_team or ", ".join(move.opponents) or UNKNOWN, 15),
            ("W" if move.won else "L")
            + ("" if move.games_won is None else f" {move.games_won}-{move.games_lost}")
            + ("*" if move.why else ""),
            _percent(move.chance),
            _percent(move.share),
            *map(_change, (step.since_last, step.for_result, step.for_share)),
            step.after,
        ]
        for move, step in zip(moves, steps, strict=True)
    ]
    if since := since_last_series(history):
        now = _change(since), "", "", _points(rank.rating)
        rows.append([rated.as_of, styled("Since then", "dim"), "", "", "", *now])
    reasons = [styled(f"* {move.date}. {move.why}") for move in moves if move.why]
    result = "the team against expectation"
    if rated.settings.model == "filter":
        result += ", in games, shots and score, so a narrow win can cost points"
    legend = (
        f"For result: {result}. For share: the player against teammates. "
        "Since last: what time and other people's series did."
    )
    if len(history.moves) > rank.series:
        legend += " A series with a substitution, or a drawn one, takes several rows."
    title = f"The last {len(moves)} series" if len(moves) < len(history.moves) else None
    return [
        Group(*summary),
        table(title, [*columns, "Rating"], rows, left=3),
        Group(*reasons) if reasons else None,
        styled(legend, "dim"),
    ]


def prediction(rated: Ratings, result: Prediction) -> Blocks:
    rows = [
        [
            styled(side.title(), TEAM_STYLES[side]),
            ", ".join(f"{member.name} ({member.rating:.0f})" for member in line_up.players),
            _points(line_up.rating, line_up.uncertainty).replace(" ", "\xa0"),
            line_up.games_together,
            styled(_percent(chance, 1), "bold"),
        ]
        for side, line_up, chance in (
            ("blue", result.blue, result.p_blue),
            ("orange", result.orange, result.p_orange),
        )
    ]
    uses_length = result.best_of and rated.settings.model == "filter"
    title = _heading(rated) + (f", best of {result.best_of}" if uses_length else "")
    return [table(title, ["", "Players", "Rating", "Games\ntogether", "Chance"], rows, left=2)]


def _gap(score: Score) -> list[str]:
    gap = score.gap
    if gap is None:
        return ["", ""]
    interval = "too few events" if gap.low is None else f"{gap.low:+.4f} to {gap.high:+.4f}"
    return [f"{gap.loss:+.4f}", interval]


def _scores(title: str, scores: Sequence[tuple[str, Score]]) -> RenderableType:
    columns = ["Model", "Accuracy", "Loss"]
    columns += [f"Less {scores[0][0]}", "95% interval"] if len(scores) > 1 else []
    rows = [[name, _percent(s.accuracy, 1), f"{s.loss:.4f}", *_gap(s)] for name, s in scores]
    return table(f"{title}: {scores[0][1].series:,}", columns, [r[: len(columns)] for r in rows])


def _band(band: Band | None) -> list[str]:
    if band is None:
        return ["0", UNKNOWN, UNKNOWN]
    return [f"{band.series:,}", _percent(band.predicted, 1), _percent(band.observed, 1)]


def backtest(result: Backtest) -> Blocks:
    first = result.models[0]
    fresh = [(model.model, model.new_rosters) for model in result.models if model.new_rosters]
    new_bands = {b.low: b for b in first.new_rosters.calibration} if first.new_rosters else {}
    bands = [
        [f"{band.low:.0%} to {band.high:.0%}", *_band(band), *_band(new_bands.get(band.low))]
        for band in first.all.calibration
    ]
    columns = ["Favourite's\nchance", "All\nseries", "Predicted", "Won"]
    return [
        f"{result.ladder}, {result.since} to {result.until}. A coin's loss would be 0.6931.",
        _scores("All series", [(model.model, model.all) for model in result.models]),
        _scores("Series with a roster of under 10 games together", fresh) if fresh else None,
        table(f"Calibration of {first.model}", [*columns, "New\nrosters", *columns[2:]], bands),
    ]


def tuning(result: Tuning) -> Blocks:
    before, after = asdict(result.before), asdict(result.after)
    changes = [
        [name, *(v if isinstance(v, str) else f"{v:g}" for v in (before[name], after[name]))]
        for name in before
        if before[name] != after[name]
    ]
    title = f"Settings of {result.after.model}"
    blocks: Blocks = [
        table(title, ["Setting", "Before", "Tuned"], changes) if changes else f"{title}: unchanged."
    ]
    for label, part in (("Series fitted to", result.early), ("Series held back", result.later)):
        scores = [(model.model, model.all) for model in part.models]
        blocks.append(_scores(f"{label}, {part.since} to {part.until}", scores))
    fresh = [(m.model, m.new_rosters) for m in result.later.models if m.new_rosters]
    return [*blocks, _scores("Of those, with a new roster", fresh) if fresh else None]
