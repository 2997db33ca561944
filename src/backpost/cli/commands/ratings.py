"""`backpost ratings`: rank, explain, predict, backtest and tune."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import click

from backpost import ratings as api
from backpost.cli.options.common import Day
from backpost.cli.options.ratings import (
    FILE,
    MODEL_NAMES,
    Choices,
    note,
    refuse_overwriting,
    with_choices,
)
from backpost.cli.views import ratings as views
from backpost.cli.views.terminal import Bar, print_warning
from backpost.demo import SAMPLE_LEAGUE
from backpost.disk import write_atomically
from backpost.errors import BackpostError
from backpost.jsonable import to_plain
from backpost.ratings import Backtest, History, PlayerRank, Ratings, RosterRank
from backpost.ratings.names import split_line_up
from backpost.ratings.readers import TABLE_SUFFIXES
from backpost.ratings.tuning import tunable
from backpost.tables import write_csv

_ROWS_SHOWN = 25
_ACTIVE_DAYS = 90

file_argument = click.argument("file", type=FILE, nargs=-1)
model_option = click.option("--model", type=click.Choice(MODEL_NAMES), help="[default: filter]")
as_of_option = click.option("--as-of", type=Day(), help="Use only series up to this day.")
since_option = click.option(
    "--since", type=Day(), help="Score series from this day. Models learn from all."
)
limit_option = click.option(
    "--limit",
    "-n",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Rows; 0 for all.  [default: {_ROWS_SHOWN} in a table, else all]",
)


@click.group("ratings")
def ratings() -> None:
    """Rank players, predict line-ups and test the ratings.

    With no FILE, they use your library. FILE is a CSV or workbook with a row for each player in
    each series or game, JSON from ballchasing, octane.gg or Shift, or replays. Give several, or a
    folder of them. `backpost ratings sample` writes one to try.
    """


@ratings.command()
@click.argument("file", type=FILE, default="synthetic-league.csv")
def sample(file: Path) -> None:
    """Write a small synthetic league to try the commands on."""
    league = SAMPLE_LEAGUE.read_bytes()
    if file.exists() and not (file.is_file() and file.read_bytes() == league):
        raise BackpostError(f"{file}: already exists. Give another name.")
    write_atomically(file, league)
    note(f"Wrote {file}. Its players and results are synthetic.")


@ratings.command()
@file_argument
@click.option("--rosters", is_flag=True, help="Rank current line-ups instead of players.")
@as_of_option
@click.option("--region", help="Only this region.")
@click.option("--active", is_flag=True, help=f"Only those who played within {_ACTIVE_DAYS} days.")
@click.option("--active-days", type=click.IntRange(min=0), metavar="N", help="Or within N days.")
@click.option("--min-series", default=1, metavar="N", help="Only those with N series or more.")
@click.option(
    "--recent-days",
    type=click.IntRange(min=1),
    default=30,
    metavar="N",
    help="How far back the change looks.  [default: 30]",
)
@limit_option
@model_option
@with_choices
def rank(
    choices: Choices,
    file: tuple[Path, ...],
    rosters: bool,
    as_of: date | None,
    region: str | None,
    active: bool,
    active_days: int | None,
    min_series: int,
    recent_days: int,
    limit: int | None,
    model: str | None,
) -> None:
    """The best players or rosters."""
    history = choices.history(file)
    rated = _rate(choices, history, model, as_of=as_of, recent_days=recent_days)
    active_days = _ACTIVE_DAYS if active and active_days is None else active_days
    ranks = (rated.rosters if rosters else rated.leaderboard)(
        region=region, active_days=active_days, min_series=min_series
    )
    shown = ranks[: _row_count(choices, limit)]
    rows = to_plain(shown)
    document = {**_about(history, rated), "rosters" if rosters else "players": rows}
    columns = [field.name for field in fields(RosterRank if rosters else PlayerRank)]
    view = partial(views.ranking, rated, shown, len(ranks), recent_days)
    choices.emit(document, rows, view, columns)


@ratings.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[FILE]... PLAYER")
@as_of_option
@limit_option
@model_option
@with_choices
def player(
    choices: Choices,
    arguments: tuple[str, ...],
    as_of: date | None,
    limit: int | None,
    model: str | None,
) -> None:
    """A player's history, and why each series moved it. PLAYER is a tag or an id."""
    *file, name = arguments
    if len(file) > 1 and not Path(file[-1]).suffix and not Path(file[-1]).exists():
        raise click.UsageError("Give one PLAYER. Put quotes around a name with spaces.")
    if Path(name).suffix.lower() in TABLE_SUFFIXES and (not file or Path(name).exists()):
        raise click.UsageError("Give a PLAYER after the FILE.")
    history = choices.history(list(map(Path, file)))
    rated = _rate(choices, history, model, as_of=as_of)
    found = rated.player(name)
    moves = found.moves[-(_row_count(choices, limit) or 0) :]
    document = {**_about(history, rated), **to_plain(found), "moves": to_plain(moves)}
    choices.emit(document, document["moves"], lambda: views.player(rated, found, moves))


@ratings.command()
@file_argument
@click.option(
    "--blue",
    multiple=True,
    required=True,
    metavar="A,B,C",
    help="Tags or ids, or a team's name. For a tag with a comma, repeat the option.",
)
@click.option("--orange", multiple=True, required=True, metavar="D,E,F", help="The other side.")
@click.option("--best-of", type=click.IntRange(1, 11), help="[default: the ladder's usual]")
@as_of_option
@model_option
@with_choices
def predict(
    choices: Choices,
    file: tuple[Path, ...],
    blue: tuple[str, ...],
    orange: tuple[str, ...],
    best_of: int | None,
    as_of: date | None,
    model: str | None,
) -> None:
    """The chances of any two line-ups, real or imagined."""
    first, second = split_line_up(blue), split_line_up(orange)
    history = choices.history(file)
    size = max(len(first), len(second))
    # One name a side is a duel where there are duels, and otherwise two teams.
    known_size = size > 1 or any(ladder.team_size == 1 for ladder in history.ladders)
    rated = _rate(choices, history, model, size if known_size else None, as_of=as_of)
    prediction = rated.predict(first, second, best_of=best_of)
    document = {**_about(history, rated), **to_plain(prediction)}
    rows = [
        {"side": side, "chance": chance, **to_plain(line_up)}
        | {"players": [member.name for member in line_up.players]}
        for side, chance, line_up in (
            ("blue", prediction.p_blue, prediction.blue),
            ("orange", prediction.p_orange, prediction.orange),
        )
    ]
    choices.emit(document, rows, lambda: views.prediction(rated, prediction))


@ratings.command()
@file_argument
@click.option(
    "--model",
    "models",
    type=click.Choice(MODEL_NAMES),
    multiple=True,
    help="Repeat to compare.  [default: both, and Elo with no stat]",
)
@since_option
@click.option("--until", type=Day(), help="Stop after this day.")
@click.option(
    "--predictions",
    type=FILE,
    metavar="OUT.csv",
    help="Write series_id,p_blue for every series, by the first model.",
)
@with_choices
def backtest(
    choices: Choices,
    file: tuple[Path, ...],
    models: tuple[str, ...],
    since: date | None,
    until: date | None,
    predictions: Path | None,
) -> None:
    """How well each model predicts series before seeing them."""
    refuse_overwriting(predictions, file)
    history = choices.history(file)
    ladder = choices.ladder(history)
    named = {
        settings.model: settings for settings in choices.settings(ladder, *(models or MODEL_NAMES))
    }
    plain = {} if models else {"plain elo": api.EloSettings(stat="none")}
    result = api.backtest(ladder, {**named, **plain}, since=since, until=until)
    if predictions:
        chances = zip((s.id for s in ladder.series), result.models[0].p_blue, strict=False)
        write_csv(predictions, ("series_id", "p_blue"), chances)
    document = {**to_plain(result), "skipped": history.skipped_by_reason()}
    choices.emit(document, _score_rows(result), lambda: views.backtest(result))


@ratings.command()
@file_argument
@click.option("--model", type=click.Choice(MODEL_NAMES), help="[default: both]")
@click.option(
    "--fit",
    default="",
    metavar="NAME,...",
    help='Settings to fit, or "weights" for the stat\'s.  [default: gamma and k for Elo, five '
    "constants for the filter]",
)
@since_option
@click.option("--split", type=Day(), help="Fit before this day, judge from it.  [default: at 75%]")
@click.option("--no-save", is_flag=True, help="Only show what tuning would change.")
@with_choices
def tune(
    choices: Choices,
    file: tuple[Path, ...],
    model: str | None,
    fit: str,
    since: date | None,
    split: date | None,
    no_save: bool,
) -> None:
    """Fit settings to your series, and save them.

    Fits to the early series, from the defaults, and judges on the later ones. The other commands
    then load the result for this team size and mode.
    """
    history = choices.history(file)
    ladder = choices.ladder(history)
    names = fit.lower().replace("-", "_").replace(",", " ").split()
    starts = choices.settings(ladder, *([model] if model else MODEL_NAMES), saved=False)
    results = []
    for start in [
        settings for settings in starts if set(names) <= set(tunable(settings))
    ] or starts:
        with Bar(f"Tuning {start.model}") as bar:
            results.append(
                api.tune(ladder, start, names, since=since, split=split, progress=bar.step)
            )
    rows = [
        {"tuning": result.after.model, "slice": name, **row}
        for result in results
        for name, part in (("early", result.early), ("later", result.later))
        for row in _score_rows(part)
    ]
    document = {"ladder": ladder.name, "models": {r.after.model: to_plain(r) for r in results}}
    choices.emit(document, rows, lambda: [b for r in results for b in views.tuning(r)])
    for result in results:
        before, after = result.later.models
        if after.all.loss > before.all.loss:
            print_warning(f"the tuned {result.after.model} did worse on the later series.")
        if not no_save:
            path = api.save_settings(ladder, result.after, choices.settings_file)
    if not no_save:
        note(f"Saved for {ladder.name} in {path}; --defaults ignores it.")


def _rate(
    choices: Choices, history: History, model: str | None, size: int | None = None, **when: Any
) -> Ratings:
    ladder = choices.ladder(history, size)
    return Ratings(ladder, *choices.settings(ladder, choices.model(model)), **when)


def _row_count(choices: Choices, limit: int | None) -> int | None:
    return _ROWS_SHOWN if limit is None and choices.for_people else limit or None


def _about(history: History, rated: Ratings) -> dict[str, Any]:
    return {
        "ladder": rated.ladder.name,
        "model": rated.settings.model,
        "as_of": rated.as_of,
        "skipped": history.skipped_by_reason(),
    }


def _score_rows(result: Backtest) -> Iterator[dict[str, Any]]:
    for model in result.models:
        for name, score in (("all", model.all), ("new_rosters", model.new_rosters)):
            if score:
                gap = score.gap
                yield {
                    "model": model.model,
                    "subset": name,
                    "series": score.series,
                    "accuracy": score.accuracy,
                    "loss": score.loss,
                    "gap": gap and gap.loss,
                    "gap_low": gap and gap.low,
                    "gap_high": gap and gap.high,
                }
